"""The stages that fill a schema from reports in memory: a small corpus, or a share of a large one."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from implicata.base.stages import stage
from implicata.schema.asking.examples import Reviews
from implicata.schema.asking.questions import Asker
from implicata.schema.asking.teaching import Taught, teach
from implicata.schema.attributes import Schema
from implicata.schema.discovery import Discovery
from implicata.schema.editing.cell_edits import CorrectedCells, correct_cells
from implicata.schema.editing.corrections import Corrections
from implicata.schema.exports.database import Part, part_of, sentence_bounds
from implicata.schema.filling import votes
from implicata.schema.filling.cells import fill
from implicata.schema.filling.together import stated_together
from implicata.schema.model import models


@dataclass(frozen=True)
class Lessons:
    """What the user's corrections say of cells. `learners` are the columns that learn, if that is decided."""

    corrections: Corrections = ()
    reviews: Reviews = field(default_factory=dict)
    learners: Collection[str] | None = None


class Filler(Discovery):
    @stage
    def reports(self) -> pd.DataFrame:
        """The incidents, with each report's text."""
        return self.incidents.assign(text=self.documents["text"])

    @stage
    def asker(self) -> Asker:
        """Gives the options of each column that is asked for or taught."""
        return Asker(self.reports, self.values, lambda: self.syntax, self.parameters.answer_model, self.pool)

    @stage
    def filling_sightings(self) -> pd.DataFrame:
        """A grammar's contexts are looked up by their words, so that a saved schema fills the same cells."""
        if self.context_kind == "tsg" and not self.saved_schema:
            return models.sightings(self.values, self._known_contexts)
        return self.sightings

    @stage
    def _filling_ballots(self) -> dict[str, votes.Ballot]:
        return votes.ballots(self.filling_sightings) if self.context_kind == "tsg" else self.ballots

    @stage
    def _sentences(self) -> pd.DataFrame:
        return self.stored("sentences", lambda: sentence_bounds(self.tokens))

    def _fill(self, schema: Schema) -> tuple[pd.DataFrame, pd.DataFrame]:
        return fill(schema, self._filling_ballots)

    def _teach(
        self, schema: Schema, filled: tuple[pd.DataFrame, pd.DataFrame], lessons: Lessons
    ) -> tuple[Taught, CorrectedCells]:
        taught = teach(schema, *filled, self.asker, lessons.reviews, lessons.learners)
        known = {"values": self.values, "reports": self.reports}
        return taught, correct_cells(
            taught.cells, lessons.corrections, schema=schema, learned=taught.moved, **known
        )

    def _part(self, schema: Schema, taught: Taught, edited: CorrectedCells) -> Part:
        together = stated_together(edited.with_displaced, self.values, schema)
        return part_of(self.corpus, self._sentences, edited.cells, taught.evidence, taught.blanks, together)

    def part(self, lessons: Lessons) -> Part:
        """The cells of a share, by the schema that came with it."""
        schema = self.saved_schema or self.learned_schema
        return self._part(schema, *self._teach(schema, self._fill(schema), lessons))
