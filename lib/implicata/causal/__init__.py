"""Which step of an instruction needs which, and which states a step needs or brings about."""

from implicata.base.lazy import exports

__getattr__ = exports(
    __name__,
    CausalAnalysis="analysis",
    CausalParameters="parameters",
    granger_tests="paper.granger",
    refit="combined.fitting",
)
