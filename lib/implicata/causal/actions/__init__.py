"""Find the actions of a text, the things that they handle and the states that they set."""

from implicata.causal.actions.events import Actions, rule_actions

__all__ = ["Actions", "rule_actions"]
