"""Which reports tell of the same incident, and which are copies of one story."""
