"""The two jobs, as the command line and the report know them."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from implicata.base.files import shipped
from implicata.text.parameters import TextParameters


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    help: str
    notebook_pattern: str

    @property
    def parameter_class(self) -> type[TextParameters]:
        return getattr(import_module(f"implicata.{self.name}.parameters"), f"{self.name.title()}Parameters")

    @property
    def notebooks(self) -> list[Path]:
        return sorted(shipped("notebooks").glob(self.notebook_pattern))

    def analysis(self, source: str, parameters: dict[str, Any]) -> Any:
        module = import_module(f"implicata.{self.name}.analysis")
        return getattr(module, f"{self.name.title()}Analysis")(source, **parameters)


JOBS = {
    job.name: job
    for job in (
        Job(
            "causal",
            "Which step needs which",
            "find which step of an instruction needs which",
            "0[1-5]_*.ipynb",
        ),
        Job(
            "schema",
            "The database in these reports",
            "learn a schema from reports and fill it",
            "0[6-8]_*.ipynb",
        ),
    )
}
