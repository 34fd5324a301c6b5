"""The page of the documents that are related to a set. The set lives in the URL."""

from flask import Blueprint, render_template, request, url_for

from semplex.core.strings import ABSENT
from semplex.search import Engine
from semplex.search.exploring.related.report import MOST_GIVEN
from semplex.search.operators.citations import CITED_BY, CITES, link_filter, linked_to
from semplex.web.parameters import Question, given_ids

RELATED_SHOWN = 20
FOUND_SHOWN = 5


def related_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("related", __name__)
    routes.add_app_template_global(related_url)

    @routes.get("/related")
    def page() -> str:
        """A document that has been deleted is left out with a notice, so that a bookmark still opens."""
        pinned, sought = engine.pinned(), request.args.get("find", "").strip()
        numbers = {id: pinned.snapshot.find_one(id) for id in given_ids()}
        known = [id for id, number in numbers.items() if number != ABSENT]
        report = pinned.related(known, RELATED_SHOWN) if known else {"documents": [], "related": []}
        ids = [one["id"] for one in report["documents"]]
        return render_template(
            "related.html",
            report=report,
            ids=ids,
            gone=[id for id, number in numbers.items() if number == ABSENT],
            is_full=len(ids) >= MOST_GIVEN,
            sought=sought,
            found=_find(pinned, sought, ids) if sought else [],
        )

    @routes.app_template_global()
    def link_searches(id: str) -> list[tuple[str, int, Question]]:
        """For each way that a document has links: the filter's name, how many it lists, and its search."""
        snapshot = engine.snapshot
        is_stored = snapshot.links and len(snapshot.links.navigation)  # no page waits for a graph to be built
        if not is_stored or (document := snapshot.find_one(id)) == ABSENT:
            return []
        return [
            (relation, count, Question("", filters=(link_filter(snapshot, relation, id),)))
            for relation in (CITES, CITED_BY)
            if (count := len(linked_to(snapshot, relation, document)))
        ]

    return routes


def related_url(ids: list[str]) -> str:
    return url_for("related.page", id=ids)


def _find(engine: Engine, sought: str, ids: list[str]) -> list[dict[str, str]]:
    """Documents to add: the one with this id, and then the hits."""
    titles = {document.id: document.title} if (document := engine.document(sought)) else {}
    titles |= {hit.id: hit.title for hit in engine.search(sought, FOUND_SHOWN + len(ids)).hits}
    return [{"id": id, "title": title} for id, title in titles.items() if id not in ids][:FOUND_SHOWN]
