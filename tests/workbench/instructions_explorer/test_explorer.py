import pandas as pd
import pytest
from fpdf import FPDF

import implicata
from implicata.base.files import shipped
from implicata.base.stages import Stages
from implicata.causal.combined.fitting import refit
from implicata.text import analysis as text_analysis
from implicata.workbench.instructions_explorer import InstructionsExplorer, view
from implicata.workbench.instructions_explorer import explorer as explorer_module
from implicata.workbench.instructions_explorer.store import store_of

PASTA = "Chop the onions. Fry the onions until golden. Boil the pasta and drain it. Add the onions. Serve it."
TEXTS = pd.DataFrame(
    {"doc_id": ["pasta", "tea"], "text": [PASTA, "Boil the water. Pour the water on the tea."]}
)


@pytest.fixture
def pictures(monkeypatch):
    """The figures that were drawn. Turning them into pixels is left to the browser test."""
    drawn = []
    monkeypatch.setattr(explorer_module, "render", lambda figure, _: drawn.append(figure) or {"png": b""})
    return drawn


@pytest.fixture
def explorer(tmp_path, pictures):
    made = InstructionsExplorer(implicata.discover_relations(TEXTS), labels=tmp_path / "labels")
    assert errors(made) == ""
    return made


def errors(explorer):
    messages = (status.message.value for status in (explorer.status, explorer.review.status))
    return "".join(message for message in messages if 'role="alert"' in message)


def choose(menu, words):
    menu.value = next(value for name, value in menu.options if words in name)


def paste(explorer, text):
    explorer.picker.pasted.value = text
    explorer.picker.use.click()


def upload(explorer, **files):
    """Send the messages that the browser does."""
    take = explorer.picker.upload._take
    take(None, {"sizes": [[name, len(data)] for name, data in files.items()]}, [])
    for name, data in files.items():
        for piece in (data[:9], data[9:]):
            take(None, {"name": name}, [memoryview(piece)])
    take(None, {}, [])


@pytest.mark.parametrize(
    ("name", "value", "computed", "kept", "figures"),
    [
        ("confidence", 0.9, {"relations"}, {"tests", "candidates", "actions"}, 0),
        ("method", "next", {"relations"}, {"tests", "actions"}, 0),
        ("alpha", 0.01, set(), {"tests", "relations"}, 1),
        ("correction", "holm", {"tests"}, {"unadjusted_tests", "relations"}, 1),
        ("lag", 2, {"unadjusted_tests"}, {"series", "relations"}, 1),
        ("separators", "and", {"series", "tests"}, {"relations"}, 2),
    ],
)
def test_a_control_recomputes_only_what_it_touches(
    explorer, pictures, monkeypatch, name, value, computed, kept, figures
):
    ran, run = set(), Stages._run
    monkeypatch.setattr(
        Stages, "_run", lambda self, stage, compute: ran.add(stage) or run(self, stage, compute)
    )
    pictures.clear()
    explorer.controls[name].value = value
    assert (errors(explorer), getattr(explorer.analysis.parameters, name)) == ("", value)
    assert computed <= ran
    assert ran.isdisjoint({"corpus", "tokens", *kept})
    assert len(pictures) == figures


def test_the_graph_follows_the_text_and_the_method(explorer):
    explorer.controls["method"].value = "next"
    assert explorer.review.graph.value.count("it is the next action") == 5
    explorer.picker.document.value = "tea"
    assert [name for name, _ in explorer.review.links.options] == ["○ 1 boil water → 2 pour water"]


def test_a_chosen_link_shows_its_words_and_reason(explorer):
    choose(explorer.review.links, "3 boil pasta → 3 drain")
    evidence = explorer.review.evidence.value
    assert '<mark class="cause">Boil</mark> the pasta and <mark class="effect">drain</mark> it.' in evidence
    assert explorer.review.view.links[explorer.review.links.value].reason in evidence


def test_saved_labels_are_read_by_evaluation_and_refitting(explorer, tmp_path):
    review = explorer.review
    explorer.controls["method"].value = "next"
    choose(review.links, "2 fry onion → 3 boil")
    review.reject.click()
    review.accept_rest.click()
    choose(review.cause, "2 fry")
    choose(review.effect, "4 add")
    review.add.click()
    assert "5 accepted, 1 rejected, 0 open" in review.tally.value
    assert review.view.kept.needs(3) == []
    review.save.click()
    assert errors(explorer) == "" and review.save.disabled
    measures = implicata.discover_relations(tmp_path / "labels", method="next").measures()
    assert (measures["precision"], measures["recall"]) == (0.8, 0.8)
    refit([tmp_path / "labels"], tmp_path / "model.json")
    assert len(implicata.discover_relations(TEXTS, weights=tmp_path / "model.json").relations)


def test_actions_can_be_corrected_and_only_a_finished_text_has_them_all(explorer, tmp_path):
    def saved_actions():
        review.save.click()
        events = implicata.discover_relations(tmp_path / "labels").gold_events
        return {PASTA[start:end] for start, end in zip(events["start"], events["end"], strict=True)}

    review = explorer.review
    choose(review.word, "5 serve")
    review.no_action.click()
    choose(review.word, "golden   (")
    review.is_action.click()
    assert saved_actions() == {"golden"}
    review.finish.click()
    assert "open links" in errors(explorer)
    review.accept_rest.click()
    review.finish.click()
    assert saved_actions() == {"Chop", "Fry", "golden", "Boil", "drain", "Add"}
    assert "This text is finished" in review.tally.value


def test_nothing_but_its_own_button_undoes_not_an_action(explorer, tmp_path):
    review = explorer.review
    explorer.controls["confidence"].value = 1
    choose(review.word, "5 serve")
    review.no_action.click()
    explorer.controls["method"].value = "next"
    review.accept_rest.click()
    choose(review.links, "✗ 4 add onion → 5 serve")
    review.accept.click()
    assert "“Serve” is labelled as no action" in errors(explorer)
    review.save.click()
    gold = implicata.discover_relations(tmp_path / "labels").gold
    assert PASTA.index("Serve") not in {*gold.events["start"], *gold.relations["effect_start"]}
    assert gold.rejected[["kind", "cause"]].to_numpy().tolist() == [["event", "Serve"]]
    review.not_sure.click()
    assert "4 accepted, 0 rejected, 1 open" in review.tally.value


def test_pasted_and_uploaded_texts_come_back_with_their_labels(explorer, tmp_path):
    paste(explorer, "Open the tin. Empty the tin.")
    explorer.review.accept.click()
    pasted = explorer.doc_id
    upload(explorer, **{"tea.txt": b"Warm the pot. Fill the pot."})
    explorer.review.reject.click()
    for restarted in (False, True):
        if restarted:
            explorer.review.save.click()
            store_of.cache_clear()
        again = InstructionsExplorer(implicata.discover_relations(TEXTS), labels=tmp_path / "labels")
        assert again.picker.document.options == ("pasta", "tea", pasted, "tea (2)")
        for name, tally in ((pasted, "1 accepted"), ("tea (2)", "1 rejected"), ("tea", "0 rejected")):
            again.picker.document.value = name
            assert tally in again.review.tally.value and errors(again) == ""


def test_a_refitted_model_follows_every_kind_of_decision(explorer, tmp_path):
    review = explorer.review
    for name in ("1 chop onion → 2 fry", "2 fry onion → [onion golden]"):
        choose(review.links, name)
        review.reject.click()
    for cause, effect, kind in (
        ("3 drain", "3 boil", "event-event"),
        ("3 boil", "3 drain", "event-event"),
        ("3 boil", "pasta   (", "event-state"),
        ("pasta   (", "4 add", "state-event"),
    ):
        choose(review.cause, cause)
        choose(review.effect, effect)
        review.kind.value = kind
        review.add.click()
    choose(review.word, "5 serve")
    review.no_action.click()
    choose(review.word, "onions   (")
    review.is_action.click()
    review.save.click()
    refit([tmp_path / "labels"], model := tmp_path / "model")
    rewrapped = pd.DataFrame({"doc_id": ["other"], "text": ["  " + PASTA.replace(". ", ".\n\n")]})
    for confidence in (0, 0.35, 1):
        after = implicata.discover_relations(rewrapped, weights=model, confidence=confidence)
        links = set(after.relations[["cause", "effect"]].itertuples(index=False, name=None))
        assert links >= {("drain", "boil"), ("boil", "drain"), ("boil", "pasta"), ("pasta", "add")}
        assert links.isdisjoint({("chop", "fry"), ("fry", "golden")})
        assert after.events["lemma"].tolist() == ["chop", "onion", "fry", "boil", "drain", "add"]
    assert len(after.graphs["other"].actions) == 6


def test_unsaved_labels_outlive_another_text_and_another_run_of_the_cell(explorer, tmp_path):
    explorer.review.accept.click()
    explorer.picker.document.value = "tea"
    assert "0 accepted" in explorer.review.tally.value
    again = InstructionsExplorer(implicata.discover_relations(TEXTS), labels=tmp_path / "labels")
    assert "1 accepted" in again.review.tally.value
    assert "1 change not saved" in again.review.tally.value


def test_pasted_text_stays_text(explorer):
    paste(explorer, "Type <script>alert(1)</script> in the box. Press <Enter> to pay $5 to $10.")
    shown = explorer.review.graph.value + explorer.review.evidence.value
    assert "&lt;" in shown and "<script" not in shown and "<Enter" not in shown


def test_an_uploaded_pdf_gives_pages_and_a_bad_file_is_named(explorer):
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for step in ("Open the lid of the printer.", "Close the lid of the printer."):
        pdf.add_page()
        pdf.cell(text=step)
    upload(explorer, **{"printer.pdf": bytes(pdf.output()), "blank.txt": b""})
    assert explorer.doc_id == "printer"
    assert "page 2" in explorer.review.graph.value
    assert "Skipped blank.txt" in explorer.status.message.value


def test_errors_are_shown_and_hide_the_stale_results(explorer):
    explorer.controls["alpha"].value = 7
    assert "alpha cannot be 7" in errors(explorer) and explorer.review.layout.display == "none"
    explorer.controls["alpha"].value = 0.1
    assert errors(explorer) == "" and explorer.review.layout.display == ""
    paste(explorer, "  ")
    assert "The box is empty" in errors(explorer)
    explorer.review.effect.index = 0
    explorer.review.add.click()
    assert "two different words" in errors(explorer)


def test_a_text_without_actions_says_so(explorer):
    paste(explorer, "The sky is blue.")
    assert errors(explorer) == "" and explorer.review.accept.disabled
    assert "No action was found" in explorer.review.graph.value


def test_a_long_text_is_shown_in_stretches(explorer):
    paste(explorer, "Stir the soup. " * (view.WINDOW + 2))
    explorer.review.first.value = view.WINDOW + 1
    assert errors(explorer) == ""
    assert explorer.review.graph.value.count(">Stir</mark>") == 2


def test_each_parser_gets_its_own_model(tmp_path, pictures, monkeypatch):
    asked, parse = [], text_analysis.parse

    def spy(documents, *, parser, model, **options):
        asked.append((parser, model))
        return parse(documents, **options)

    monkeypatch.setattr(text_analysis, "parse", spy)
    analysis = implicata.discover_relations(TEXTS, parser_model="mine")
    explorer = InstructionsExplorer(analysis, labels=tmp_path)
    for parser in ("stanza", "spacy"):
        explorer.controls["parser"].value = parser
    assert (asked, errors(explorer)) == ([("spacy", "mine"), ("stanza", "")], "")


def test_a_parsed_corpus_keeps_its_own_parse(tmp_path, pictures):
    analysis = implicata.discover_relations(
        shipped("data") / "worked_examples.conllu", parser_model="missing"
    )
    explorer = InstructionsExplorer(analysis, "pipe", labels=tmp_path)
    assert errors(explorer) == ""
    assert ">Cut</mark>" in explorer.review.graph.value and "onion" not in explorer.review.graph.value


def test_labels_that_cannot_be_read_are_reported_at_once(tmp_path, pictures):
    (tmp_path / "gold_relations.csv").write_text("my,notes\n1,2\n")
    explorer = InstructionsExplorer(implicata.discover_relations(TEXTS), labels=tmp_path)
    assert "gold_relations.csv has no column" in errors(explorer)


def test_an_uploaded_table_can_be_given_its_text_column(explorer):
    upload(
        explorer,
        **{"jobs.csv": b"en,us\nWarm the big pot and then fill it.,Heat the big pan and then oil it.\n"},
    )
    assert "text column" in errors(explorer) and "-p" not in errors(explorer)
    explorer.picker.text_column.value = "us"
    assert errors(explorer) == "" and "the big pan" in explorer.review.graph.value


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(explorer):
    explorer.picker.upload._take(None, {"sizes": [["huge.pdf", 10**10]]}, [])
    assert "huge.pdf has over" in errors(explorer)
