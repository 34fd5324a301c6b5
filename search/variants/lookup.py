"""Finds where documents have a variant of a query's term, so that it can count as that term at a discount."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings, encode
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import PART_MARK, head_of, words
from semplex.knowledge.sample import PUNCTUATION
from semplex.search.retrieval.bm25 import Terms, Variant
from semplex.search.retrieval.labels import holders
from semplex.search.searcher import Searcher
from semplex.search.variants.forms import Form, other_forms

DISCOUNT, PART_DISCOUNT, ADDRESS_DISCOUNT = 0.8, 0.6, 0.3
SHORT_QUERY = 3  # terms. It looks words up; a longer one describes a subject, and can miss a word
# A compound needs two words of the query, unless the one is in few compounds and the query is short or the
# word is found nowhere else. Counting them all cost .012 of nDCG@10 on the Python manual.
MOST_PART_MENTIONS = 2_000
COMMON_ADDRESS, FEW_ADDRESSES = 0.05, 10  # a word in the links of more documents than both says nothing


class _Finding(NamedTuple):
    name: str
    discount: float
    positions: list[Array]  # by segment, in live documents
    marks: tuple[str, ...]  # the terms to highlight
    typed: tuple[str, ...] = ()  # the words that it joins


def with_variants(terms: Terms, text: str, searcher: Searcher) -> Terms:
    """The terms of a text with their variants, whose documents count towards idf too."""
    snapshot, findings = searcher.snapshot, defaultdict(list)
    for finding in (*_forms(other_forms(text, searcher.analyser), snapshot), *_parts(terms, snapshot)):
        findings[finding.name].append(finding)
    addressed = _addressed(terms.names, snapshot)
    variants = {
        name: _variant(findings[name], addressed.get(name), searcher)
        for name in terms.names
        if name in findings or name in addressed
    }
    return searcher.bm25.add_variants(terms, variants) if variants else terms


def variant_holders(word: str, searcher: Searcher) -> Array:
    """The live documents that have a word, which may be `e-mail` or `1,250`, in another form."""
    snapshot, terms = searcher.snapshot, [searcher.analyser.terms(one)[0] for one in words(word)]
    findings = [
        one for one in _forms(other_forms(word, searcher.analyser), snapshot) if list(one.typed) == terms
    ]
    if len(terms) == 1:
        findings += _parts(searcher.bm25.look_up({terms[0]: 1}), snapshot)
    return _variant(findings, None, searcher).documents


def _variant(findings: list[_Finding], addressed: Array | None, searcher: Searcher) -> Variant:
    snapshot, norms = searcher.snapshot, searcher.bm25.norms
    documents: list[Array] = [np.empty(0, np.int32)]
    impacts: list[Array] = [np.empty(0)]
    for finding in findings:
        for (segment, base), own in zip(snapshot, finding.positions, strict=True):
            rows, counts = np.unique(segment.content.rows_at(own), return_counts=True)
            documents.append(rows + base)
            impacts.append(finding.discount * counts / (counts + norms[rows + base]))
    if addressed is not None:
        documents.append(addressed)
        impacts.append(ADDRESS_DISCOUNT / (1 + norms[addressed]))
    found, places = np.unique(np.concatenate(documents), return_inverse=True)
    best = np.zeros(len(found))
    np.maximum.at(best, places, np.concatenate(impacts))
    by_segment = [
        [finding.positions[place] for finding in findings] for place in range(len(snapshot.segments))
    ]
    positions = [np.unique(np.concatenate([np.empty(0, np.int32), *own])) for own in by_segment]
    joined = next((finding.typed for finding in findings if len(finding.typed) > 1), None)
    marks = tuple(term for finding in findings for term in finding.marks)
    return Variant(
        found.astype(np.int32),
        best,
        positions,
        marks,
        holders(joined, snapshot, PUNCTUATION)[0] if joined else None,
    )


def _forms(forms: Sequence[Form], snapshot: Snapshot) -> Iterator[_Finding]:
    if not forms or not snapshot.segments:
        return
    phrases = Coded.of(form.terms for form in forms)
    gaps = np.repeat(np.array([form.gap for form in forms], np.uint8), phrases.codes.sizes)
    found = []
    for segment in snapshot.segments:
        numbers = segment.postings.terms.find_rows(phrases.table.text)[phrases.codes.values]
        found.append(find_phrases(segment, Ragged(numbers, phrases.codes.starts), gaps))
    for place in np.flatnonzero(sum(one.sizes for one in found)).tolist():
        form = forms[place]
        positions = [
            _live(segment, one[place], form.opening)
            for segment, one in zip(snapshot.segments, found, strict=True)
        ]
        if any(map(len, positions)):
            yield from (_Finding(name, DISCOUNT, positions, form.terms, form.typed) for name in form.typed)


def _live(segment: Segment, positions: Array, opening: str = "") -> Array:
    if opening:
        stream = segment.content.stream
        codes, places = np.unique(stream.codes[positions], return_inverse=True)
        positions = positions[
            np.array([head_of(word) == opening for word in stream.table.take(codes)], bool)[places]
        ]
    return (
        positions[segment.live[segment.content.rows_at(positions)]] if segment.files.tombstones else positions
    )


def _parts(terms: Terms, snapshot: Snapshot) -> Iterator[_Finding]:
    """A compound that any segment has split counts in them all, so that updates change no result."""
    names, encoded, texts, owners = terms.names, encode(terms.names), [], []
    for asides in (segment.postings.asides for segment in snapshot.segments):
        parts = asides.parts.find_rows(encoded)
        if len(places := np.flatnonzero(parts != ABSENT)):
            held = asides.compounds.codes.take(parts[places])
            texts.append(asides.compounds.table.text.take(held.values))
            owners.append(places[held.rows])
    if not texts:
        return
    table, codes = Strings.of_rows(Ragged.join(texts))
    places, compounds = np.divmod(np.unique(np.concatenate(owners) * len(table) + codes), len(table))
    numbers = [segment.postings.terms.find_rows(table.text) for segment in snapshot.segments]
    starts = [segment.postings.positions.starts for segment in snapshot.segments]
    mentions = sum(
        (own != ABSENT) * (one[own + 1] - one[own]) for own, one in zip(numbers, starts, strict=True)
    )
    is_rare = np.bincount(places, np.asarray(mentions)[compounds])[places] <= MOST_PART_MENTIONS
    is_rare &= (terms.frequencies[places] == 0) | (len(names) <= SHORT_QUERY)
    is_kept = (is_rare | (np.bincount(compounds)[compounds] > 1)) & (
        table.find_rows(encoded)[places] != compounds
    )
    for place in np.unique(places[is_kept]).tolist():
        chosen = (own[compounds[is_kept & (places == place)]] for own in numbers)
        positions = [
            _live(segment, segment.postings.positions.take(own[own != ABSENT]).values)
            for segment, own in zip(snapshot.segments, chosen, strict=True)
        ]
        if any(map(len, positions)):
            yield _Finding(names[place], PART_DISCOUNT, positions, (PART_MARK + names[place],))


def _addressed(names: list[str], snapshot: Snapshot) -> dict[str, Array]:
    """By term: the live documents that have it in the address of a link."""
    found = defaultdict(list)
    for segment, base in snapshot:
        asides = segment.postings.asides
        for name, number in (
            zip(names, asides.addressed.find(names).tolist(), strict=True) if len(asides.rows) else ()
        ):
            if number != ABSENT:
                found[name].append(asides.rows[number][segment.live[asides.rows[number]]] + base)
    most = max(FEW_ADDRESSES, COMMON_ADDRESS * snapshot.document_count)
    return {
        name: documents
        for name, pieces in found.items()
        if 0 < len(documents := np.concatenate(pieces)) <= most
    }
