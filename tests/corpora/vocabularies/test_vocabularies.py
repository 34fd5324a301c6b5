import gzip
import json
import select
import socket

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.errors import SemplexError
from semplex.corpora.vocabularies.reading import read_vocabulary

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <urn:x:> .
:car skos:prefLabel "car"@en-GB, "voiture"@fr ; skos:altLabel "coupé" ; skos:related :road .
:vehicle skos:prefLabel "vehicle"@en ; skos:narrower :car .
:road skos:prefLabel "road"@en .
"""
XML = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [{entities}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="urn:x"><s:prefLabel>&e;</s:prefLabel></s:Concept>
</rdf:RDF>
"""


def read(folder, name, content, languages=("en",)):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_vocabulary(folder / name, languages)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("suffix", "format"), [("ttl", "turtle"), ("nt", "nt"), ("rdf", "xml"), ("jsonld", "json-ld")]
)
def test_every_syntax_says_the_same(tmp_path, suffix, format, packed):
    text = rdflib.Graph().parse(data=TURTLE).serialize(format=format, encoding="utf-8")
    found = read(tmp_path, f"v.{suffix}" + ".gz" * packed, gzip.compress(text) if packed else text)
    assert sorted(found.groups) == [["car", "coupé"], ["road"], ["vehicle"]]
    assert (found.broader, found.related) == ([("car", "vehicle")], [("car", "road")])


def test_a_vocabulary_in_other_languages_names_them(tmp_path):
    with pytest.raises(SemplexError, match="labels are in en, fr"):
        read(tmp_path, "v.ttl", TURTLE.replace('"coupé"', '"coupé"@fr'), ["de"])


def test_classes_without_labels_are_named_by_their_addresses(tmp_path):
    text = "<urn:x#SportsCar> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:x#Car> ."
    assert read(tmp_path, "v.nt", text).broader == [("Sports Car", "Car")]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("v.ttl", TURTLE.replace(":vehicle", "oops:vehicle"), 4),
        ("v.rdf", XML.format(entities="").replace("&e;</s:prefLabel>", "x</s:other>"), 4),
        ("v.txt", "car, auto\nlorry truck\n", 2),
    ],
)
def test_a_syntax_error_names_the_file_and_line(tmp_path, name, content, line):
    with pytest.raises(SemplexError, match=f"{name}, line {line}:"):
        read(tmp_path, name, content)


def test_no_context_or_entity_is_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        with pytest.raises(SemplexError, match=r"v.jsonld, line 2: .*remote.*copy the context"):
            read(tmp_path, "v.jsonld", json.dumps({"@context": address, "@id": "urn:x"}, indent=1))
        with pytest.raises(SemplexError, match=r"v\.rdf"):
            read(tmp_path, "v.rdf", XML.format(entities=f'<!ENTITY e SYSTEM "{address}">'))
        assert not select.select([server], [], [], 0)[0]


def test_an_entity_cannot_include_a_file(tmp_path):
    (tmp_path / "other.txt").write_text("other")
    with pytest.raises(SemplexError, match=r"v\.rdf"):
        read(
            tmp_path,
            "v.rdf",
            XML.format(entities=f'<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">'),
        )
    assert read(tmp_path, "v.rdf", XML.format(entities='<!ENTITY e "car">')).groups == [["car"]]


def test_entities_that_multiply_are_refused(tmp_path):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    with pytest.raises(SemplexError, match=r"v\.rdf"):
        read(tmp_path, "v.rdf", XML.format(entities=f'<!ENTITY e0 "ha">{nested}<!ENTITY e "&e7;">'))


@given(
    st.lists(st.lists(st.from_regex(r"[a-z]+( [a-z]+)?", fullmatch=True), min_size=2), min_size=1),
    st.sampled_from([",", ", ", "; ", "\t", " | ", " => "]),
    st.sampled_from(["\n", "\r\n", "\n\n# a note, with a comma\n"]),
)
def test_synonyms_are_read_however_they_are_separated(tmp_path_factory, groups, separator, end):
    text = "\ufeff" + end.join(map(separator.join, groups))
    assert read(tmp_path_factory.mktemp("list"), "v.txt", text).groups == groups


@pytest.mark.parametrize(
    ("name", "concepts"),
    [
        ("nasa-thesaurus.ttl.gz", 18_336),
        ("acm-ccs2012.rdf", 2_113),
        ("acm-ccs2012-synonyms.ttl", 2_299),
        ("unesco-thesaurus.ttl.gz", 4_414),
        ("do-cancer-slim.owl", 730),
        ("schemaorg-30.0.jsonld", 1_010),
    ],
)
def test_published_vocabularies_load(data, name, concepts):
    found = read_vocabulary(data / "vocabularies" / name, ["en"])
    assert len(found.groups) >= concepts
    assert len(found.broader) > concepts / 2
