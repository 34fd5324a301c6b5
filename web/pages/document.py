"""The view of one document, from its stored text."""

import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request
from markupsafe import Markup

from semplex.core.errors import SemplexError
from semplex.core.strings import ABSENT
from semplex.corpora.document import Passage
from semplex.corpora.formats.table import LISTINGS
from semplex.indexer.segments.content import Content
from semplex.search import Engine
from semplex.search.highlight.stops import Stops
from semplex.web.pages.addresses import find_passage, part_url, results_url
from semplex.web.pages.fragments import place_fragment, text_directive
from semplex.web.pages.listings import is_code
from semplex.web.pages.original import Original
from semplex.web.pages.paging import Paging
from semplex.web.pages.presentation import marker
from semplex.web.pages.sections import ShownPassage, show_listing, show_prose
from semplex.web.parameters import DEFAULT_SORT, Question, whole_number

PASSAGES_PER_PAGE = 200  # about 30,000 words
MOST_FIELDS = 500
LONGEST_VALUE = 10_000  # characters that are shown of a title or a field


@dataclass(frozen=True)
class Section:
    """A passage with its marks."""

    passage: ShownPassage
    heading: Markup
    blocks: list[tuple[Markup, bool]]
    is_stop: bool  # for the arrows
    fragment: str  # where it is in the original file


@dataclass(frozen=True)
class Route:
    """How the arrows go on beyond the part that is shown."""

    total: int  # stops in the whole document
    earlier: int  # those before this part
    previous: str  # the URL of the nearest stop in each direction, going round; empty if it is in this part
    next: str


def document_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("document", __name__)
    routes.add_app_template_test(is_code, "code")

    @routes.get("/document")
    def page() -> str:
        # The id is a parameter because browsers and servers rewrite `..` and `//` in a path.
        if "id" not in request.args:
            raise SemplexError("id is missing. Open a document from the search results.")
        return _page(engine.pinned(), request.args["id"], Question.from_request())

    return routes


def _page(engine: Engine, id: str, question: Question) -> str:
    snapshot = engine.snapshot
    if (found := snapshot.find_one(id)) == ABSENT:
        abort(404, "The index has no document with this id. It may have been moved or deleted.")
    segment, row = snapshot.locate(found)
    content = segment.content
    document, count = content.document(row, slice(0)), content.passage_count(row)
    results = question.unread().but(sort=DEFAULT_SORT).ask(engine, 1)
    stops, marked = results.stops(id), marker(results, snapshot.analyser)
    opened, is_stale = _opened(content, row, stops)
    halts = {*stops.passages} if opened is None else {*stops.passages, opened}
    paging, original = _paging(opened or 0, count), Original.find(snapshot, id)
    show = show_listing if document.fields.get("type") in LISTINGS else show_prose
    sections = [
        _section(show(content, row, n), content.passage(row, n), n in halts, stops, marked, original)
        for n in range(count)[paging.offset :][: paging.size]
    ]
    here = next((one for one in sections if one.passage.number == opened), None)
    return render_template(
        "document.html",
        question=question,
        document=document,
        shown=sections,
        opened=opened,
        is_stale=is_stale,
        route=_route(sorted(halts), paging),
        most_fields=MOST_FIELDS,
        longest_value=LONGEST_VALUE,
        paging=paging,
        part_url=part_url,
        results_url=results_url(),
        marked=marked,
        original=original,
        fragment=here.fragment if here else sections[0].fragment if paging.offset else "",
    )


def _opened(content: Content, row: int, stops: Stops) -> tuple[int | None, bool]:
    """The passage that was asked for, if any, and whether it is gone and the best match stands in for it."""
    if not request.args.get("passage"):
        return None, False
    asked = whole_number("passage", default=0, least=0, most=sys.maxsize)
    number = find_passage(content, row, asked, request.args.get("check", ""))
    return (stops.best, True) if number is None else (number, False)


def _paging(opened: int, count: int) -> Paging:
    """The part that was asked for, or the last if the document has shrunk; by default the opened one."""
    part = whole_number("part", default=opened // PASSAGES_PER_PAGE + 1, least=1, most=sys.maxsize)
    return Paging(min(part, Paging(1, PASSAGES_PER_PAGE, count).last), PASSAGES_PER_PAGE, count)


def _route(halts: list[int], paging: Paging) -> Route:
    first, end = bisect_left(halts, paging.offset), bisect_left(halts, paging.offset + paging.size)
    if end - first == len(halts):
        return Route(len(halts), 0, "", "")

    def url(number: int) -> str:
        part = number // paging.size + 1
        return "" if part == paging.number else f"{part_url(part)}#passage-{number}"

    return Route(len(halts), first, url(halts[first - 1]), url(halts[end % len(halts)]))


def _section(
    shown: ShownPassage,
    stored: Passage,
    is_stop: bool,
    stops: Stops,
    marked: Callable[..., Markup],
    original: Original | None,
) -> Section:
    """A stop's goal is its weightiest match, the first of equals, and one in the heading last."""
    texts = [*(text for text, _ in shown.blocks), shown.heading]
    matches = [stops.matches(text) if is_stop else [] for text in texts]
    goals: list[int | None] = [None] * len(texts)
    fragment = place_fragment(stored) if original and not original.is_download else ""
    if ranked := [(-weight, place, span) for place, own in enumerate(matches) for weight, span in own]:
        _, place, span = min(ranked)
        goals[place] = span[0]
        if original and original.is_text:
            fragment += text_directive(texts[place], span, stops.passages[:1] == [shown.number])
    spans = ([span for _, span in own] for own in matches)
    *blocks, heading = map(marked, texts, spans, goals, strict=True)
    kinds = (is_listing for _, is_listing in shown.blocks)
    return Section(shown, heading, list(zip(blocks, kinds, strict=True)), is_stop, fragment)
