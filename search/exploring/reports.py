"""What exploring answers with. Each is a plain dictionary, with the same keys in Python and in JSON."""

from typing import TypedDict


class DocumentName(TypedDict):
    id: str
    title: str


class Sentence(DocumentName):
    passage: int
    text: str
    marks: list[list[int]]


class Relation(TypedDict):
    relation: str
    cost: float


class Neighbour(Relation):
    concept: str
    stratum: str


class NeighbourEdge(Relation):
    ends: list[int]  # places among the neighbours


class ScoredAttribute(TypedDict):
    concept: str
    score: float
    userank: float
    relevance: float


class Branch(TypedDict):
    concept: str
    headword: str
    children: list[Branch]


class Simplex(TypedDict):
    keywords: list[str]
    documents: int
    phrase: str
    sentence: Sentence


class ShownSimplex(Simplex):
    examples: list[DocumentName]


class IntersectingSimplex(ShownSimplex):
    simplex: int  # the place of the one that it meets
    shared: list[str]


class ConceptSimplexes(TypedDict):
    simplex_count: int
    simplexes: list[ShownSimplex]
    intersecting: list[IntersectingSimplex]


class ConceptReport(ConceptSimplexes):
    concept: str
    stratum: str
    attributes: list[ScoredAttribute]
    tree: list[Branch]
    neighbours: list[Neighbour]
    neighbour_edges: list[NeighbourEdge]
    document_count: int
    documents: list[DocumentName]


class Step(Relation):
    sentence: Sentence | None


ConceptPath = TypedDict("ConceptPath", {"from": str, "to": str, "path": list[str], "edges": list[Step]})


class LeadingConcept(TypedDict):
    concept: str
    stratum: str
    coherence: float
    neighbours: list[str]


class Overview(TypedDict):
    concepts: list[LeadingConcept]


class EndorsedDocument(DocumentName):
    erank: float


class GraphShape(TypedDict):
    documents: int
    components: int
    largest_component: int
    kendall_tau: float | None


class LinksReport(GraphShape):
    links: int
    endorsed: int
    top: list[EndorsedDocument]


class Link(DocumentName):
    endorsement: float


class LinkList(TypedDict):
    total: int
    endorsed: int
    top: list[Link]


class DocumentLinks(TypedDict):
    erank: float | None
    links_out: LinkList | None
    links_in: LinkList | None


class MentionedConcept(TypedDict):
    concept: str
    stratum: str
    mentions: int
    score: float


class RelatedDocument(DocumentName):
    score: float
    simplexes: list[list[str]]
    cocitations: int
    reason: str


class TextReport(TypedDict):
    title: str
    concepts: list[MentionedConcept]
    simplex_count: int
    simplexes: list[Simplex]
    related: list[RelatedDocument]


class DocumentReport(TextReport, DocumentLinks):
    id: str


class Tie(DocumentName):
    """What joins a related document to one of the given ones."""

    score: float
    cites: bool
    cited_by: bool
    cocitations: int
    shared_links: int
    concepts: list[str]
    similar: bool
    reason: str


class RelatedToSet(DocumentName):
    score: float
    to: list[Tie]
    reason: str


class RelatedReport(TypedDict):
    documents: list[DocumentName]
    related: list[RelatedToSet]
