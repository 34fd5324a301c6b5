"""The page of topics, and the map that Explore opens on."""

from flask import Blueprint, render_template

from semplex.search import Engine
from semplex.search.exploring.links import name_document
from semplex.search.topics.report import LARGEST_K, TopicsReport
from semplex.web.api.topics import QUERY, TOPICS
from semplex.web.pages.topic_map import FRAMES, TopicMap, draw_map

MEMBERS_LISTED = 100  # of a topic that no filter selects


def topics_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("topics", __name__)

    @routes.get("/topics")
    def page() -> str:
        pinned, query, k = engine.pinned(), QUERY.text().strip(), TOPICS.count()
        report = pinned.topics(query, k, assignments=bool(query or k))
        members: dict[int, list[str]] = {}
        for id, topic in report.get("assignments", {}).items():
            members.setdefault(topic, []).append(id)
        snapshot = pinned.snapshot
        listed = {
            topic: [name_document(snapshot, one) for one in snapshot.find(ids[:MEMBERS_LISTED]).tolist()]
            for topic, ids in members.items()
        }
        return render_template(
            "topics.html", report=report, query=query, k=k, most_k=LARGEST_K, members=listed
        )

    @routes.app_template_global()
    def topic_maps(report: TopicsReport) -> list[TopicMap]:
        return [draw_map(report, frame) for frame in FRAMES] if report["topics"] else []

    return routes
