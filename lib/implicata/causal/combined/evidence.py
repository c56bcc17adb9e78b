"""What the paper's two methods say, at the settings that the model was fitted with."""

import pandas as pd

from implicata.causal.paper.detection import adjust, granger_links
from implicata.causal.paper.families import EVENT_FAMILIES, family_tests
from implicata.causal.paper.mentions import find_mentions
from implicata.causal.paper.patterns import pattern_links
from implicata.causal.paper.series import word_series
from implicata.causal.paper.steps import split_steps
from implicata.causal.relations import concat_links

SETTINGS = ("separators", "lag", "object_lag", "alpha", "correction")


def paper_evidence(
    tokens: pd.DataFrame, *, separators: str, lag: int, object_lag: int, alpha: float, correction: str
) -> pd.DataFrame:
    """The links of the Granger tests between events, and of the grammatical patterns."""
    steps = split_steps(tokens, separators=separators)
    mentions = find_mentions(tokens, steps)
    series = word_series(mentions)
    tests = family_tests(series, steps, lag=lag, object_lag=object_lag, families=EVENT_FAMILIES)
    granger = granger_links(adjust(tests, correction=correction), series, alpha=alpha)
    return concat_links([granger, pattern_links(tokens, mentions)])
