"""The parameters that both jobs share."""

from dataclasses import dataclass

from implicata.base.parameters import Parameters, parameter


@dataclass(frozen=True, kw_only=True)
class TextParameters(Parameters):
    parser: str = parameter("spacy", "the dependency parser", choices=("spacy", "stanza"))
    parser_model: str = parameter("", "another model's name or folder; empty for the parser's default")
    text_column: str = parameter("", "a table's column of texts; empty to find it")
    id_column: str = parameter("", "a table's column of document ids; empty to find it")
    incident_column: str = parameter("", "a table's column of incident ids; empty to find it")
    any_language: bool = parameter(False, "also read texts that are clearly not English")
    seed: int = parameter(0, "seeds everything random", minimum=0, maximum=2**32 - 1)
    workers: int = parameter(0, "cores to use; 0 for all", minimum=0, maximum=512)
    scheduler: str = parameter("", "a Dask scheduler's address; empty to run on this machine")
