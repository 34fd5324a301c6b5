import numpy as np
import pytest
from scipy.stats import kendalltau

from semplex.knowledge.erank import DAMPING, CitationGraph
from semplex.search.exploring.links import measure_shape


def random_graph(seed, count=40):
    sources, targets = np.random.default_rng(seed).integers(0, count, (2, 3 * count))
    return CitationGraph.build(sources, targets, np.full(count, -1), 1)


def solved_pagerank(graph):
    count = len(graph.cited)
    moves = np.zeros((count, count))
    moves[graph.cited.rows, graph.cited.values] = 1
    moves[~moves.any(axis=1)] = 1
    moves /= moves.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(count) - DAMPING * moves.T, np.full(count, (1 - DAMPING) / count))


@pytest.mark.parametrize("seed", range(5))
def test_pagerank_solves_the_random_surfer_equations(seed):
    graph = random_graph(seed)
    assert graph.pagerank() / graph.pagerank().sum() == pytest.approx(solved_pagerank(graph), rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_shape_agrees_with_brute_force(seed):
    graph, components = random_graph(seed), []
    for link in np.flatnonzero(graph.endorsements):
        ends = {graph.cited.rows[link], graph.cited.values[link]}
        joined = ends.union(*(one for one in components if one & ends))
        components = [joined, *(one for one in components if not one & ends)]
    members = sorted(set().union(*components))
    tau = kendalltau(graph.erank[members].round(4), solved_pagerank(graph)[members].round(9)).statistic
    assert measure_shape(graph) == {
        "documents": len(members),
        "components": len(components),
        "largest_component": max(map(len, components)),
        "kendall_tau": pytest.approx(tau),
    }


def test_a_tied_ranking_has_no_tau():
    graph = CitationGraph.build(np.array([0, 1, 2, 2]), np.array([1, 0, 0, 1]), np.full(3, -1), 1)
    assert measure_shape(graph)["documents"] == 2
    assert measure_shape(graph)["kendall_tau"] is None


def test_links_carry_the_probabilities_of_the_thesis_example(engine_of):
    records = [{"_id": id, "text": "page"} for id in "bcde"]
    records.append({"_id": "a", "text": "page", "links": list("bcde")})
    records += [{"_id": f"w{n}", "text": "page", "links": ["a", other]} for n, other in enumerate("bbcccd")]
    engine = engine_of(records, vectors=False)
    out = engine.explore_document("a")["links_out"]
    assert (out["total"], out["endorsed"]) == (4, 3)
    assert [link["id"] for link in out["top"]] == list("cbde")
    assert [link["endorsement"] for link in out["top"]] == pytest.approx([1 / 2, 1 / 3, 1 / 6, 0])
    assert engine.explore_document("b", k=1)["links_in"] == {
        "total": 3,
        "endorsed": 1,
        "top": [{"id": "a", "title": "", "endorsement": pytest.approx(1 / 3)}],
    }
    related = engine.explore_document("a")["related"]
    assert {one["id"]: one["cocitations"] for one in related} == {"b": 2, "c": 3, "d": 1}
    assert "3 documents link to both" in [one["reason"] for one in related]
