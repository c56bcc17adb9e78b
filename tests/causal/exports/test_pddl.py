import re

import networkx as nx
import pytest
from pyperplan.planner import HEURISTICS, SEARCHES, search_plan

import implicata
from implicata.causal.exports import to_pddl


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


def test_the_plan_follows_the_links_and_not_the_text(linked, plan):
    assert plan(*to_pddl(linked(4, [(4, 2), (2, "hot"), ("hot", 1), (1, 3), ("ready", 4)]))) == [4, 2, 1, 3]


def test_an_action_cannot_be_planned_without_what_it_needs(linked, plan):
    domain, problem = to_pddl(linked(2, [(1, 2)]))
    without_first = problem.replace("(pending a1)", "").replace("(done a1)", "")
    assert plan(domain, without_first) is None


def test_a_link_that_closes_a_cycle_is_left_out_and_named(linked, plan):
    domain, problem = to_pddl(linked(3, [(1, 2), (2, 3), (3, 1), (2, 2), (3, "dry"), ("dry", 2), ("dry", 3)]))
    assert plan(domain, problem) == [1, 2, 3]
    assert re.findall(r"; Left out .*: (.*)", domain) == ["a3 before a1", "a3 before a2"]


@pytest.mark.parametrize("word", ["(:goal ; ?x", "鍋", "and", "- 1\n)"])
def test_any_words_give_a_valid_task(linked, plan, word):
    assert plan(*to_pddl(linked(2, [(2, word), (word, 1)], doc_id=word, word=word))) == [2, 1]


def test_every_sample_has_no_cycle_and_a_plan_that_respects_every_link(plan):
    graphs = implicata.discover_relations().graphs.values()
    assert len(graphs) == 20
    for graph in graphs:
        pairs = [
            (link.cause.number, link.effect.number) for link in graph.links if link.kind == "event-event"
        ]
        assert pairs and nx.is_directed_acyclic_graph(nx.DiGraph(pairs))
        order = plan(*to_pddl(graph))
        assert sorted(order) == [action.number for action in graph.actions]
        assert all(order.index(cause) < order.index(effect) for cause, effect in graph.dependencies)
