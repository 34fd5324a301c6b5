import numpy as np
import pytest

from semplex.indexer import update_index
from semplex.knowledge.erank import DAMPING, CitationGraph
from semplex.search import Engine


def graph_of(links, count, delta=1, hosts=None):
    sources, targets = np.array(links, np.int32).reshape(-1, 2).T
    return CitationGraph.build(sources, targets, np.array(hosts or [-1] * count, np.int32), delta)


def dense(graph):
    matrix = np.zeros((len(graph.cited),) * 2)
    matrix[graph.cited.rows, graph.cited.values] = graph.endorsements
    return matrix


def test_table_4_1():
    """Co-citation counts in the proportions 2 : 3 : 1 : 0 (Mutalikdesai 2013)."""
    witnesses = enumerate([1, 1, 2, 2, 2, 3], start=5)
    links = [(0, target) for target in range(1, 5)]
    links += [(witness, end) for witness, target in witnesses for end in (0, target)]
    assert dense(graph_of(links, 11))[0, 1:5] == pytest.approx([1 / 3, 1 / 2, 1 / 6, 0])


@pytest.mark.parametrize("delta", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_erank_equals_a_dense_linear_solve(seed, delta):
    count = 40
    links = np.random.default_rng(seed).integers(0, count, (350, 2))
    adjacency = np.zeros((count, count))
    adjacency[links[:, 0], links[:, 1]] = 1
    np.fill_diagonal(adjacency, 0)
    counts = adjacency * (adjacency.T @ adjacency)
    shares = counts * (counts >= delta) / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    histories = np.linalg.inv(np.eye(count) - DAMPING * shares)
    graph, seeds, cash = graph_of(links, count, delta), np.array([3, 7], np.int32), np.array([0.75, 0.25])
    assert dense(graph) == pytest.approx(shares)
    assert graph.erank == pytest.approx(histories.sum(axis=0), abs=1e-3)
    assert graph.flow(seeds, cash, 1e-9) == pytest.approx(cash @ histories[seeds], abs=1e-6)


def test_history_in_a_closed_cycle_is_a_geometric_series():
    graph = graph_of([(0, 1), (1, 0), (2, 0), (2, 1)], 3)
    assert graph.erank == pytest.approx([1 / (1 - DAMPING), 1 / (1 - DAMPING), 1], abs=1e-4)


@pytest.mark.parametrize(
    ("hosts", "share"), [([0, 0, 0], 1), ([-1, -1, -1], 1), ([0, 1, 2], 1), ([0, 1, 1], 0), ([0, 1, 0], 0)]
)
def test_a_site_endorses_its_own_pages_only_when_it_is_the_whole_collection(hosts, share):
    assert dense(graph_of([(0, 1), (2, 0), (2, 1)], 3, hosts=hosts))[0, 1] == share


def test_links_that_most_pages_repeat_are_navigation():
    graph = graph_of([(page, 0) for page in range(30)] + [(1, 2), (3, 1), (3, 2)], 30)
    assert graph.cited.values.tolist() == [2, 1, 2]


@pytest.mark.parametrize("count", [0, 1, 30])
def test_without_links_all_documents_rank_alike(count):
    assert graph_of([], count).erank.tolist() == [1] * count


def test_endorsed_links_of_the_visualisation_papers(data, tmp_path):
    for delta, endorsed in [(1, 4_338), (2, 2_001), (5, 378)]:
        update_index(tmp_path, [data / "linked" / "vis-citations.jsonl"], min_cocitations=delta)
        engine = Engine.open(tmp_path)
        assert (engine.links()["links"], engine.links()["endorsed"]) == (13_135, endorsed)
        assert len(engine.search("volume rendering").hits) == 10
