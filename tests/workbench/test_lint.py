import json
import re
from pathlib import Path

import docx
import pytest
import yaml
from fpdf import FPDF

from implicata.workbench.cli import main

STEPS = ["Lay the radio face down.", "Lift off the cover.", "Remove the four screws that hold the cover."]
GUIDE = "# Radio\n\nA short repair, for which\nno skill is needed.\n\n1. {}\n{}2. {}{}\n3. {}\n"


@pytest.fixture
def lint(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def linted(*arguments):
        before = sorted(tmp_path.rglob("*"))
        status = main(["lint", *arguments])
        assert sorted(tmp_path.rglob("*")) == before
        return status, *capsys.readouterr()

    return linted


def write_guide(path, above="", beside=""):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(GUIDE.format(STEPS[0], above, STEPS[1], beside, STEPS[2]))


@pytest.mark.parametrize("name", ["radio.md", "radio.txt"])
@pytest.mark.parametrize("given", ["docs", "docs/{}"])
def test_a_doubt_has_its_file_and_line(lint, name, given):
    write_guide(f"docs/{name}")
    status, printed, _ = lint(given.format(name))
    assert status == 1
    assert re.fullmatch(f"docs/{name}:7: still_fastened: “Lift off the cover”.*\n", printed)


def test_word_gives_the_step_and_pdf_the_page(lint):
    word, pdf = docx.Document(), FPDF()
    pdf.set_font("Helvetica")
    for number, step in enumerate(STEPS, start=1):
        word.add_paragraph(step, style="List Number")
        pdf.add_page()
        pdf.text(20, 100, f"{number}. {step}")
    word.save("radio.docx")
    pdf.output("radio.pdf")
    places = [line.partition(": ")[0] for line in lint("radio.docx", "radio.pdf")[1].splitlines()]
    assert places == ["radio.docx:step 2", "radio.pdf:page 2"]


def test_a_source_beside_its_export_and_an_empty_file_are_no_mistake(lint):
    write_guide("docs/radio.md")
    write_guide("docs/radio.txt")
    Path("docs/empty.md").touch()
    status, printed, errors = lint("docs", "docs/radio.md", "docs/empty.md")
    assert (status, printed.count("\n"), errors) == (1, 2, "")


def test_json_on_request(lint):
    write_guide("radio.md")
    (doubt,) = json.loads(lint("radio.md", "--format", "json")[1])
    assert [doubt[key] for key in ("file", "line", "step", "check")] == ["radio.md", 7, "2", "still_fastened"]


@pytest.mark.parametrize(
    ("name", "above", "beside", "status"),
    [
        ("a.md", "", " <!-- implicata: ignore -->", 0),
        ("a.md", "   <!-- implicata: ignore still_fastened -->\n", "", 0),
        ("a.txt", "# implicata: ignore still_fastened\n", "", 0),
        ("a.md", "", " <!-- implicata: ignore not_restored -->", 1),
        ("a.md", "", " <!-- implicata: ignore stil_fastened -->", 1),
        ("a.md", "\n<!-- implicata: ignore -->\n\n", "", 0),
    ],
)
def test_a_comment_silences_one_doubt(lint, name, above, beside, status):
    write_guide(name, above, beside)
    assert lint(name)[0] == status


def test_a_sound_text_is_silent_and_a_missing_one_keeps_no_other_from_being_checked(lint):
    Path("sound.txt").write_text(" ".join(STEPS[:0:-1]))
    assert lint("sound.txt") == (0, "", "")
    write_guide("radio.md")
    status, printed, errors = lint("lost.md", "radio.md")
    assert (status, printed.count("\n")) == (2, 1)
    assert "lost.md" in errors


def test_the_hook_runs_the_command_on_procedures(lint):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    write_guide("radio.md")
    assert re.search(hook["files"], "radio.md") and not re.search(hook["files"], "radio.py")
    assert main([*hook["entry"].split()[1:], "radio.md"]) == 1
