"""The parameters of the causal job."""

from dataclasses import dataclass

from implicata.base.parameters import parameter
from implicata.text.parameters import TextParameters

METHODS = ("granger", "patterns", "next", "flow", "combined")
CORRECTIONS = ("bonferroni", "holm", "bh", "none")
MAX_LAG = 10
BASE = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True, kw_only=True)
class CausalParameters(TextParameters):
    """The defaults of the time-series method are those of Yordanova's paper."""

    separators: str = parameter(
        "", "marks or words that end a step besides full stops and commas, such as '; and then'"
    )
    difference: bool = parameter(False, "difference the series in which the ADF test leaves a unit root")
    lag: int = parameter(1, "longest lag for two events without their object", minimum=1, maximum=MAX_LAG)
    object_lag: int = parameter(5, "longest lag for two events on one object", minimum=1, maximum=MAX_LAG)
    state_lag: int = parameter(1, "longest lag for an event and a state", minimum=1, maximum=MAX_LAG)
    alpha: float = parameter(0.05, "threshold for adjusted p-values", minimum=0.0, maximum=1.0)
    correction: str = parameter(
        "bonferroni", "correction for multiple tests; bh is Benjamini-Hochberg", choices=CORRECTIONS
    )
    corpus_lag: int = parameter(5, "longest lag of the test across the corpus", minimum=1, maximum=MAX_LAG)
    shuffles: int = parameter(
        499, "shuffles of the steps that calibrate the test across the corpus", minimum=19, maximum=100_000
    )
    actions: str = parameter(
        "fitted",
        "how actions are found: by the fitted model, or by grammar alone",
        choices=("fitted", "rules"),
    )
    method: str = parameter("combined", "the method whose links go into relations.csv", choices=METHODS)
    confidence: float = parameter(0.35, "least confidence of a combined link", minimum=0.0, maximum=1.0)
    weights: str = parameter("", "file of a refitted combined model; empty for the shipped one", file=True)
    encoder_model: str = parameter(
        BASE, "the base of the combined model's encoder: its name, or a folder with a copy"
    )
