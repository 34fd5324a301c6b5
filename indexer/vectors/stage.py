"""Brings the vectors of an index up to date, in steps that survive an interruption."""

import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.job import Job
from semplex.indexer.progress import Progress
from semplex.indexer.segments.segment import Vectors
from semplex.indexer.storage.manifest import Manifest, Model, Settings
from semplex.indexer.vectors.embedding import Embed, Embedding
from semplex.indexer.vectors.hub import DEFAULT_MODEL, obtain_model
from semplex.indexer.vectors.model import identify_model, load_model, locate_model
from semplex.indexer.vectors.spares import load_spares, set_aside

EMBEDDING = "Embedding passages"


class _PausedError(Exception):
    """The update succeeds, and leaves the rest of the embedding to the next one."""


def has_model(settings: Settings) -> bool:
    """The default model knows only English."""
    return bool(settings.model) or settings.language == "english"


def choose_model(
    vectors: bool | None, model: str | os.PathLike[str] | None, progress: Progress
) -> tuple[bool | None, str | None]:
    """The two settings to remember. Naming a model turns vectors on, once it has been seen to work."""
    if model is None:
        return vectors, None
    name, path = os.fspath(model), Path(model).expanduser()
    name = str(path.resolve()) if path.exists() or name.startswith((".", "~")) else name
    if vectors is not False:
        load_model(obtain_model(name, progress, insist=True))
    return vectors is not False, name


def without_vectors(manifest: Manifest) -> Manifest:
    segments = tuple(replace(files, vectors=None) for files in manifest.segments)
    return replace(manifest, segments=segments, spare_vectors=(), model=None)


def are_vectors_stale(job: Job) -> bool:
    return not (job.manifest.has_vectors and has_model(job.manifest.settings) and _known_model(job.manifest))


def update_vectors(job: Job) -> None:
    """Embed the segments that lack vectors, or note why it has to go without."""
    manifest, settings = job.manifest, job.manifest.settings
    if not has_model(settings):
        job.commit(set_aside(manifest))
        job.notes.append(
            f"No vectors: the default model is for English. Name one for {settings.language} with --model."
        )
        return
    try:
        folder = _known_model(manifest) or obtain_model(settings.model or DEFAULT_MODEL, job.progress)
        model = load_model(folder)
    except SemplexError as error:
        job.notes.append(
            f"No vectors yet. {error} The next `semplex index` tries again, unless given --no-vectors."
        )
        return
    chosen = Model(str(folder), identify_model(folder), settings.model)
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
    return locate_model(known) if known and known.name == manifest.settings.model else None


def _embed_segments(job: Job, dimensions: int, embed: Embed) -> None:
    writer, segments = job.writer, job.snapshot.segments
    spares = load_spares(job) + [segment.vectors for segment in segments if segment.vectors]
    places = [place for place, segment in enumerate(segments) if not segment.vectors]
    embeddings = [Embedding(segments[place], dimensions, spares) for place in places]
    done, total = 0, sum(len(embedding.missing) for embedding in embeddings)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        job.progress(EMBEDDING, done, total)
        if 0 < done < total and job.supervisor.wants_pause():
            raise _PausedError

    def checkpoint(vectors: Vectors) -> None:
        job.commit(replace(job.manifest, spare_vectors=(*job.manifest.spare_vectors, writer.write(vectors))))

    if total:
        advance(0)
    for place in places:
        file = writer.write(embeddings.pop(0).run(embed, advance, checkpoint))
        files = list(job.manifest.segments)
        files[place] = replace(files[place], vectors=file)
        spare_vectors = job.manifest.spare_vectors if embeddings else ()
        job.commit(replace(job.manifest, segments=tuple(files), spare_vectors=spare_vectors))
