"""What the tools answer with. Each answer cites id and place, and is small enough for any context."""

from typing import Any

from semplex.corpora.document import FieldValue, field_text
from semplex.search import Engine, Excerpt, Hit, Results
from semplex.search.highlight.excerpt import PlacedPassage
from semplex.search.highlight.snippet import ELLIPSIS
from semplex.search.operators.facets import FacetValue

type Answer = dict[str, Any]

BUDGET = 12_000  # characters of text in one answer, beyond its first item
LONGEST_PASSAGE = 1500
LONGEST_VALUE, MOST_FIELDS = 200, 12
VALUES_SHOWN = 6  # of a facet
PASSAGES_READ = 100


def describe_results(results: Results, offset: int, facets: bool) -> Answer:
    hits, size = list[Answer](), 0
    for place, hit in enumerate(results.hits):
        described = _describe_hit(hit, is_weak=place >= results.matches_shown)
        if (size := size + len(str(described))) > BUDGET and hits:
            break
        hits.append(described)
    return filled(
        matches=results.matches,
        weak_hits=results.total - results.matches or None,
        answered=results.answered,
        notices=results.notices,
        hits=hits,
        next_offset=offset + len(hits) if offset + len(hits) < results.total else None,
        filters=describe_filters(results.facets) if facets else None,
    ) | {"hits": hits}


def describe_filters(facets: dict[str, list[FacetValue]]) -> dict[str, int]:
    """Ready to be added to a query, with the matches that each would leave."""
    return {one.filter: one.count for values in facets.values() for one in values[:VALUES_SHOWN]}


def describe_text(engine: Engine, id: str, first: int) -> Answer:
    document, passages, size = engine.read(id, first, PASSAGES_READ), list[Answer](), 0
    for passage in document["passages"]:
        described = _describe_passage(passage, cut(passage["text"], BUDGET))
        if (size := size + len(str(described))) > BUDGET and passages:
            break
        passages.append(described)
    following = first + len(passages)
    return filled(
        id=document["id"],
        title=cut(document["title"]),
        fields=None if first else _describe_fields(document["fields"], 4 * MOST_FIELDS),
        passage_count=document["passage_count"],
        passages=passages,
        next_passage=following if following < document["passage_count"] else None,
    )


def filled(**values: Any) -> Answer:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def cut(text: str, most: int = LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[:most] + ELLIPSIS


def _describe_hit(hit: Hit, is_weak: bool) -> Answer:
    return filled(
        id=hit.id,
        title=cut(hit.title),
        weak=is_weak or None,
        missing=hit.missing,
        fields=_describe_fields(hit.fields, MOST_FIELDS),
        passages=[_describe_passage(one.to_json(), _around_snippet(one)) for one in hit.passages if one.text],
    )


def _around_snippet(excerpt: Excerpt) -> str:
    text = excerpt.text
    start = max(min(excerpt.snippet.start, len(text) - LONGEST_PASSAGE), 0)
    return ELLIPSIS * bool(start) + cut(text[start:], LONGEST_PASSAGE)


def _describe_passage(passage: PlacedPassage, text: str) -> Answer:
    place = filled(heading=cut(passage["heading"]), page=passage["page"], line=passage["line"])
    return {"number": passage["number"], **place, "text": text}


def _describe_fields(fields: dict[str, FieldValue], most: int) -> dict[str, str]:
    return {cut(name): cut(field_text(value)) for name, value in list(fields.items())[:most]}
