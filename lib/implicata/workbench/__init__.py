"""What users touch: notebook pages, explorers, the batch runner, the report and the command line."""

from typing import TYPE_CHECKING

from implicata.base.lazy import exports

if TYPE_CHECKING:
    from implicata.workbench.instructions_explorer import InstructionsExplorer
    from implicata.workbench.page import Page
    from implicata.workbench.schema_explorer import SchemaExplorer

__all__ = ["InstructionsExplorer", "Page", "SchemaExplorer"]
__getattr__ = exports(
    __name__, Page="page", InstructionsExplorer="instructions_explorer", SchemaExplorer="schema_explorer"
)
