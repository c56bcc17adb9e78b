"""The default method: a small fitted model that finds the actions and scores their links."""

from implicata.causal.combined.decisions import Decisions
from implicata.causal.combined.inference import combined_relations, fitted_actions, score_links
from implicata.causal.combined.weights import Weights, load_weights

__all__ = [
    "Decisions",
    "Weights",
    "combined_relations",
    "fitted_actions",
    "load_weights",
    "score_links",
]
