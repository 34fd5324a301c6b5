"""Keeps the topic space up to date: new documents are placed in it, and after much change it is refitted."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.core.threads import one_blas_thread
from semplex.indexer.job import Job
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.topics.naming import name_groups
from semplex.indexer.topics.openings import by_segment
from semplex.indexer.topics.placing import draw_documents, fit_latent, place
from semplex.indexer.topics.remains import without_remains
from semplex.knowledge.topics.grouping import find_centroids, forebears, nearest, overlaps
from semplex.knowledge.topics.kmeans import unit
from semplex.knowledge.topics.space import Names, TopicSpace

REFITTING_DRIFT = 0.2  # the space is fitted afresh once this share of the documents has changed
AT_HOME = 0.3  # the cosine with its topic's centroid, from which a document speaks for that topic
SAME_ID, SAME_NAME = 0.34, 0.7  # Jaccard's index of a new topic with an old one, from which it keeps these


def has_topics(manifest: Manifest) -> bool:
    return bool(manifest.topics) and all(files.placement for files in manifest.segments)


def are_topics_stale(job: Job) -> bool:
    return not has_topics(job.manifest) or _has_drifted(job.snapshot)


def without_topics(manifest: Manifest) -> Manifest:
    segments = tuple(replace(files, placement=None) for files in manifest.segments)
    return replace(manifest, segments=segments, topics=None, topic_drift=0)


def with_changes(job: Job) -> Manifest:
    """The draft, with its changes counted and with nothing of deleted text in its topic space."""
    draft = job.draft
    if not draft.topics:
        return draft
    if job.difference.gone.any():
        after = Snapshot(job.writer.folder, draft, job.snapshot)
        assert after.topics
        if (space := without_remains(after.topics, after)) is not after.topics:
            draft = replace(draft, topics=job.writer.write(space))
    return replace(draft, topic_drift=draft.topic_drift + sum(job.difference.counts))


def update_topics(job: Job) -> None:
    snapshot, manifest, space = job.snapshot, job.manifest, job.snapshot.topics
    if space is None or _has_drifted(snapshot):
        job.progress("Finding topics", 0, None)
        space = fit_topics(snapshot)
        manifest = replace(without_topics(manifest), topics=job.writer.write(space))
    segments = list(manifest.segments)
    for at, files in enumerate(segments):
        if not files.placement:
            job.progress("Placing documents in topics", at, len(segments))
            segments[at] = replace(files, placement=job.writer.write(place(snapshot.segments[at], space)))
    job.commit(replace(manifest, segments=tuple(segments)))


@one_blas_thread()
def fit_topics(snapshot: Snapshot) -> TopicSpace:
    """From a sample. A topic takes over the id, and if it is much the same the name, of an earlier one."""
    documents, old = draw_documents(snapshot), snapshot.topics
    terms, latent, points, has_terms = fit_latent(snapshot, documents)
    earlier = _earlier_topics(snapshot, old, documents) if old else None
    centroids = find_centroids(points, earlier=earlier)
    sizes = np.bincount(nearest(points, centroids)[has_terms], minlength=len(centroids))
    centroids = centroids[np.argsort(-sizes, kind="stable")]
    groups = np.full(len(snapshot.live), ABSENT)
    groups[documents[has_terms]] = nearest(points[has_terms], centroids)
    names, count = name_groups(snapshot, groups, len(centroids)), len(centroids)
    space = TopicSpace(
        terms, latent, centroids, np.arange(1, count + 1), names, count + 1, snapshot.document_count
    )
    if old is None or earlier is None:
        return space
    return _inheriting(space, old, overlaps(groups[documents], earlier, (count, len(old.ids))))


def _has_drifted(snapshot: Snapshot) -> bool:
    space = snapshot.topics
    return space is not None and snapshot.manifest.topic_drift > REFITTING_DRIFT * space.documents


def _earlier_topics(snapshot: Snapshot, old: TopicSpace, documents: Array) -> Array:
    """ABSENT for those that lay in their topic only for want of a better one, as a new subject's do."""
    pieces = []
    for segment, rows, _ in by_segment(snapshot, documents):
        placement, rows = (
            (segment.placement, rows)
            if segment.placement
            else (place(segment, old, rows), np.arange(len(rows)))
        )
        topics = placement.topics[rows]
        cosines = (unit(placement.points(rows)) * old.centroids[topics]).sum(axis=1)
        pieces.append(np.where(cosines >= AT_HOME, topics, ABSENT))
    return np.concatenate(pieces)


def _inheriting(space: TopicSpace, old: TopicSpace, likeness: Array) -> TopicSpace:
    ids, next_id, names, sizes = [], old.next_id, [], []
    for topic, forebear in enumerate(forebears(likeness, SAME_ID).tolist()):
        ids.append(next_id if forebear == ABSENT else old.ids[forebear])
        next_id += forebear == ABSENT
        is_same = forebear != ABSENT and likeness[topic, forebear] >= SAME_NAME
        label = old.names.of(forebear)[: old.names.label_sizes[forebear]] if is_same else []
        own = space.names.of(topic)
        if not set(label[:1]) & set(own):  # what led the label no longer tells
            label = own[: space.names.label_sizes[topic]]
        names.append(list(dict.fromkeys([*label, *own])))
        sizes.append(len(label))
    named = Names(Coded.of(names), np.array(sizes, np.int8))
    return dataclasses.replace(space, ids=np.array(ids), names=named, next_id=next_id)
