"""The one file that says what an index consists of. Replacing it is the commit."""

from pathlib import Path

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from semplex.core.errors import SemplexError
from semplex.corpora.records.columns import Columns
from semplex.indexer.text.analyser import RULES

FORMAT_VERSION = 2
MANIFEST = "manifest.json"


class DamagedIndexError(SemplexError):
    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(
            f"The index in {path.parent} is damaged: {path.name} {fault}. "
            "Run `semplex index --rebuild` to build it again from its sources."
        )
        self.fault = fault


class StoredFile(Struct, frozen=True):
    name: str
    size: int
    modified: int  # nanoseconds
    checksum: str  # XXH3, 64 bits


class SegmentFiles(Struct, frozen=True, omit_defaults=True):
    content: StoredFile
    postings: StoredFile
    tombstones: StoredFile | None = None
    matches: StoredFile | None = None  # against the manifest's knowledge base
    vectors: StoredFile | None = None  # from the manifest's model
    keys: StoredFile | None = None  # until it has them: by which its passages find theirs among the spares
    placement: StoredFile | None = None  # in the manifest's topic space


class Source(Struct, frozen=True):
    path: str  # absolute
    columns: Columns = Columns()
    home: bytes = b""  # while it is missing: where the index was when it was last there


class VocabularyFile(Struct, frozen=True):
    """As it was when it was last read."""

    path: str  # absolute
    size: int
    modified: int  # nanoseconds


class Settings(Struct, frozen=True):
    """The choices that an index remembers from one update to the next."""

    language: str = "english"
    recognised: bool = False  # the language comes from the text, and was not given
    multilingual: bool = False  # the language is not English, or a tenth of the text is not
    title_weight: int = 2
    knowledge: bool = True
    min_cocitations: int = 1
    vectors: bool = True
    model: str = ""  # a name on the hub or an absolute folder; empty for the default
    ocr: bool = True

    def __post_init__(self) -> None:
        if self.language != "english":
            msgspec.structs.force_setattr(self, "multilingual", True)


class Model(Struct, frozen=True):
    """The one model that all vectors of an index come from."""

    folder: str
    identity: str  # a checksum of its weights, tokenizer and conventions
    name: str = ""  # the setting that chose it
    default: str = ""  # if none did, its name on the hub. Format 1 had only one default, and omits it


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT_VERSION
    analyser: int = RULES  # when the segments were written
    generation: int = 0
    settings: Settings = Settings()
    sample_after: int | None = None  # text that may change before its languages are tallied again, if ever
    home: bytes = b""  # the index folder at the last scan, which tells when it has been moved or copied
    sources: tuple[Source, ...] = ()
    vocabularies: tuple[VocabularyFile, ...] = ()
    thesaurus: StoredFile | None = None  # what the vocabularies say
    catalogue: StoredFile | None = None
    segments: tuple[SegmentFiles, ...] = ()
    knowledge: StoredFile | None = None
    merged: StoredFile | None = None  # the knowledge base with the thesaurus and acronyms, if there are any
    drift: int = 0  # words added or deleted since the knowledge base was mined
    links: StoredFile | None = None
    topics: StoredFile | None = None
    topic_drift: int = 0  # documents added, changed or deleted since the topic space was fitted
    model: Model | None = None
    spare_vectors: tuple[StoredFile, ...] = ()  # of segments that are unfinished, or were merged or dropped
    scans: StoredFile | None = None  # the files that have scans
    transcripts: tuple[StoredFile, ...] = ()  # the text of those scans
    waiting_scans: int = 0  # files that OCR has not finished
    has_unfiled: bool = False  # whether documents were ever added without a file
    renamed: tuple[tuple[str, str], ...] = ()  # old and new ids that the grades have yet to follow

    @property
    def has_vectors(self) -> bool:
        """Whether every passage has its vector."""
        return bool(self.segments) and all(files.vectors for files in self.segments)

    @property
    def files(self) -> list[StoredFile]:
        of_segments = [file for segment in self.segments for file in msgspec.structs.astuple(segment)]
        shared = self.catalogue, self.thesaurus, self.knowledge, self.merged, self.links, *self.spare_vectors
        return [file for file in (*shared, self.topics, self.scans, *self.transcripts, *of_segments) if file]


class _Envelope(Struct):
    checksum: str
    manifest: msgspec.Raw


class _Version(Struct):
    format: int


def encode_manifest(manifest: Manifest) -> bytes:
    body = msgspec.json.format(msgspec.json.encode(manifest))
    return msgspec.json.encode(_Envelope(xxh3_64_hexdigest(body), msgspec.Raw(body))) + b"\n"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise SemplexError(f"There is no index in {folder}. Build one with `semplex index FOLDER`.")
    try:
        envelope = msgspec.json.decode(path.read_bytes(), type=_Envelope)
        if xxh3_64_hexdigest(envelope.manifest) != envelope.checksum:
            raise DamagedIndexError(path, "fails its checksum")
        version = msgspec.json.decode(envelope.manifest, type=_Version).format
        if version > FORMAT_VERSION:
            raise SemplexError(
                f"The index in {folder} has format {version}, and this semplex reads up to "
                f"{FORMAT_VERSION}. Upgrade semplex."
            )
        return msgspec.json.decode(envelope.manifest, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedIndexError(path, "cannot be parsed") from error
