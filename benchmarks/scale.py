"""Time the schema job as its corpus grows, and when 1% more reports come. Prints a Markdown table."""

import sys
import tempfile
from pathlib import Path

from timing import Timing, command, copies, duration, header, options, row, save

import implicata

IMPLICATA = Path(sys.executable).with_name("implicata")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument(
        "--articles", type=int, default=0, help="learn from this many; default: apply to tenfold"
    )
    given = parser.parse_args()
    documents = implicata.discover_schema(given.reports).documents
    header("Work", "Reports", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)

        def job(what: str, table: object, name: str, *more: object) -> Timing:
            file = save(table, work / "reports.jsonl")
            timing = command(
                IMPLICATA, "schema", file, "--out", work / name, *more, cache=work / f"{name}-cache"
            )
            row(what, f"{len(table):,}", duration(timing.seconds), f"{timing.megabytes:,.0f} MB")
            return timing

        def grown(what: str, count: int, name: str, *more: object) -> None:
            table = copies(documents, count + count // 100).sample(frac=1, random_state=0)
            job(f"{what}, empty cache", table[:count], name, *more)
            job("Again, with 1% more", table, name, *more)
            job("That 1% alone, empty cache", table[count:], f"{name}-alone", *more)

        grown("Learning and filling", given.articles or len(documents), "learned")
        if given.articles:
            unsorted = copies(documents, given.articles).drop(columns="incident_id")
            job("Grouping by similarity too, parses cached", unsorted, "learned")
        else:
            schema = "-p", "schema", work / "learned/schema.json"
            job("`-p schema FILE`, empty cache", copies(documents, len(documents)), "once", *schema)
            grown("`-p schema FILE`", 10 * len(documents), "tenfold", *schema)


if __name__ == "__main__":
    main()
