"""The parameters of the schema job."""

from dataclasses import dataclass

from implicata.base.parameters import parameter
from implicata.text.parameters import TextParameters

MILLION = 1_000_000


@dataclass(frozen=True, kw_only=True)
class SchemaParameters(TextParameters):
    grouping: str = parameter(
        "auto",
        "how reports are grouped into incidents; auto takes the pattern, the ids, subfolders or similarity",
        choices=("auto", "column", "folder", "pattern", "similarity", "none"),
    )
    incident_pattern: str = parameter("", "a regular expression whose match in a report names its incident")
    date_column: str = parameter("", "a table's column of publication dates; empty to find it")
    sample: float = parameter(
        5.0, "a larger corpus is learned from this many million characters; 0 for all", minimum=0.0
    )
    keep_columns: bool = parameter(True, "learn from the last run's reports until a tenth more have come")
    contexts: str = parameter(
        "auto",
        "the kind of context; auto is phrase for the paper's model and path otherwise",
        choices=("auto", "phrase", "path", "tsg"),
    )
    compare_contexts: bool = parameter(
        False, "also fit each kind of context on the whole corpus, and compare"
    )
    model: str = parameter("extended", "Donahue's model, or its extension", choices=("extended", "paper"))
    attributes: int = parameter(
        0, "the most attributes to sample; 0 learns it (30 for the paper's model)", minimum=0, maximum=1000
    )
    gamma_a: float = parameter(
        1.0, "prior on labels: larger makes more attributes", minimum=1e-6, maximum=1e6
    )
    gamma_v: float = parameter(
        0.1, "prior on values: smaller makes shared values count for more", minimum=1e-6, maximum=1e6
    )
    min_incidents: int = parameter(
        0, "sample the contexts seen in this many incidents; 0 suits it to the corpus", minimum=0
    )
    chains: int = parameter(4, "independent Gibbs chains", minimum=1, maximum=64)
    burn_in: int = parameter(10, "sweeps of each chain that are thrown away", minimum=0, maximum=100_000)
    sweeps: int = parameter(10, "sweeps of each chain after the burn-in", minimum=1, maximum=100_000)
    thin: int = parameter(2, "keep one sweep in this many", minimum=1, maximum=100_000)
    max_columns: int = parameter(
        15, "the most columns that the extended model shows; the next are runners-up", minimum=1, maximum=1000
    )
    schema: str = parameter("", "a saved schema.json to apply instead of sampling", file=True)
    columns: str = parameter(
        "", "a table of columns to ask for: name, question and optionally type", file=True
    )
    answer_model: str = parameter(
        "deepset/roberta-base-squad2",
        "the model that answers the questions: its name on the hub, or its folder",
    )
    held: float = parameter(
        1.0,
        "the million characters of a large corpus that stay in memory; the rest go in shares",
        minimum=0.001,
    )
    teach: bool = parameter(True, "let each column learn from its corrected cells")
    corrections: str = parameter("", "a CSV or Excel file of corrections, applied on every run", file=True)
    previous: str = parameter(
        "", "the records.sqlite that you last saw, whose ids are kept; empty for the one in out", file=True
    )
