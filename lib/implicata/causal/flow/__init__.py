"""Links that need no training: follow things through a text."""
