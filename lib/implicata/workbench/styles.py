"""The style sheets and the script that notebooks, explorers and reports share."""

from functools import cache
from pathlib import Path

from markupsafe import Markup

TEMPLATES = Path(__file__).parent / "templates"
SHEETS = ("table", "graph", "schema")


def template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def stylesheet(*sheets: str) -> str:
    return "".join(template(f"{name}.css") for name in ("page", *(sheets or SHEETS)))


@cache
def assets(*sheets: str) -> Markup:
    return Markup(f"<style>{stylesheet(*sheets)}</style><script>{template('page.js')}</script>")
