"""The style sheets that notebooks and the report share."""

from functools import cache
from pathlib import Path

from markupsafe import Markup

TEMPLATES = Path(__file__).parent / "templates"


@cache
def stylesheet() -> Markup:
    """Every sheet in `templates/` but the one for the report's own frame."""
    sheets = sorted(path for path in TEMPLATES.glob("*.css") if path.name != "report.css")
    return Markup("\n".join(path.read_text(encoding="utf-8") for path in sheets))
