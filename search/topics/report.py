"""The JSON of `semplex topics`."""

from copy import deepcopy
from itertools import islice
from typing import NotRequired, TypedDict
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.limits import check_count
from semplex.core.strings import ABSENT
from semplex.core.wording import counted
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import words
from semplex.indexer.topics.simplexes import telling_simplexes
from semplex.knowledge.topics.grouping import side_by_side
from semplex.knowledge.topics.kmeans import unit
from semplex.search.exploring.links import name_document
from semplex.search.exploring.mentions import spread
from semplex.search.exploring.reports import DocumentName
from semplex.search.finding import Found
from semplex.search.operators.topics import topic_filter
from semplex.search.topics.grouping import Grouping, fresh_grouping, stored_grouping
from semplex.search.topics.points import points_of
from semplex.search.topics.simplexes import phrased_simplexes

LARGEST_K = 200
EXAMPLES, EXAMPLES_COMPARED = 5, 5000
SIMPLEXES_SHOWN, SIMPLEXES_READ = 4, 300


class Topic(TypedDict):
    id: int
    label: str
    concepts: list[str]
    simplexes: list[str]
    documents: int
    examples: list[DocumentName]  # the most typical
    filter: str | None  # selects its documents in a search. Only the index's own topics have one


class TopicsReport(TypedDict):
    topics: list[Topic]  # the largest first
    order: list[int]  # their ids, with alike topics side by side
    unplaced: int  # documents that share no word with the others
    notices: list[str]
    assignments: NotRequired[dict[str, int]]


_stored: WeakKeyDictionary[Snapshot, dict[bool, list[Topic]]] = WeakKeyDictionary()


def describe_topics(
    snapshot: Snapshot, found: Found | None, k: int | None, assignments: bool, simplexes: bool
) -> TopicsReport:
    """Without a query and `k`, they are the index's own."""
    if k is not None and check_count(k) > LARGEST_K:
        raise SemplexError(f"k must be at most {LARGEST_K}.")
    marks = found.matching if found else snapshot.live
    report: TopicsReport = {"topics": [], "order": [], "unplaced": 0, "notices": []}
    if assignments:
        report["assignments"] = {}
    if not marks.any():
        return report | {"notices": ["No document matches." if found else "The index has no documents."]}
    if not (snapshot.topics or snapshot.knowledge):
        raise SemplexError("Topics need the knowledge stage. Run `semplex index --knowledge`.")
    if found or k:
        text = (found.query.corrected or found.query.reading.text) if found else ""
        grouping = fresh_grouping(
            snapshot, marks, k, {snapshot.analyser.terms(one)[0] for one in words(text)}
        )
        topics = _describe(snapshot, grouping, simplexes)
    else:
        grouping, known = stored_grouping(snapshot), _stored.setdefault(snapshot, {})
        if simplexes not in known:
            known[simplexes] = _describe(snapshot, grouping, simplexes)
        topics = deepcopy(known[simplexes])
    placed = np.flatnonzero(grouping.groups != ABSENT)
    used = np.unique(grouping.groups[placed])
    report["topics"], report["unplaced"] = topics, int(np.count_nonzero(marks)) - len(placed)
    report["order"] = grouping.ids[used[side_by_side(grouping.centroids[used])]].tolist()
    report["notices"] = _notices(report, found, k)
    if assignments:
        ids = grouping.ids[grouping.groups[placed]].tolist()
        report["assignments"] = dict(zip(snapshot.identify_all(placed), ids, strict=True))
    return report


def _describe(snapshot: Snapshot, grouping: Grouping, with_simplexes: bool) -> list[Topic]:
    count, topics = len(grouping.ids), list[Topic]()
    telling = [np.empty(0, np.int64)] * count
    if with_simplexes and snapshot.knowledge:
        telling = telling_simplexes(snapshot, grouping.groups, count, SIMPLEXES_READ)
    for topic, id in enumerate(grouping.ids.tolist()):
        if len(documents := np.flatnonzero(grouping.groups == topic)):
            examples = [
                name_document(snapshot, one) for one in _typical(snapshot, grouping, topic, documents)
            ]
            phrases = phrased_simplexes(snapshot, documents, telling[topic])
            sole_title = examples[0]["title"] if len(documents) == 1 and not grouping.is_stored else ""
            topics.append({
                "id": id,
                "label": grouping.names.label(topic) or sole_title or f"Topic {id}",
                "concepts": grouping.names.of(topic),
                "simplexes": list(islice(phrases, SIMPLEXES_SHOWN)),
                "documents": len(documents),
                "examples": examples,
                "filter": topic_filter(snapshot, topic) if grouping.is_stored else None,
            })  # fmt: skip
    return sorted(topics, key=lambda one: -one["documents"])


def _typical(snapshot: Snapshot, grouping: Grouping, topic: int, documents: Array) -> list[int]:
    compared = spread(documents, EXAMPLES_COMPARED)
    cosines = unit(points_of(snapshot, compared) - grouping.centre) @ grouping.centroids[topic]
    return [int(one) for one in compared[np.argsort(-cosines, kind="stable")[:EXAMPLES]]]


def _notices(report: TopicsReport, found: Found | None, k: int | None) -> list[str]:
    notices = [*found.query.reading.notices] if found else []
    if found and found.query.corrected:
        notices.insert(0, f"Showing the topics of “{found.query.corrected:.200}”.")
    if not (count := len(report["topics"])):
        return [*notices, "There are no topics: that takes at least two documents with words in common."]
    if k and count < k:
        notices.append(f"The documents are too few or too alike for more than {counted(count, 'topic')}.")
    if report["unplaced"]:
        notices.append(
            f"In no topic, for lack of words in common: {counted(report['unplaced'], 'document')}."
        )
    return notices
