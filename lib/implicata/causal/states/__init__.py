"""The state model, from which the state links, the order checks and the PDDL all come."""

from implicata.causal.states.world import World, state_table

__all__ = ["World", "state_table"]
