import re

import networkx as nx
import pytest
from pyperplan.planner import HEURISTICS, SEARCHES, search_plan

import implicata
from implicata.causal.exports import to_pddl, to_plan


@pytest.fixture
def plan(tmp_path):
    """The action numbers in the order that a real planner puts them in; None where it finds no plan."""

    def solve(domain, problem):
        files = tmp_path / "domain.pddl", tmp_path / "problem.pddl"
        for file, content in zip(files, (domain, problem), strict=True):
            file.write_text(content, encoding="ascii")
        found = search_plan(*map(str, files), SEARCHES["gbf"], HEURISTICS["hadd"])
        return None if found is None else [int(re.match(r"\(a(\d+)", step.name)[1]) for step in found]

    return solve


def test_a_planner_mends_a_faulty_order(read, plan):
    domain, problem = to_pddl(read("Lift off the cover. Remove the screws that hold the cover.").graphs["a"])
    assert plan(domain, problem) == [2, 1]
    assert ":parameters (?cover - a-cover ?a2-screw - a-a2-screw)" in domain
    assert "(installed the-cover)" in problem


def test_a_planner_moves_a_late_step_past_those_that_seemed_to_lead_to_it(read, plan):
    text = (
        "Pull the wheel off the hub. Undo the wheel nuts. Clean the hub. Refit the wheel. Tighten the nuts."
    )
    assert plan(*to_pddl(read(text).graphs["a"]))[:2] == [2, 1]


def test_the_texts_own_plan_gives_each_operator_its_parameters(read):
    graph = read("Lift off the cover. Remove the screws that hold the cover. Refit the cover.").graphs["a"]
    late = read("Remove the panel. Unplug the dryer. Clean the drum. Refit the panel.").graphs["a"]
    for each in (graph, late):
        declared = re.findall(r"\(:action (\S+)\s+:parameters \((.*)\)", to_pddl(each)[0])
        expected = [[name, *(f"the-{x}" for x in re.findall(r"\?(\S+)", given))] for name, given in declared]
        assert [line[1:-1].split() for line in to_plan(each).splitlines()] == expected


def test_an_action_cannot_be_planned_without_what_it_needs(linked, plan):
    domain, problem = to_pddl(linked(2, [(1, 2)]))
    without_first = problem.replace("(pending a1)", "").replace("(done a1)", "")
    assert plan(domain, without_first) is None


def test_links_that_close_a_cycle_leave_a_plan(linked, plan):
    graph = linked(3, [(1, 2), (2, 3), (3, 1), (2, 2), (3, "dry"), ("dry", 2), ("dry", 3)])
    assert plan(*to_pddl(graph)) == [1, 2, 3]


@pytest.mark.parametrize("word", ["(:goal ; ?x", "鍋", "and", "- 1\n)"])
def test_any_words_give_a_valid_task(linked, plan, word):
    assert plan(*to_pddl(linked(2, [(1, word), (word, 2)], doc_id=word, word=word))) == [1, 2]


def test_every_sound_sample_has_no_cycle_and_a_plan_that_meets_its_needs(plan):
    analysis = implicata.discover_relations()
    sound = analysis.graphs.keys() - set(analysis.checks["doc_id"])
    assert len(sound) >= 17
    for graph in map(analysis.graphs.get, sound):
        assert graph.dependencies and nx.is_directed_acyclic_graph(nx.DiGraph(list(graph.dependencies)))
        order = plan(*to_pddl(graph))
        assert sorted(order) == [action.number for action in graph.actions]
        time = analysis.events.query("doc_id == @graph.doc_id")["order"].tolist()
        for (cause, effect), link in graph.dependencies.items():
            if link.basis != "order" and time[cause - 1] < time[effect - 1]:
                assert order.index(cause) < order.index(effect)
