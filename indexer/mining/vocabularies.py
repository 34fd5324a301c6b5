"""Keeps an index's vocabulary files read, and merges them and its acronyms into the knowledge base."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from semplex.core.coded import Coded
from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings, encode
from semplex.corpora.files.decoding import printable
from semplex.corpora.vocabularies.vocabulary import Vocabulary
from semplex.indexer.job import Job
from semplex.indexer.mining.acronyms import MOST_DEFINITIONS, find_acronyms
from semplex.indexer.mining.concepts import GRAPH_SAMPLE_WORDS
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest, VocabularyFile
from semplex.indexer.storage.store import load
from semplex.indexer.text.analyser import STOP_MARK, Analyser, words
from semplex.indexer.text.languages import LANGUAGES
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.sample import PUNCTUATION, count_documents
from semplex.knowledge.thesaurus import Thesaurus

UNREAD = -1  # the size and time of a vocabulary that is to be tried again


def with_vocabularies(job: Job, added: list[str], forgotten: list[str]) -> Manifest:
    """The draft, with all the vocabularies read again if one was added, forgotten or changed.

    A remembered one that cannot be read is noted. What it said stays, until the list of them changes.
    """
    manifest, analyser = job.draft, Analyser(job.draft.settings.language)
    paths = dict.fromkeys([file.path for file in manifest.vocabularies if file.path not in forgotten] + added)
    if added and not manifest.settings.knowledge:
        raise SemplexError("A vocabulary needs the knowledge stage. Add --knowledge.")
    with suppress(SemplexError):
        if tuple(map(_stamped, paths)) == manifest.vocabularies and (manifest.thesaurus or not paths):
            return manifest
    files, pieces = [], [_analyse(Vocabulary(), analyser)]
    for path in paths:
        try:
            file = _stamped(path)
            pieces.append(_read(Path(path), analyser))
        except SemplexError as error:
            if path in added:
                raise
            job.notes.append(str(error))
            if manifest.thesaurus and list(paths) == [file.path for file in manifest.vocabularies]:
                return manifest
            file = VocabularyFile(path, UNREAD, UNREAD)
        files.append(file)
    thesaurus = job.writer.write(Thesaurus.join(pieces))
    return replace(manifest, vocabularies=tuple(files), thesaurus=thesaurus, merged=None)


def merge_vocabularies(snapshot: Snapshot, mined: KnowledgeBase) -> MergedBase | None:
    """None if there is neither a vocabulary nor an acronym."""
    stored, acronyms = snapshot.manifest.thesaurus, _acronyms(snapshot.segments, snapshot.analyser)
    if not stored and not len(acronyms.groups):
        return None
    from semplex.knowledge.merging import merge  # it imports scipy

    given = load(snapshot.folder, stored, Thesaurus) if stored else _analyse(Vocabulary(), snapshot.analyser)
    thesaurus = Thesaurus.join([given, acronyms])
    terms = Coded.of(name.split(" ") for name in thesaurus.names.tolist())
    # An acronym's definitions stand in for its passages, which would take long to count.
    votes = thesaurus.votes[thesaurus.groups.rows]
    passages = np.bincount(thesaurus.groups.values, votes, len(thesaurus.names))
    passages[: len(given.names)] = _count_passages(snapshot, terms, len(given.names))
    passages = np.ceil(passages * min(1, GRAPH_SAMPLE_WORDS / max(snapshot.word_count, 1)))
    return merge(mined, thesaurus, passages, _members(terms, mined), _indexed_terms(acronyms.names, snapshot))


def have_acronyms_changed(snapshot: Snapshot) -> bool:
    """Whether a segment not yet matched defines a new one."""
    merged = snapshot.knowledge if isinstance(snapshot.knowledge, MergedBase) else None
    fresh = [segment for segment in snapshot.segments if not segment.matches]
    names = _acronyms(fresh, snapshot.analyser).names.text if fresh else encode([])
    if not merged:
        return len(names) > 0
    has_room = len(merged.acronyms.codes) < MOST_DEFINITIONS
    return has_room and ABSENT in merged.stated.find_rows(names)


def _indexed_terms(names: Strings, snapshot: Snapshot) -> Coded:
    """By name, its terms that the index has. It may lack "GPR", if that is only ever written "GPRs"."""
    rows = [name.split(" ") for name in names.tolist()]
    table = Coded.of(rows).table
    missing = set(table.take(snapshot.missing_terms(table.text)))
    return Coded.of([term for term in row if term not in missing] for row in rows)


def _stamped(path: str) -> VocabularyFile:
    if printable(path) != path:
        raise SemplexError(f"The path {printable(path)} is not valid UTF-8. Rename it.")
    if not Path(path).is_file():
        raise SemplexError(f"There is no vocabulary file {path}. Check the path, or drop it with --forget.")
    stat = Path(path).stat()
    return VocabularyFile(path, stat.st_size, stat.st_mtime_ns)


def _read(path: Path, analyser: Analyser) -> Thesaurus:
    from semplex.corpora.vocabularies.reading import read_vocabulary  # it imports the RDF parser

    codes = [code for code, name in LANGUAGES.items() if name == analyser.language]
    return _analyse(read_vocabulary(path, codes), analyser)


def _acronyms(segments: Sequence[Segment], analyser: Analyser) -> Thesaurus:
    found = find_acronyms([(segment, segment.live) for segment in segments])
    vocabulary = Vocabulary([[phrase, acronym] for phrase, acronym, _ in found])
    return _analyse(vocabulary, analyser, [count for _, _, count in found])


def _analyse(vocabulary: Vocabulary, analyser: Analyser, votes: list[int] | None = None) -> Thesaurus:
    """Labels with no word in them are left out."""
    entries: dict[str, int] = {}  # by label
    names: dict[str, int] = {}
    labels: list[str] = []

    def entry(label: str) -> int:
        if label not in entries:
            name = " ".join(analyser.terms(word)[0] for word in words(label))
            entries[label] = names.setdefault(name, len(names)) if name else ABSENT
            if len(names) > len(labels):
                labels.append(" ".join(label.split()))
        return entries[label]

    def links(pairs: list[tuple[str, str]]) -> Array:
        rows = np.array([(entry(one), entry(other)) for one, other in pairs], np.int32).reshape(-1, 2)
        return np.asarray(rows[(rows[:, 0] != rows[:, 1]) & (rows != ABSENT).all(axis=1)])

    groups = Ragged.of([list(dict.fromkeys(map(entry, group))) for group in vocabulary.groups])
    broader, related = links(vocabulary.broader), links(vocabulary.related)
    return Thesaurus(
        names=Strings.of(list(names)),
        labels=encode(labels),
        groups=groups.where(groups.values != ABSENT),
        votes=np.array(votes or [1] * len(groups), np.int32),
        broader=broader,
        related=related,
    )


def _count_passages(snapshot: Snapshot, terms: Coded, count: int) -> Array:
    """For each of the first `count` rows of terms, the live passages that have it as a phrase."""
    phrases, counts = terms.codes.take(np.arange(count)), np.zeros(count)
    for segment in snapshot.segments:
        numbers = segment.postings.terms.find_rows(terms.table.text)[phrases.values]
        gaps = np.full(len(numbers), PUNCTUATION, np.uint8)
        found = find_phrases(segment, Ragged(numbers, phrases.starts), gaps)
        parts = segment.content.stream.parts_at(found.values)
        is_live = np.repeat(segment.live, np.diff(segment.content.parts))[parts]
        counts += count_documents(found.rows[is_live], parts[is_live].astype(np.int32), count)
    return counts


def _members(terms: Coded, mined: KnowledgeBase) -> Ragged:
    """The keywords in each row of terms; none if it has a word that is neither a keyword nor a stop word."""
    keywords = mined.concepts.find_rows(terms.table.text)[terms.codes.values]
    is_stop_word = np.array([term[0] == STOP_MARK for term in terms.table.tolist()], bool)[terms.codes.values]
    rows = terms.codes.rows
    is_foreign = np.bincount(rows, (keywords == ABSENT) & ~is_stop_word, len(terms.codes)) > 0
    return Ragged(keywords, terms.codes.starts).where((keywords != ABSENT) & ~is_foreign[rows])
