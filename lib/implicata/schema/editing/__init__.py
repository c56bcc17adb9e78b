"""The user's corrections to incidents, attributes and cells."""
