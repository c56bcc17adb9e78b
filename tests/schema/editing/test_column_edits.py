"""Taking wordings out of a column, splitting it, and bringing in runners-up."""

from dataclasses import replace

import openpyxl
import pytest

from implicata import InputError
from implicata.schema import load_schema, save_schema, write_sqlite, write_workbook
from implicata.schema.attributes import Attribute
from implicata.schema.editing.wordings import parted, written

KILL, INJURE, DISPLACE = (f"{verb} [N] people" for verb in ("kill", "injure", "displace"))
PEOPLE, TOWN, HOMES = ["12", "7", "300", "5"], ["Boston", "Denver", "", ""], ["40", "", "9", ""]
SPLIT = f"split,,people,harmed,,{KILL} | {INJURE}"


def columns(analysis):
    return analysis.records.drop(columns="incident_id").fillna("").to_dict("list")


def reasons(analysis):
    return [row.reason for row in analysis.corrections if row.reason]


def spare(analysis):
    return analysis.runners_up["attribute"].tolist()


@pytest.fixture
def edited(floods, corrected):
    return lambda *rows, of=floods: corrected(*rows, of=of)


def with_schema(analysis, path, **changes):
    save_schema(replace(analysis.schema, **changes), path)
    return analysis.replace(schema=path)


@pytest.mark.parametrize(
    ("rows", "expected", "left"),
    [
        ([], {"people": PEOPLE}, ["town", "homes"]),
        ([f"exclude,,people,,,{KILL}"], {"people": ["", "7", "300", ""]}, ["town", "homes"]),
        (
            [SPLIT, "set,c,harmed,1,", "set,c,people,2,"],
            {"people": ["", "", "2", ""], "harmed": ["12", "7", "1", "5"]},
            ["town", "homes"],
        ),
        ([SPLIT, "merge,,harmed,people,"], {"people": PEOPLE}, ["town", "homes"]),
        (
            [f"exclude,,people,,,{KILL}", "merge,,homes,people,"],
            {"people": ["40", "7", "300", ""]},
            ["town"],
        ),
        (
            ["exclude,,town,,,(first place) [NAME]"],
            {"people": PEOPLE, "town": ["Boston", "", "", ""]},
            ["homes"],
        ),
        (["add,,homes,,", "add,,people,,"], {"people": PEOPLE, "homes": HOMES}, ["town"]),
        (["confirm,a,homes,40,"], {"people": PEOPLE, "homes": HOMES}, ["town"]),
        (["set,b,homes,2,", "clear,a,homes,,"], {"people": PEOPLE, "homes": ["", "2", "9", ""]}, ["town"]),
        (["rename,,town,city,", "drop,,homes,,"], {"people": PEOPLE, "city": TOWN}, []),
        (["rename,,people,Town,"], {"Town": PEOPLE}, ["town_2", "homes"]),
        (
            [f"split,,people,homes,,{DISPLACE}"],
            {"people": ["12", "7", "", "5"], "homes": ["", "", "300", ""]},
            ["town", "homes_2"],
        ),
    ],
)
def test_edits_apply_once_by_every_route_and_can_be_undone(floods, edited, tmp_path, rows, expected, left):
    first = edited(*rows)
    write_workbook(first.database, tmp_path / "r.xlsx", corrections=first.correction_outcomes)
    write_sqlite(first.database, tmp_path / "records.sqlite")
    saved = with_schema(first, tmp_path / "schema.json")
    for analysis in (
        first,
        first.replace(),
        saved,
        with_schema(first, tmp_path / "no undo.json", before=None),
        edited(*rows, of=saved).replace(previous=tmp_path / "records.sqlite"),
        floods.replace(corrections=tmp_path / "r.xlsx"),
    ):
        assert (columns(analysis), spare(analysis), reasons(analysis)) == (expected, left, [])
    assert saved.unedited_schema == floods.schema
    assert list(columns(saved.replace(corrections=""))) == list(expected)
    assert load_schema(tmp_path / "schema.json") == first.schema


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("exclude,,people,,,kil [N] people", f"no wording 'kil [N] people'; did you mean '{KILL}'"),
        (f"exclude,,people,,,{KILL}|{INJURE}|{DISPLACE}", "leave the column no wording"),
        (f"split,,people,People,,{KILL}", "already a column 'People'"),
        ("merge,,town,people,", "cannot hold both"),
        ("add,,home,,", "did you mean 'homes'"),
    ],
)
def test_an_edit_that_is_refused_changes_nothing_in_any_run(floods, edited, row, reason):
    analysis = edited(row)
    for run in (analysis, analysis.replace()):
        assert reason in reasons(run)[0]
        assert run.schema == floods.schema


def test_a_row_without_its_wordings_is_malformed(edited):
    with pytest.raises(InputError, match="split needs wordings"):
        _ = edited("split,,people,dead,").cells


def test_the_cells_of_a_refused_split_make_no_column(edited):
    analysis = edited("split,,people,dead,,slay [N]", "set,a,dead,12,", "set,d,dead,5,")
    assert (list(columns(analysis)), len(reasons(analysis))) == (["people"], 3)


def test_pins_find_a_column_that_has_become_a_runner_up_with_another_name(floods, edited, tmp_path):
    analysis = edited(SPLIT, "set,c,harmed,1,")
    expected, (people,) = list(columns(analysis).values()), floods.schema.attributes
    relearned = replace(people, name="toll", contexts=people.contexts | {"drown [N]": 0.5})
    later = with_schema(floods, tmp_path / "s.json", attributes=(), runners_up=(relearned,))
    found = columns(later.replace(corrections=analysis.parameters.corrections))
    assert (list(found), list(found.values())) == (["toll", "harmed"], expected)


def test_a_runner_up_makes_way_for_a_column_of_its_name(floods, tmp_path):
    analysis = with_schema(floods, tmp_path / "s.json", attributes=(Attribute("Homes", "text", {}),))
    assert analysis.runners_up[["attribute", "share", "examples"]].to_numpy().tolist()[1] == [
        "homes_2",
        0.5,
        "40 | 9",
    ]


def test_a_row_may_be_added_to_the_workbooks_corrections(floods, edited, tmp_path):
    first = edited("add,,town,,")
    write_workbook(first.database, tmp_path / "r.xlsx", corrections=first.correction_outcomes)
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    row = {"action": "exclude", "attribute": "people", "wordings": KILL}
    book["corrections"].append([row.get(cell.value) for cell in book["corrections"][1]])
    book.save(tmp_path / "r.xlsx")
    assert columns(floods.replace(corrections=tmp_path / "r.xlsx"))["people"] == ["", "7", "300", ""]


def test_a_wording_may_hold_the_separator():
    attribute = Attribute("x", "count", {"a | [N]": 1.0, "a": 1.0, "b": 1.0})
    assert parted(attribute, written(["a | [N]", "b"]))[0].wordings == ["a"]
