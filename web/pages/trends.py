"""The trends page, and what the search page needs to draw a timeline."""

from flask import Blueprint, render_template, request, url_for

from semplex.search import Engine
from semplex.search.operators.tokens import QUOTE
from semplex.search.trends.dating import UNITS, has_dates
from semplex.web.api.trends import requested_trends
from semplex.web.pages.timeline import draw_timeline, share_text

MOST_LISTS = 120  # of the latest periods


def trends_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("trends", __name__)
    routes.add_app_template_global(draw_timeline)
    routes.add_app_template_global(trends_url)
    routes.add_app_template_filter(as_phrase)
    routes.add_app_template_filter(share_text)

    @routes.app_template_global()
    def collection_has_dates() -> bool:
        return has_dates(engine.snapshot)

    @routes.get("/trends")
    def page() -> str:
        report = requested_trends(engine)
        listed = [period for period in reversed(report["periods"]) if period["trending"]]
        return render_template(
            "trends.html",
            report=report,
            units=UNITS,
            listed=listed[:MOST_LISTS],
            has_earlier=len(listed) > MOST_LISTS,
        )

    return routes


def trends_url(query: str) -> str:
    """With the periods that the present request chose."""
    by, until = request.args.get("by") or None, request.args.get("until") or None
    return url_for("trends.page", q=query or None, by=by, until=until)


def as_phrase(concept: str) -> str:
    """The query for the documents that mention it."""
    return f'"{QUOTE.sub(" ", concept)}"'
