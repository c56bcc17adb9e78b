"""Find the actions of a text, and the things that they handle."""
