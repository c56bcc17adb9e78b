"""Links that need no training: follow things and states through a text."""

from implicata.causal.flow.relations import flow_relations

__all__ = ["flow_relations"]
