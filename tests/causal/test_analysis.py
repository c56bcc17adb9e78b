import pandas as pd
import pytest

import implicata
from implicata.causal import plots
from implicata.causal.evaluation import comparison, score_plots
from implicata.causal.evaluation import tables as evaluation
from implicata.causal.paper.families import TEST_COLUMNS
from implicata.causal.paper.series import series_counts
from implicata.causal.paper.stationarity import verdict_counts
from implicata.causal.parameters import METHODS
from implicata.causal.relations import RELATION_COLUMNS
from implicata.workbench.figure_explorer import figure_explorer

SOUP = "Wash the leek. Slice the leek. Melt butter. Add the leek and stir until soft. Pour stock. Serve it."


def analysis_of(*texts, **parameters):
    return implicata.discover_relations(pd.DataFrame({"text": texts}), **parameters)


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "soup.txt").write_text(SOUP)
    (tmp_path / "unlabelled.txt").write_text("Open the door and close the window.")
    labels = "doc_id,cause,effect\nsoup,wash,slice\nsoup,add,stir\nsoup,slice,add\nlost,cut,fry\n"
    (tmp_path / "gold_relations.csv").write_text(labels)
    return implicata.discover_relations(tmp_path)


def test_alpha_and_correction_leave_the_f_tests_alone():
    analysis = analysis_of(SOUP)
    tests = analysis.tests
    assert analysis.replace(alpha=0.01).tests is tests
    other = analysis.replace(correction="none")
    assert other.unadjusted_tests is analysis.unadjusted_tests
    assert other.tests["p_adjusted"].sum() < tests["p_adjusted"].sum()


def test_one_method_computes_no_other():
    analysis = analysis_of(SOUP, method="patterns")
    assert analysis.relations["effect"].tolist() == ["stir", "soft"]
    assert not {"tests", "actions", "candidates"} & set(analysis.stage_seconds)


def test_the_papers_settings_do_not_move_combined():
    analysis = analysis_of(SOUP)
    relations = analysis.relations
    assert analysis.replace(separators="and", lag=2, alpha=0.5, correction="none").relations is relations


def test_every_link_points_at_its_words():
    links = analysis_of(SOUP).relations_by_method
    assert set(links["method"]) == set(METHODS)
    for link in links[links["kind"] == "event-event"].itertuples():
        assert SOUP[link.cause_start : link.cause_end].lower() == link.cause
        assert SOUP[link.effect_start : link.effect_end].lower() == link.effect


@pytest.mark.parametrize("text", ["Drain pasta.", "The house. 12", "?"])
def test_a_text_with_nothing_to_find_gives_empty_tables_and_figures_that_say_so(text):
    analysis = analysis_of(text, difference=True, correction="holm")
    assert analysis.tests[TEST_COLUMNS].empty
    assert analysis.relations_by_method.empty
    assert list(analysis.relations) == RELATION_COLUMNS
    assert list(analysis.corpus_relations)[:4] == ["cause", "effect", "support", "p_adjusted"]
    assert verdict_counts(analysis.stationarity)["stationary"].sum() == 0
    assert (evaluation.real_and_shuffled(analysis) == 0).all(axis=None)
    assert "No pair" in plots.plot_p_values(analysis.tests).axes[0].texts[0].get_text()
    assert "no link is scored" in comparison.describe_labels(analysis)[0]


def test_the_papers_evaluation(labelled):
    counts = evaluation.relation_counts(labelled)
    assert counts.loc["soup", ["gold", "patterns", "both"]].tolist() == [3, 1, 0]
    assert counts.loc["soup", "all"] == counts.loc["soup", "granger"] + 1
    assert pd.isna(counts.loc["unlabelled", "gold"])
    means = evaluation.beside_the_paper(evaluation.text_scores(labelled)).set_index("method")
    assert means.loc["patterns", ["precision", "recall", "paper's recall"]].tolist() == [1, 1 / 3, 0.13]
    assert means.loc[evaluation.EVENT_OBJECT, "relations"] < means.loc["granger", "relations"]
    texts = evaluation.text_statistics(labelled.steps, labelled.mentions)
    assert texts.loc["soup"].tolist() == [6, 6, 19 / 6, 7 / 6]
    assert len(score_plots.plot_relation_counts(counts, texts).legends[0].texts) == 5


def test_correlations_are_pearsons_and_missing_where_nothing_varies():
    scores = pd.DataFrame(
        {"method": "granger", "doc_id": list("abc"), "recall": [0.3, 0.2, 0.1], "precision": 1.0}
    )
    texts = pd.DataFrame(
        {"words per sentence": [5, 6, 7], "events per sentence": [1, 3, 2]}, index=list("abc")
    )
    assert evaluation.correlations(scores, texts)["r"].tolist() == pytest.approx(
        [-1, -0.5, float("nan"), float("nan")], nan_ok=True
    )


def test_the_reader_is_told_what_flatters_or_limits_the_scores(labelled, monkeypatch):
    monkeypatch.setattr(type(labelled.weights), "fitted_on", lambda _, texts: [True] * len(texts))
    notes = " ".join(comparison.describe_labels(labelled))
    for fact in ("not read: 1.", "documents: 1 of 2", "word pairs", "fitted on 1 of"):
        assert fact in notes
    assert "fitted on 1 of" in labelled.summary()[-1]


def test_the_figure_explorer_follows_its_controls():
    def draw(changed, text):
        return plots.plot_series(series_counts(changed.series, changed.steps, text))

    analysis = analysis_of(SOUP)
    _, inputs, status, picture = figure_explorer(
        analysis, draw, ["separators"], text=analysis.documents["doc_id"]
    ).children
    before = bytes(picture.value)
    inputs.children[1].children[0].value = "and"
    assert "error" not in status.message.value
    assert bytes(picture.value) != before
