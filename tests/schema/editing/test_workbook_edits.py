"""Whatever is done to a copy of records.xlsx, each change applies or is named."""

import shutil
import subprocess
from datetime import date

import openpyxl
import pytest

import implicata
from implicata import InputError
from implicata.schema import save_schema, write_workbook


@pytest.fixture(scope="module")
def crashes(tmp_path_factory):
    learned, path = (
        implicata.discover_schema(workers=1, max_columns=25),
        tmp_path_factory.mktemp("crashes") / "schema.json",
    )
    save_schema(learned.schema, path)
    return implicata.discover_schema(
        learned.documents.head(20)[["doc_id", "incident_id", "text", "date"]], schema=path
    )


@pytest.fixture
def edited(crashes, tmp_path):
    """The analysis with a workbook in which 77 is typed over the first incident's dead, and more is done."""

    def analysis(*changes, of=crashes):
        path = tmp_path / f"copy-{len(list(tmp_path.iterdir()))}.xlsx"
        write_workbook(of.database, path, corrections=of.correction_outcomes)
        book = openpyxl.load_workbook(path)
        cell(book, 2, "people_killed").value = 77
        for change in changes:
            change(book)
        book.save(path)
        return of.replace(corrections=path)

    return analysis


def cell(book, row, title, sheet="records"):
    return book[sheet].cell(row, [each.value for each in book[sheet][1]].index(title) + 1)


def typing(row, title, value, sheet="records"):
    return lambda book: setattr(cell(book, row, title, sheet), "value", value)


def retitling(sheet):
    return lambda book: setattr(book[sheet], "title", f"my {sheet}")


def losing(*sheets):
    return lambda book: [book.remove(book[sheet]) for sheet in sheets]


def reversing(book):
    sheet = book["records"]
    header, *rows = sheet.values
    sheet.delete_rows(1, sheet.max_row)
    for row in [header, *reversed(rows)]:
        sheet.append(row[::-1])


def changes(before, after):
    old, new = (each.records.set_index("incident_id").fillna("").stack() for each in (before, after))
    return {key: value for key, value in new.items() if old.get(key, "") != value}


TYPED = {("crash-001", "people_killed"): "77"}
HIDDEN = ("records as written", "together as written", "attributes as written")


@pytest.mark.parametrize(
    "more",
    [
        [],
        [retitling("records")],
        [retitling("review"), retitling("together"), retitling("attributes")],
        [losing(*HIDDEN)],
        [losing(*HIDDEN), retitling("records"), retitling("review")],
        [losing("review", "together", "attributes")],
        [reversing],
        [retitling("records"), lambda book: setattr(book["review"], "title", "records")],
        [lambda book: setattr(book["records"], "title", "mine as written")],
        [lambda book: setattr(cell(book, 3, "people_killed"), "number_format", "0000")],
    ],
)
def test_a_typed_cell_applies_and_nothing_else_changes(crashes, edited, more):
    analysis = edited(*more)
    assert changes(crashes, analysis) == TYPED
    assert analysis.correction_outcomes["applied"].tolist() == [True]


@pytest.mark.parametrize("more", [[], [losing(*HIDDEN)], [reversing]])
def test_a_header_that_is_typed_over_renames_its_column(crashes, edited, more):
    analysis = edited(typing(1, "people_killed", "Dead"), *more)
    assert changes(crashes, analysis)["crash-001", "Dead"] == "77"
    assert list(analysis.records) == [{"people_killed": "Dead"}.get(name, name) for name in crashes.records]
    assert analysis.correction_outcomes["applied"].all()


def test_headers_like_those_of_other_sheets_do_not_hide_the_records(edited):
    titles = {"operator": "item", "flight_number": "action", "maker": "value"}
    analysis = edited(*(typing(1, old, new) for old, new in titles.items()), retitling("records"))
    assert analysis.correction_outcomes["applied"].tolist() == [True, False, True, True]


def test_two_headers_may_change_places(crashes, edited):
    swap = [("people_killed", "x"), ("people_on_board", "people_killed"), ("x", "people_on_board")]
    analysis = edited(*(typing(1, old, new) for old, new in swap))
    assert analysis.records["people_killed"].equals(
        crashes.records["people_on_board"].rename("people_killed")
    )
    assert analysis.records["people_on_board"].iloc[0] == "77"


@pytest.mark.parametrize(
    ("change", "reason", "applies"),
    [
        (typing(2, "incident_id", "mine-1"), "'crash-001' is typed over with 'mine-1'", False),
        (typing(2, "incident_id", "crash-002"), "'crash-001' is typed over with 'crash-002'", False),
        (typing(2, "incident_id", None), "'crash-001' is typed over with ''", False),
        (typing(3, "incident_id", "crash-001"), "'crash-002' is typed over with 'crash-001'", True),
        (typing(1, "incident_id", "Crash"), "'incident_id' cannot be renamed", True),
        (typing(2, "people_killed", 27.3), "no count in this column can be '27.3'", False),
        (lambda book: book["records"].delete_rows(3), r"1 row deleted \(crash-002\)", True),
        (lambda book: book["records"].delete_cols(2), "is deleted", True),
        (lambda book: book["records"].cell(1, 60, "notes"), "'notes' is a new column", True),
        (lambda book: book["records"].append(["new", "Oslo"]), "no incident 'new'", True),
        (lambda book: book.copy_worksheet(book["records"]), "only the sheet 'records'", True),
        (typing(2, "value", "Oslo", "review"), "under correction", True),
        (lambda book: book["together"].cell(2, 3, "Oslo"), "only shows results", True),
        (typing(2, "attribute", "town", "attributes"), "only shows results", True),
        (lambda book: book["records"].delete_cols(1), "incident_id is gone", False),
        (typing(1, "correction", "notes", "review"), "header 'correction' is gone", True),
        (typing(3, "people_killed", "=80+9"), "formula without a result", True),
        (typing(1, "operator", None), "blank, or stands twice", True),
        (typing(1, "operator", "flight_number"), "blank, or stands twice", True),
        (
            lambda book: [losing(*HIDDEN)(book), typing(2, "value", "55", "review")(book)],
            "under correction",
            True,
        ),
        (losing(*HIDDEN, "review"), "nothing shows what you changed", False),
        (lambda book: [losing(*HIDDEN)(book), book["review"].delete_rows(2, 40)], "is not whole", False),
    ],
)
def test_a_change_that_cannot_apply_is_named_and_is_not_carried_on(crashes, edited, change, reason, applies):
    analysis = edited(change)
    assert analysis.correction_outcomes["reason"].str.contains(reason).any()
    assert "does not apply" in " ".join(analysis.summary())
    assert changes(crashes, analysis) == (TYPED if applies else {})
    assert changes(crashes, edited(of=analysis)) == TYPED


def test_ids_that_change_places_move_no_value(crashes, edited):
    analysis = edited(typing(2, "incident_id", "crash-002"), typing(3, "incident_id", "crash-001"))
    assert changes(crashes, analysis) == {}
    assert not analysis.correction_outcomes["applied"].any()


def test_an_answer_counts_and_gives_way_to_a_typed_cell(crashes, edited):
    def answering(book):
        for row in book["review"].iter_rows(min_row=2):
            if row[4].value == "people_killed" and row[3].value in ("crash-001", "crash-002"):
                row[1].value = "5"

    analysis = edited(answering)
    assert changes(crashes, analysis) == TYPED | {("crash-002", "people_killed"): "5"}
    assert analysis.correction_outcomes["reason"].str.contains("typed over in row 2").sum() == 1


def test_the_records_alone_are_refused_in_one_line(edited):
    with pytest.raises(InputError, match="which of its cells you changed"):
        _ = edited(losing(*HIDDEN, "review", "together", "attributes")).cells


def test_a_typed_percentage_is_not_its_fraction(crashes, edited):
    name = crashes.attributes.query("type == 'percent'")["attribute"].iloc[0]
    analysis = edited(typing(3, name, 0.07), lambda book: setattr(cell(book, 3, name), "number_format", "0%"))
    assert changes(crashes, analysis) == TYPED | {("crash-002", name): "7"}


@pytest.mark.parametrize("through", [["xlsx"], ["xls"], ["ods", "xlsx"]])
def test_a_round_trip_through_libreoffice_keeps_the_edits_and_makes_no_others(
    crashes, edited, tmp_path, through
):
    program = shutil.which("soffice")
    assert program, "This test needs LibreOffice Calc; on Debian: apt-get install libreoffice-calc"
    first = edited(typing(1, "operator", "Airline"), typing(3, "date", date(2019, 3, 4)))
    second = edited(typing(4, "flight_number", "007"), retitling("records"), of=first)
    path = tmp_path / second.parameters.corrections
    for suffix in through:
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [
            program,
            profile,
            "--headless",
            "--convert-to",
            suffix,
            "--outdir",
            tmp_path / suffix,
            path,
        ]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        path = tmp_path / suffix / f"{path.stem}.{suffix}"
    analysis = crashes.replace(corrections=path)
    assert analysis.correction_outcomes["applied"].tolist() == [True] * 4
    assert analysis.records.equals(second.records)
    assert (analysis.records["date"][1], analysis.records["flight_number"][2]) == ("2019-03-04", "007")
    assert all(row.pins for row in analysis._written)
