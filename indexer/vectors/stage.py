"""Brings the vectors of an index up to date, in steps that survive an interruption."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.job import Job
from semplex.indexer.segments.segment import Vectors
from semplex.indexer.storage.manifest import Manifest, Model
from semplex.indexer.vectors.choice import wanted_model
from semplex.indexer.vectors.embedding import Embed, Embedding
from semplex.indexer.vectors.hub import obtain_model
from semplex.indexer.vectors.model import identify_model, load_model, locate_model, origin_of
from semplex.indexer.vectors.spares import load_spares

EMBEDDING = "Embedding passages"


class _PausedError(Exception):
    """The update succeeds, and leaves the rest of the embedding to the next one."""


def without_vectors(manifest: Manifest) -> Manifest:
    segments = tuple(replace(files, vectors=None, keys=None) for files in manifest.segments)
    return replace(manifest, segments=segments, spare_vectors=(), model=None)


def are_vectors_stale(job: Job) -> bool:
    return not (job.manifest.has_vectors and _known_model(job.manifest))


def update_vectors(job: Job) -> None:
    """Embed the segments that lack vectors, or note why it has to go without."""
    manifest, named, wanted = job.manifest, job.manifest.settings.model, wanted_model(job.manifest)
    try:
        folder = _known_model(manifest) or obtain_model(wanted, job.progress)
        model = load_model(folder)
    except SemplexError as error:
        job.notes.append(
            f"No vectors yet. {error} The next `semplex index` tries again, unless given --no-vectors."
        )
        return
    chosen = Model(str(folder), identify_model(folder), named, "" if named else wanted)
    if not manifest.model or manifest.model.identity != chosen.identity:
        manifest = without_vectors(manifest)
    job.commit(replace(manifest, model=chosen))
    try:
        _embed_segments(job, model.dimensions, partial(job.executor.embed, folder))
    except _PausedError:
        job.notes.append("The vectors are not finished yet. The next update goes on with them.")


def _known_model(manifest: Manifest) -> Path | None:
    """The folder of the model that made the vectors, if it is still the one that is asked for."""
    known = manifest.model
    is_wanted = known and known.name == manifest.settings.model and origin_of(known) == wanted_model(manifest)
    return locate_model(known) if known and is_wanted else None


def _embed_segments(job: Job, dimensions: int, embed: Embed) -> None:
    writer, segments = job.writer, job.snapshot.segments
    spares = load_spares(job) + [segment.vectors for segment in segments if segment.vectors]
    places = [place for place, segment in enumerate(segments) if not segment.vectors]
    embeddings = [Embedding(segments[place], dimensions, spares) for place in places]
    keys = [embedding.keys for embedding in embeddings]
    done, total = 0, sum(len(embedding.missing) for embedding in embeddings)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        job.progress(EMBEDDING, done, total)
        if 0 < done < total and job.supervisor.wants_pause():
            raise _PausedError

    def checkpoint(vectors: Vectors) -> None:
        """With the keys of the unfinished segments, by which searches use it at once."""
        files = list(job.manifest.segments)
        for place, own in zip(places, keys, strict=True):
            if not (files[place].vectors or files[place].keys):
                files[place] = replace(files[place], keys=writer.write(own))
        spare_vectors = (*job.manifest.spare_vectors, writer.write(vectors))
        job.commit(replace(job.manifest, segments=tuple(files), spare_vectors=spare_vectors))

    if total:
        advance(0)
    for place in places:
        file = writer.write(embeddings.pop(0).run(embed, advance, checkpoint))
        files = list(job.manifest.segments)
        files[place] = replace(files[place], vectors=file, keys=None)
        spare_vectors = job.manifest.spare_vectors if embeddings else ()
        job.commit(replace(job.manifest, segments=tuple(files), spare_vectors=spare_vectors))
