import pytest

from implicata.text.sentences import sentences

PUMP = [
    "1|Lift the cover from the pump and place it on a clean cloth beside the bench.",
    "2|Unscrew the filter and rinse it under the tap until the water runs clear.",
    "3|Dry the filter with a towel and screw it back into the housing by hand.",
    "4|Put the cover back on the pump and press it down until it clicks.",
]
RICE = ["1|Boil the rice for ten minutes.", "2|Drain the rice.", "3|Stir the peas into the rice."]


@pytest.mark.parametrize("suffix", ["html", "docx", "pdf"])
def test_raised_digits_join_no_number(case, suffix):
    text = case(f"superscript.{suffix}").documents["text"].item()
    assert "$450² in all" in text and "10⁶ litres" in text
    assert [sentence.text for sentence in sentences(text)][:2] == [
        "The repair cost $450 in all.",
        "The tank held 1000000 litres of oil.",
    ]


@pytest.mark.parametrize(
    ("name", "words", "times"),
    [
        ("superscript.html", "sank 1 1⁄2 miles", 1),
        ("fields.docx", "The pump failed on 4 May 2021 at the depot.\n\nRepeat step 3 for each valve.", 1),
        ("hidden.docx", "the", 3),
        ("symbol-font.docx", "Add 5 μl of dye.", 3),
        ("symbol-font.docx", "Unplug the mixer first.", 1),
        ("form.docx", "Fatalities: 63\n\nInjured: 12", 1),
        ("form.pdf", "A crane fell at the dock on Monday.", 1),
        ("header.pdf", "9:05", 0),
        ("header.pdf", "courier", 0),
        ("links.html", "Download the firmware and install the driver.", 1),
        ("linked-parts.html", "- Basin wrench\n- Thread tape", 1),
        ("cp1250.html", "Łódź and the pilot Paweł Wałęsa", 1),
        ("steps.json", "Boil the water.\nPour the water into the cup.", 1),
    ],
)
def test_the_text_is_what_the_file_shows(case, name, words, times):
    assert case(name).documents["text"].item().count(words) == times


@pytest.mark.parametrize(
    ("name", "steps"),
    [("two-columns.pdf", PUMP), ("rotated.pdf", PUMP), ("tab.html", RICE), ("twice.html", RICE)],
)
def test_each_step_once_and_in_order(case, blocks_of, name, steps):
    assert [item for item in blocks_of(case(name), "item") if item[0] != "-"] == steps


@pytest.mark.parametrize("name", ["table.docx", "table.pdf"])
def test_one_step_a_row_with_its_tool(case, blocks_of, name):
    corpus = case(name)
    items = blocks_of(corpus, "item")
    assert [item[0] for item in items] == list("1234567")
    assert items[5] == "6|Screw the filter back in and close the pump cover firmly."
    assert blocks_of(corpus, "cell")[3:6] == ["Tool|None", "Tool|Tray", "Tool|Coin"]
    assert blocks_of(corpus, "paragraph") == []


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf", "epub", "pdf"])
def test_one_document_in_each_format(case, blocks_of, suffix):
    corpus = case(f"pump.{suffix}")
    text = corpus.documents["text"].item()
    assert "$450² in all, for 10⁶ litres of H2O on the 4th of May. Łódź" in text
    assert "Add 5 μl of dye" in text and "Drain" not in text
    assert {"Tool|Drill bits", "Fatalities|63"} <= set(blocks_of(corpus, "cell"))
    assert blocks_of(corpus, "item")[-2:] == ["2|Lift the cover.", "3|Clean the filter."]
    if suffix != "epub":  # LibreOffice exports neither numbers nor fields to it
        assert "3|Repeat step 2 for each valve." in blocks_of(corpus, "item")
    if suffix != "pdf":
        assert "wire" not in text and "seal" not in text
        assert "hidden text" in corpus.skipped["reason"].sum() and "struck" in corpus.skipped["reason"].sum()


def test_a_page_that_a_browser_printed(case, blocks_of):
    corpus = case("printed.pdf")
    assert "Pump guide" not in corpus.documents["text"].item()
    assert blocks_of(corpus, "heading") == ["Service the pump", "Steps"]
    assert blocks_of(corpus, "code") == ["systemctl restart pump\nls -l /tmp"]
    assert [item[0] for item in blocks_of(corpus, "item")] == list("123123")
    assert {"Tool|Torque wrench", "Size|8 mm", "Injured|12"} <= set(blocks_of(corpus, "cell"))


def test_merged_cells_percentages_and_dates(case):
    assert case("merged.xlsx").documents[["incident_id", "share", "date"]].to_numpy().tolist() == [
        ["X1", "7.5%", "2021-05-04"],
        ["X1", "50%", "2021-05-05 09:30:00"],
        ["X2", "100%", "2021-06-01"],
    ]


@pytest.mark.parametrize("name", ["hidden.xlsx", "strict.xlsx", "empty-fill.xlsx"])
def test_workbooks_with_one_report(case, name):
    assert case(name).documents["text"].item().startswith("A crane fell")


@pytest.mark.parametrize("name", ["tsvq.tsv", "pd_split.json"])
def test_tables_with_four_reports(case, name):
    assert len(case(name).documents) == 4


def test_steps_are_joined_only_for_the_causal_job(case):
    assert len(case("steps.csv").documents) == 3
    assert case("steps.csv", procedures=True).documents["doc_id"].tolist() == ["tea"]
