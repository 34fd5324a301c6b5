"""Brings the vectors of an index up to date, in steps that survive an interruption."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.executors.executor import Executor
from semplex.indexer.progress import Progress
from semplex.indexer.segments.segment import Vectors
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import DamagedIndexError, Manifest, Model, Settings, StoredFile
from semplex.indexer.storage.store import Writer, load, verify
from semplex.indexer.vectors.embedding import Embed, Embedding
from semplex.indexer.vectors.hub import DEFAULT_MODEL, obtain_model
from semplex.indexer.vectors.model import identify_model, load_model, locate_model

EMBEDDING = "Embedding passages"


class PostponedError(Exception):
    """Raised by a `Progress` during EMBEDDING: the update succeeds, and leaves the rest to the next one."""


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


def intact_vectors(folder: Path, manifest: Manifest) -> tuple[StoredFile, ...]:
    intact = []
    for file in filter(None, (*manifest.spare_vectors, *(files.vectors for files in manifest.segments))):
        with suppress(DamagedIndexError):
            verify(folder, file)
            intact.append(file)
    return tuple(intact)


def keep_spare_vectors(before: Manifest, after: Manifest) -> Manifest:
    """The vectors of segments that were merged or dropped stay until the vector stage has reused them."""
    if not after.settings.vectors or not after.segments or not after.model:
        return without_vectors(after)
    kept = {files.vectors for files in after.segments}
    spares = [files.vectors for files in before.segments if files.vectors and files.vectors not in kept]
    is_needed = any(not files.vectors for files in after.segments)
    return replace(after, spare_vectors=(*after.spare_vectors, *spares) if is_needed else ())


def without_vectors(manifest: Manifest) -> Manifest:
    segments = tuple(replace(files, vectors=None) for files in manifest.segments)
    return replace(manifest, segments=segments, spare_vectors=(), model=None)


def update_vectors(
    writer: Writer,
    snapshot: Snapshot,
    commit: Callable[[Manifest], Snapshot],
    executor: Executor,
    progress: Progress,
) -> list[str]:
    """Embed the segments that lack vectors. Returns notes for the user, if it has to go without."""
    settings, known = snapshot.manifest.settings, snapshot.manifest.model
    if not has_model(settings):
        return [
            f"No vectors: the default model is for English. Name one for {settings.language} with --model."
        ]
    folder = locate_model(known) if known and known.name == settings.model else None
    if folder and "vectors" in snapshot.stages:
        return []
    try:
        folder = folder or obtain_model(settings.model or DEFAULT_MODEL, progress)
        model = load_model(folder)
    except SemplexError as error:
        return [f"No vectors yet. {error} The next `semplex index` tries again, unless given --no-vectors."]
    chosen, manifest = Model(str(folder), identify_model(folder), settings.model), snapshot.manifest
    if not known or known.identity != chosen.identity:
        manifest = without_vectors(manifest)
    snapshot = commit(replace(manifest, model=chosen))
    try:
        _embed_segments(writer, snapshot, model.dimensions, partial(executor.embed, folder), commit, progress)
    except PostponedError:
        return ["The vectors are not finished yet. The next update goes on with them."]
    return []


def _embed_segments(
    writer: Writer,
    snapshot: Snapshot,
    dimensions: int,
    embed: Embed,
    commit: Callable[[Manifest], Snapshot],
    progress: Progress,
) -> None:
    manifest = snapshot.manifest
    spare_files = intact_vectors(writer.folder, replace(manifest, segments=()))
    spares = [load(writer.folder, file, Vectors) for file in spare_files]
    spares += [segment.vectors for segment in snapshot.segments if segment.vectors]
    places = [place for place, segment in enumerate(snapshot.segments) if not segment.vectors]
    embeddings = [Embedding(snapshot.segments[place], dimensions, spares) for place in places]
    done, total = 0, sum(len(embedding.missing) for embedding in embeddings)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(EMBEDDING, done, total)

    def checkpoint(vectors: Vectors) -> None:
        nonlocal manifest
        spare_vectors = (*manifest.spare_vectors, writer.write(vectors))
        manifest = commit(replace(manifest, spare_vectors=spare_vectors)).manifest

    if total:
        advance(0)
    for place in places:
        file = writer.write(embeddings.pop(0).run(embed, advance, checkpoint))
        segments = list(manifest.segments)
        segments[place] = replace(segments[place], vectors=file)
        spare_vectors = manifest.spare_vectors if embeddings else ()
        manifest = commit(replace(manifest, segments=tuple(segments), spare_vectors=spare_vectors)).manifest
