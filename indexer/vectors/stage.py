"""Brings the vectors of an index up to date, in steps that survive an interruption."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from semplex.corpora.errors import SemplexError
from semplex.indexer.manifest import DamagedIndexError, Manifest, Model, StoredFile
from semplex.indexer.progress import Progress
from semplex.indexer.segment import Vectors
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.store import Writer, load, verify
from semplex.indexer.vectors.embedding import Embedding
from semplex.indexer.vectors.hub import DEFAULT_MODEL, obtain_model
from semplex.indexer.vectors.model import identify_model, is_unchanged, load_model

EMBEDDING = "Embedding passages"


def check_model(name: str, progress: Progress) -> str:
    """The name to remember for a model of the user's choice, once it has been seen to work."""
    path = Path(name).expanduser()
    name = str(path.resolve()) if path.exists() or name.startswith((".", "~")) else name
    load_model(obtain_model(name, progress))
    return name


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
    writer: Writer, snapshot: Snapshot, commit: Callable[[Manifest], Snapshot], progress: Progress
) -> list[str]:
    """Embed the segments that lack vectors. Returns notes for the user, if it has to go without."""
    settings = snapshot.manifest.settings
    if not settings.model and settings.language != "english":
        return [
            f"No vectors: the default model is for English. Name one for {settings.language} with --model."
        ]
    if "vectors" in snapshot.stages and is_unchanged(snapshot.manifest.model):
        return []
    try:
        folder = obtain_model(settings.model or DEFAULT_MODEL, progress)
        model = load_model(folder)
    except SemplexError as error:
        return [f"No vectors yet. {error} Run `semplex index` again to add them."]
    chosen = Model(str(folder), identify_model(folder))
    if not snapshot.manifest.model or snapshot.manifest.model.identity != chosen.identity:
        snapshot = commit(replace(without_vectors(snapshot.manifest), model=chosen))
    manifest = replace(snapshot.manifest, model=chosen)
    spare_files = intact_vectors(writer.folder, replace(manifest, segments=()))
    spares = [load(writer.folder, file, Vectors) for file in spare_files]
    spares += [segment.vectors for segment in snapshot.segments if segment.vectors]
    places = [place for place, segment in enumerate(snapshot.segments) if not segment.vectors]
    embeddings = [Embedding(snapshot.segments[place], model, spares) for place in places]
    done, total = 0, sum(len(embedding.missing) for embedding in embeddings)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(EMBEDDING, done, total)

    def checkpoint(vectors: Vectors) -> None:
        nonlocal manifest
        manifest = commit(
            replace(manifest, spare_vectors=(*manifest.spare_vectors, writer.write(vectors)))
        ).manifest

    for place in places:
        file = writer.write(embeddings.pop(0).run(advance, checkpoint))
        segments = list(manifest.segments)
        segments[place] = replace(segments[place], vectors=file)
        spare_vectors = manifest.spare_vectors if embeddings else ()
        manifest = commit(replace(manifest, segments=tuple(segments), spare_vectors=spare_vectors)).manifest
    commit(manifest)  # the model may only have moved
    return []
