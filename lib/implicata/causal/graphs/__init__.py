"""Each text's links as a graph to query and to draw."""
