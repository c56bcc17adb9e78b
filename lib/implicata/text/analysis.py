"""The stages that both jobs begin with: source, documents, tokens."""

from collections import deque
from collections.abc import Hashable
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd

from implicata.base import cache
from implicata.base.cache import digest
from implicata.base.files import shipped
from implicata.base.pool import Pool
from implicata.base.stages import Stages, stage
from implicata.text.corpus import Corpus, input_files, read_corpus
from implicata.text.parameters import TextParameters
from implicata.text.parsing import Parsing, parse
from implicata.text.readers.records import as_frame

type Source = str | Path | pd.DataFrame | pd.Series | Corpus


class TextAnalysis[P: TextParameters](Stages[P]):
    """A corpus, a set of parameters, and stages that are computed when first asked for."""

    job: ClassVar[str]
    sample: ClassVar[str]  # the folder of data/ that is read when no source is given
    imperatives: ClassVar[bool]

    def __init__(self, source: Source = "", **parameters: Any) -> None:
        super().__init__(**parameters)
        source = as_frame(source) if isinstance(source, pd.Series) else source
        if isinstance(source, pd.DataFrame):
            self._source: Path | pd.DataFrame | Corpus = source.copy(deep=False)
        elif isinstance(source, Corpus):
            self._source = source
        elif source in ("", None):
            self._source = shipped("data") / self.sample
        else:
            self._source = Path(str(source)).expanduser()

    def __repr__(self) -> str:
        source = str(self._source) if isinstance(self._source, Path) else f"a {type(self._source).__name__}"
        changed = "".join(f", {name}={value!r}" for name, value in self._parameters.changed().items())
        return f"{type(self).__name__}({source!r}{changed})"

    @property
    def source(self) -> Path | pd.DataFrame | Corpus:
        self._memory.note("source")
        return self._source

    @property
    def pool(self) -> Pool:
        # Where a stage runs does not change its result, so these two are read unwatched.
        return Pool(self._parameters.workers, self._parameters.scheduler)

    @stage
    def corpus(self) -> Corpus:
        """The documents, what was skipped and why, and where the gold labels are."""
        given, source = self.parameters, self.source
        if isinstance(source, Corpus):
            return source
        return read_corpus(
            source,
            text_column=given.text_column,
            id_column=given.id_column,
            incident_column=given.incident_column,
            any_language=given.any_language,
            procedures=self.imperatives,
        )

    @property
    def documents(self) -> pd.DataFrame:
        """One row a document: `doc_id`, the `text` that offsets refer to, and the input's other columns."""
        return self.corpus.documents

    @stage
    def corpus_is_parsed(self) -> bool:
        """Whether every document came with its parse, so that no model is needed."""
        return bool(self.documents["doc_id"].isin(self.corpus.tokens["doc_id"].unique()).all())

    @stage
    def tokens(self) -> pd.DataFrame:
        """One row a word, in Universal Dependencies."""
        return parse(
            self.documents,
            parser=self.parameters.parser,
            model=self.parameters.parser_model,
            imperatives=self.imperatives,
            parts=self.corpus.parts,
            parsed=self.corpus.tokens,
            pool=self.pool,
        )

    @stage
    def _parsed_ahead(self) -> None:
        """Put all parses in the cache, so that the parsers are gone before the other work begins.

        A cluster's workers parse their own shares instead.
        """
        given, documents = self.parameters, self.documents
        if not self.corpus_is_parsed and not self.pool.scheduler:
            raw = documents[~documents["doc_id"].isin(self.corpus.tokens["doc_id"].unique())]
            job = Parsing(raw, self.corpus.parts, given.parser, given.parser_model, self.imperatives)
            deque(job.run(cache.known(job.keys), self.pool), maxlen=0)

    def continued(self, folder: Path) -> Self:
        """The same analysis, with whatever it keeps from the last run, whose results are in this folder."""
        return self

    def models(self) -> dict[str, str]:
        """The revision of each pretrained model that the results rest on."""
        return {}

    def summary(self) -> list[str]:
        """The findings in a few lines, for the terminal."""
        raise NotImplementedError

    def cautions(self) -> list[str]:
        """What a reader must know before believing the measures."""
        return []

    def measures(self) -> dict[str, float]:
        """Counts, and scores where there are gold labels: this run's row in a sweep."""
        raise NotImplementedError

    def _arguments(self) -> dict[str, Any]:
        return {"source": self._source, **super()._arguments()}

    def _fingerprint(self, name: str) -> Hashable:
        if name != "source":
            return super()._fingerprint(name)
        if isinstance(self._source, Corpus):
            return self._source.key
        if isinstance(self._source, pd.DataFrame):
            return digest(self._source.astype("object").map(ascii))
        stats = ((path, path.stat()) for path in input_files(self._source) if path.exists())
        return self._source.resolve(), tuple((path, stat.st_size, stat.st_mtime_ns) for path, stat in stats)
