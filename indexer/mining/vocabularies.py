"""Keeps an index's vocabulary files read, and merges them and its acronyms into the knowledge base."""

import dataclasses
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
from semplex.corpora.vocabularies.wordnet import database_files, read_wordnet
from semplex.indexer.job import Job
from semplex.indexer.mining.acronyms import MOST_DEFINITIONS, find_acronyms
from semplex.indexer.mining.capitals import acronym_of
from semplex.indexer.mining.concepts import GRAPH_SAMPLE_WORDS
from semplex.indexer.mining.labels import concept_names, keys_of, thesaurus_of
from semplex.indexer.mining.wordnet import analyse_wordnet, relations_among
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest, VocabularyFile
from semplex.indexer.storage.store import load
from semplex.indexer.text.analyser import STOP_MARK, Analyser
from semplex.indexer.text.languages import LANGUAGES
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.sample import PUNCTUATION, count_documents
from semplex.knowledge.senses import term_of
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
    files, pieces = [], [thesaurus_of(Vocabulary())]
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
    stored, acronyms = snapshot.manifest.thesaurus, _acronyms(snapshot.segments)
    if not stored and not len(acronyms.groups):
        return None
    from semplex.knowledge.merging import merge, with_shown_relations  # it imports scipy

    given = load(snapshot.folder, stored, Thesaurus) if stored else thesaurus_of(Vocabulary())
    names = concept_names(given.written + acronyms.written, snapshot, mined.senses)
    given, acronyms = given.renamed(names[: len(given.names)]), acronyms.renamed(names[len(given.names) :])
    thesaurus = Thesaurus.join([given, acronyms])
    keys = Coded.of(name.split(" ") for name in thesaurus.names.tolist())
    # An acronym's definitions stand in for its passages, which would take long to count.
    votes = thesaurus.votes[thesaurus.groups.rows]
    passages = np.bincount(thesaurus.groups.values, votes, len(thesaurus.names)).astype(np.float64)
    passages[: len(given.names)] = _count_passages(snapshot, keys, len(given.names))
    passages = np.ceil(passages * min(1, GRAPH_SAMPLE_WORDS / max(snapshot.word_count, 1)))
    merged = merge(
        mined, thesaurus, passages, _members(keys, mined), _indexed_terms(acronyms.names, snapshot)
    )
    if not len(given.synsets):
        return merged
    is_stated = thesaurus.names.find_rows(mined.concepts.text) != ABSENT
    return with_shown_relations(merged, relations_among(mined, given.synsets, is_stated))


def have_acronyms_changed(snapshot: Snapshot) -> bool:
    """Whether a segment not yet matched defines a new one."""
    merged = snapshot.knowledge if isinstance(snapshot.knowledge, MergedBase) else None
    fresh = [segment for segment in snapshot.segments if not segment.matches]
    labels = _acronyms(fresh).written if fresh else []
    if not merged:
        return len(labels) > 0
    names, apart = keys_of(labels, snapshot.analyser, merged.senses)
    is_known = merged.stated.find(names) != ABSENT
    is_known[list(apart)] |= merged.stated.find(list(apart.values())) != ABSENT
    return len(merged.acronyms.codes) < MOST_DEFINITIONS and not is_known.all()


def _indexed_terms(names: Strings, snapshot: Snapshot) -> Coded:
    """By name, its terms that the index has. It may lack "GPR", if that is only ever written "GPRs"."""
    rows = [list(map(term_of, name.split(" "))) for name in names.tolist()]
    table = Coded.of(rows).table
    missing = set(table.take(snapshot.missing_terms(table.text)))
    return Coded.of([term for term in row if term not in missing] for row in rows)


def _stamped(path: str) -> VocabularyFile:
    if printable(path) != path:
        raise SemplexError(f"The path {printable(path)} is not valid UTF-8. Rename it.")
    if not (Path(path).is_file() or Path(path).is_dir()):
        raise SemplexError(f"There is no vocabulary {path}. Check the path, or drop it with --forget.")
    stats = [file.stat() for file in (database_files(Path(path)) if Path(path).is_dir() else [Path(path)])]
    return VocabularyFile(path, sum(one.st_size for one in stats), max(one.st_mtime_ns for one in stats))


def _read(path: Path, analyser: Analyser) -> Thesaurus:
    from semplex.corpora.vocabularies.reading import read_vocabulary  # it imports the RDF parser

    codes = [code for code, name in LANGUAGES.items() if name == analyser.language]
    if not path.is_dir():
        return thesaurus_of(read_vocabulary(path, codes))
    synsets = analyse_wordnet(read_wordnet(path, codes), analyser)
    return dataclasses.replace(thesaurus_of(Vocabulary()), synsets=synsets)


def _acronyms(segments: Sequence[Segment]) -> Thesaurus:
    """One that text without capitals defines gets them, so that it is told from a word like any other."""
    found = find_acronyms([(segment, segment.live) for segment in segments])
    groups = [[phrase, acronym.upper() if acronym.islower() else acronym] for phrase, acronym, _ in found]
    return thesaurus_of(Vocabulary(groups), [count for _, _, count in found])


def _count_passages(snapshot: Snapshot, keys: Coded, count: int) -> Array:
    """For each of the first `count` rows of keys, the live passages that have its terms as a phrase.

    An acronym that is a concept of its own gets none: those of its term are another word's.
    """
    phrases, counts = keys.codes.take(np.arange(count)), np.zeros(count)
    terms = encode([key if acronym_of(key) else term_of(key) for key in keys.table.tolist()])
    for segment in snapshot.segments:
        numbers = segment.postings.terms.find_rows(terms)[phrases.values]
        gaps = np.full(len(numbers), PUNCTUATION, np.uint8)
        found = find_phrases(segment, Ragged(numbers, phrases.starts), gaps)
        parts = segment.content.stream.parts_at(found.values)
        is_live = np.repeat(segment.live, np.diff(segment.content.parts))[parts]
        counts += count_documents(found.rows[is_live], parts[is_live].astype(np.int32), count)
    return counts


def _members(keys: Coded, mined: KnowledgeBase) -> Ragged:
    """The keywords in each row of keys; none if it has a word that is neither a keyword nor a stop word."""
    keywords = mined.concepts.find_rows(keys.table.text)[keys.codes.values]
    is_stop_word = np.array([key[0] == STOP_MARK for key in keys.table.tolist()], bool)[keys.codes.values]
    rows = keys.codes.rows
    is_foreign = np.bincount(rows, (keywords == ABSENT) & ~is_stop_word, len(keys.codes)) > 0
    return Ragged(keywords, keys.codes.starts).where((keywords != ABSENT) & ~is_foreign[rows])
