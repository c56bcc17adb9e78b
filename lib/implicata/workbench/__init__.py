"""What users touch: notebook pages, explorers, the batch runner, the report and the command line."""

from typing import TYPE_CHECKING

from implicata.base.lazy import exports

if TYPE_CHECKING:
    from implicata.workbench.page import Page

__all__ = ["Page"]
__getattr__ = exports(__name__, Page="page")
