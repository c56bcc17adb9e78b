"""Score links against gold labels, and compare the methods."""
