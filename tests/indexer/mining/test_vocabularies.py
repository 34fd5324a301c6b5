import json

import pytest
import rdflib
from click.testing import CliRunner
from rdflib.namespace import SKOS

from semplex.cli.main import main
from semplex.indexer import SemplexError, export_knowledge, update_index
from semplex.indexer.mining.acronyms import find_acronyms
from semplex.indexer.snapshot import Snapshot

TURTLE = r"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:car> skos:prefLabel "car" ; skos:altLabel "motor \"car\" <x> \\ ." ; skos:broader <urn:vehicle> .
<urn:vehicle> skos:prefLabel "vehicle" ; skos:related <urn:road> .
<urn:road> skos:prefLabel "road" .
"""
ODD_LABEL = 'motor "car" <x> \\ .'


def edges(index, term):
    knowledge = Snapshot.open(index).knowledge
    (concept,) = knowledge.find([[term]])
    if concept < 0:
        return {}
    neighbours = map(knowledge.label, knowledge.semnet.edges(concept)[0])
    return dict(zip(neighbours, knowledge.relations(concept), strict=True))


@pytest.fixture
def index(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.txt").write_text("A car passes a car on the road.")
    (tmp_path / "docs" / "b.txt").write_text("Some other words. " * 100)
    (tmp_path / "v.ttl").write_text(TURTLE)
    update_index(tmp_path / "index", [tmp_path / "docs"], vocabularies=[tmp_path / "v.ttl"], vectors=False)
    return tmp_path / "index"


def test_stated_links_become_edges_in_both_directions(index):
    assert edges(index, "car") == {ODD_LABEL: "synonym", "vehicle": "broader"}
    assert edges(index, "vehicl") == {"car": "narrower", "road": "related"}


def test_a_vocabulary_is_remembered_reread_and_forgotten_without_reading_documents(index, tmp_path):
    update_index(index, rebuild=True)
    before = Snapshot.open(index).manifest
    (tmp_path / "v.ttl").write_text(TURTLE.replace('"vehicle"', '"conveyance"'))
    update_index(index)
    assert edges(index, "car")["conveyance"] == "broader"
    (tmp_path / "v.ttl").unlink()
    assert "--forget" in update_index(index).notes[0]
    update_index(index, forget=[tmp_path / "v.ttl"])
    assert edges(index, "car") == {}
    assert Snapshot.open(index).manifest.segments == before.segments


def test_a_broken_vocabulary_changes_nothing(index, tmp_path):
    before = Snapshot.open(index).manifest
    (tmp_path / "bad.ttl").write_text("oops")
    with pytest.raises(SemplexError, match=r"bad\.ttl, line 1"):
        update_index(index, vocabularies=[tmp_path / "bad.ttl"])
    assert Snapshot.open(index).manifest == before


def test_a_word_of_the_vocabulary_alone_is_no_keyword(index, tmp_path):
    (tmp_path / "docs" / "c.txt").write_text("A vehicle.")
    update_index(index)
    snapshot = Snapshot.open(index)
    assert all(s.matches.keywords.max() < len(snapshot.knowledge.idf) for s in snapshot.segments)


def test_an_acronym_comes_and_goes_with_its_document(index, tmp_path):
    (tmp_path / "docs" / "c.txt").write_text("The magnetohydrodynamic (MHD) drive.")
    update_index(index)
    assert edges(index, "mhd") == {"magnetohydrodynamic": "synonym"}
    (tmp_path / "docs" / "c.txt").unlink()
    update_index(index)
    assert edges(index, "mhd") == {}


def test_an_acronym_written_only_in_the_plural_is_not_merged_again_by_every_update(index, tmp_path):
    (tmp_path / "docs" / "c.txt").write_text("It has general purpose registers (GPRs).")
    update_index(index)
    steps = []
    update_index(index, progress=lambda step, *_: steps.append(step))
    assert "Merging vocabularies" not in steps
    assert list(edges(index, "gpr").values()) == ["synonym"]


def test_definitions_are_told_from_other_brackets(engine_of):
    texts = [
        "The American Institute of Aeronautics and Astronautics (AIAA) met.",
        "Some polycyclic aromatic\nhydrocarbons (PAHs), and interleukin-6 (IL-6; see below).",
        "a vertical take-off and landing (vtol) craft",
        "Yields were reduced (red) in the trial (USA), as in Smith (1990).",
        "Apples. Big oranges (ABO) and print(PT) and über (ÜB) (X) () (",
    ]
    engine = engine_of(dict(zip("abcde", texts, strict=True)), vectors=False)
    assert find_acronyms([(one, one.live) for one in engine.snapshot.segments]) == [
        ("American Institute of Aeronautics and Astronautics", "AIAA", 1),
        ("polycyclic aromatic hydrocarbons", "PAH", 1),
        ("interleukin-6", "IL-6", 1),
        ("vertical take-off and landing", "vtol", 1),
    ]


def test_exported_semnet_is_read_back(index, tmp_path):
    result = CliRunner().invoke(main, ["export", "--index", str(index)])
    graph = rdflib.Graph().parse(data=result.stdout, format="turtle")
    car = graph.value(None, SKOS.prefLabel, rdflib.Literal("car", "en"))
    assert str(graph.value(car, SKOS.altLabel)) == ODD_LABEL
    assert str(graph.value(graph.value(car, SKOS.broader), SKOS.prefLabel)) == "vehicle"
    (tmp_path / "out.ttl").write_bytes(result.stdout_bytes)
    update_index(tmp_path / "copy", [tmp_path / "docs"], vocabularies=[tmp_path / "out.ttl"], vectors=False)
    assert edges(tmp_path / "copy", "car") == {ODD_LABEL: "synonym", "vehicle": "broader"}


def test_exported_simplexes_and_erank_name_documents(sample_index, sample):
    scores = [json.loads(line) for line in export_knowledge(sample_index, "erank")]
    assert len(scores) == len(list(sample.glob("articles/*/*.md")))
    assert [one["erank"] for one in scores] == sorted((one["erank"] for one in scores), reverse=True)
    simplexes = [json.loads(line) for line in export_knowledge(sample_index, "simplexes")]
    assert simplexes
    for simplex in simplexes:
        text = (sample / "articles" / simplex["documents"][0]).read_text().lower()
        assert all(word[:2] in text for word in simplex["keywords"])


@pytest.mark.parametrize(
    "pair", ["<urn:car> skos:related <urn:vehicle>", "<urn:vehicle> skos:related <urn:car>"]
)
def test_related_does_not_count_beside_broader(index, tmp_path, pair):
    before = Snapshot.open(index).knowledge.semnet.costs.tolist()
    (tmp_path / "v.ttl").write_text(f"{TURTLE}{pair} .")
    update_index(index)
    assert (edges(index, "car")["vehicle"], edges(index, "vehicl")["car"]) == ("broader", "narrower")
    assert Snapshot.open(index).knowledge.semnet.costs.tolist() == before


def test_related_does_not_count_beside_a_chain_of_broader(index, tmp_path):
    chain = '<urn:thing> skos:prefLabel "thing" ; skos:narrower <urn:vehicle> ; skos:related <urn:car> .'
    (tmp_path / "v.ttl").write_text(TURTLE + chain)
    update_index(index)
    assert edges(index, "thing") == {"vehicle": "narrower"}
