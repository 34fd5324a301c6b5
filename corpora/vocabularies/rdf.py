"""SKOS, RDFS, OWL and OBO vocabularies. Oxigraph parses them, and follows no address that they name."""

import io
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable, read_utf8
from semplex.corpora.vocabularies.vocabulary import OtherLanguageError, Vocabulary

RDF_FORMATS = {
    ".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".nq": RdfFormat.N_QUADS, ".trig": RdfFormat.TRIG,
    ".n3": RdfFormat.N3, ".rdf": RdfFormat.RDF_XML, ".owl": RdfFormat.RDF_XML, ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD, ".json": RdfFormat.JSON_LD,
}  # fmt: skip

SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
OBO = "http://www.geneontology.org/formats/oboInOwl#"

PREFERRED = (SKOS + "prefLabel", SKOS_XL + "prefLabel", RDFS + "label")
ALTERNATIVE = (SKOS + "altLabel", SKOS + "hiddenLabel", SKOS_XL + "altLabel", OBO + "hasExactSynonym")
SAME = (SKOS + "exactMatch", SKOS + "closeMatch", OWL + "equivalentClass", OWL + "sameAs")
BROADER = (
    SKOS + "broader",
    SKOS + "broadMatch",
    RDFS + "subClassOf",
    RDFS + "subPropertyOf",
    OBO + "hasBroadSynonym",
)
NARROWER = (SKOS + "narrower", SKOS + "narrowMatch", OBO + "hasNarrowSynonym")
RELATED = (SKOS + "related", SKOS + "relatedMatch", RDFS + "seeAlso", OBO + "hasRelatedSynonym")
LITERAL_FORM, DEPRECATED = SKOS_XL + "literalForm", OWL + "deprecated"
UNDERSTOOD = frozenset(
    (*PREFERRED, *ALTERNATIVE, *SAME, *BROADER, *NARROWER, *RELATED, LITERAL_FORM, DEPRECATED)
)

LARGEST_MB = 4_096  # the file is held in memory
LONGEST_ENTITY = 1_000  # bytes. They abbreviate addresses; nested ones could fill the memory

_WORD_BREAK = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])")
_LOCAL_NAME = re.compile(r"(?<=[/#:])[^\W\d]+$")
_ENTITY = re.compile(rb"""<!ENTITY\s*%?\s*([^\s"']+)\s*("[^"]*"|'[^']*')""")
_DECLARED_ENCODING = re.compile(rb"""\A\s*(<\?xml[^>]*?)\sencoding=["'][^"']*["']""")


def read_rdf(path: Path, format: RdfFormat, languages: Collection[str]) -> Vocabulary:
    graph = _Graph(languages)
    for quad in _quads(path, format):
        graph.add(quad)
    vocabulary = graph.vocabulary()
    if not vocabulary.groups:
        tags = ", ".join(sorted(graph.other_languages))
        remedy = f"Its labels are in {tags}: see --language." if tags else "Give it SKOS or RDFS labels."
        fault = OtherLanguageError if tags else SemplexError
        raise fault(f"{printable(path)} has no label in the index's language. {remedy}")
    return vocabulary


def _quads(path: Path, format: RdfFormat) -> Iterator[Quad]:
    text = read_utf8(path, LARGEST_MB, "Split it, or keep only the labels and their relations.", "replace")
    text = _DECLARED_ENCODING.sub(rb"\1", text)
    if format == RdfFormat.RDF_XML:
        _check_entities(path, text)
    try:
        yield from parse(text, format, base_iri=path.absolute().as_uri(), lenient=True)
    except SyntaxError as error:
        raise SemplexError(_explain(path, format, text, error)) from None


def _check_entities(path: Path, text: bytes) -> None:
    sizes: dict[bytes, int] = {}
    for name, value in _ENTITY.findall(text):
        sizes[name] = len(value) + sum(sizes.get(used, 0) for used in re.findall(rb"&([^&;]+);", value))
        if sizes[name] > LONGEST_ENTITY:
            raise SemplexError(
                f"{printable(path)}: the entity {name.decode()} is over {LONGEST_ENTITY:,} bytes. Shorten it."
            )


def _explain(path: Path, format: RdfFormat, text: bytes, error: SyntaxError) -> str:
    line = error.lineno
    remedy = f"Correct its {format.name}, or give the file the suffix of its format."
    cause = re.sub(r"^Parser error (at|between) [^:]*: ", "", error.msg).rstrip(".")
    if "remote context" in cause:
        found = re.search(rb'"@(?:context|import)"\s*:\s*\[?\s*"([^"]*)"', text)
        line = text.count(b"\n", 0, found.start(1)) + 1 if found else None
        cause = f"the context {found[1].decode()} is remote" if found else "a context is remote"
        remedy = "Nothing is fetched: copy the context into the file."
    elif line is None and format == RdfFormat.RDF_XML:
        line = _line_of_xml_error(text)
    return f"{printable(path)}{f', line {line}' if line else ''}: {cause}. {remedy}"


def _line_of_xml_error(text: bytes) -> int:
    """Oxigraph gives no place in XML, so feed it a line at a time and see where it stops."""
    lines = _LineByLine(text)
    with suppress(SyntaxError):
        deque(parse(lines, RdfFormat.RDF_XML, base_iri="file:///", lenient=True), maxlen=0)
    return text.count(b"\n", 0, max(lines.tell() - 1, 0)) + 1


class _LineByLine(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)


class _Graph:
    """The statements that matter, by property. An object is a Literal, or the node of a resource."""

    def __init__(self, languages: Collection[str]) -> None:
        self._languages = languages
        self._statements: dict[str, list[tuple[object, object]]] = defaultdict(list)
        self._foreign: set[object] = set()  # resources with a label in another language
        self.other_languages: set[str] = set()

    def add(self, quad: Quad) -> None:
        if (predicate := quad.predicate.value) not in UNDERSTOOD:
            return
        target = quad.object
        language = target.language if isinstance(target, Literal) else None
        tag = (language or "").partition("-")[0].lower()
        if tag and tag not in self._languages:
            self.other_languages.add(tag)
            self._foreign.add(quad.subject)
        else:
            self._statements[predicate].append((quad.subject, target))

    def vocabulary(self) -> Vocabulary:
        labels = self._labels()

        def links(properties: tuple[str, ...]) -> Iterator[tuple[str, str]]:
            for subject, target in self._pairs(*properties):
                if (one := labels.get(subject)) and isinstance(target, Literal):
                    yield one[0], target.value
                elif one and (other := labels.get(target)):
                    yield one[0], other[0]

        return Vocabulary(
            groups=[*labels.values(), *map(list, links(SAME))],
            broader=[*links(BROADER), *((narrow, broad) for broad, narrow in links(NARROWER))],
            related=list(links(RELATED)),
        )

    def _pairs(self, *properties: str) -> Iterator[tuple[object, object]]:
        for predicate in properties:
            yield from self._statements[predicate]

    def _labels(self) -> dict[object, list[str]]:
        """By resource that is not deprecated. A class with no label at all is named by its address."""
        forms = dict(self._pairs(LITERAL_FORM))
        labels: dict[object, list[str]] = {}
        for subject, target in self._pairs(*PREFERRED, *ALTERNATIVE):
            if isinstance(literal := forms.get(target, target), Literal):
                is_identifier = literal.value == _local_name(subject)
                label = _WORD_BREAK.sub(" ", literal.value) if is_identifier else literal.value
                labels.setdefault(subject, []).append(label)
        for pair in self._pairs(RDFS + "subClassOf"):
            for node in pair:
                if node not in labels and node not in self._foreign and (name := _local_name(node)):
                    labels[node] = [_WORD_BREAK.sub(" ", name)]
        for subject, flag in self._pairs(DEPRECATED):
            if isinstance(flag, Literal) and flag.value == "true":
                labels.pop(subject, None)
        return labels


def _local_name(node: object) -> str:
    """The end of a resource's address, if that is made of letters. OWL's own `Thing` has none."""
    is_named = isinstance(node, NamedNode) and not node.value.startswith((OWL, RDFS))
    return found[0] if is_named and (found := _LOCAL_NAME.search(str(node)[1:-1])) else ""
