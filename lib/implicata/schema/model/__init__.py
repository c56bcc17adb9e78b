"""Cluster contexts into attributes by Gibbs sampling, then weigh, rank and name them."""
