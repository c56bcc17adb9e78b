"""The instructions explorer: one text, the parameters as controls, and a way to label its links."""

from implicata.workbench.instructions_explorer.explorer import InstructionsExplorer

__all__ = ["InstructionsExplorer"]
