"""Whoosh and rank-bm25, run on the documents of an index.

Both get all the text that semplex searches, with the Snowball stemmer and the stop list of the index's
language. Both keep their own BM25 parameters, and match any word of a query.
"""

import tempfile
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import regex

from semplex.corpora.document import Document
from semplex.indexer.segments.labels import labels_of
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import stemmer_of
from semplex.indexer.text.stopwords import stop_list
from semplex.search.evaluation.run import Run
from semplex.search.ranked import Ranked

WORD = regex.compile(r"\w\w+")  # single letters cost rank-bm25 .016 on cacm
Terms = Sequence[str]
type Found = list[tuple[int, float]]  # places among the documents, best first, with their scores
type Baseline = Callable[[Sequence[Terms], Sequence[Terms], int], list[Found]]


def search_whoosh(documents: Sequence[Terms], queries: Sequence[Terms], depth: int) -> list[Found]:
    # Whoosh's source draws warnings from today's Python, and it imports its modules as it goes.
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        from whoosh import analysis, fields, index, query

        body = fields.TEXT(analyzer=analysis.SpaceSeparatedTokenizer(), phrase=False)
        built = index.create_in(folder, fields.Schema(body=body))
        with built.writer() as writer:
            for terms in documents:
                writer.add_document(body=" ".join(terms))
        with built.searcher() as searcher:
            any_word = (query.Or([query.Term("body", term) for term in terms]) for terms in queries)
            # Its block skipping is not exact, and would cost it relevant hits.
            return [list(searcher.search(one, limit=depth, optimize=False).items()) for one in any_word]


def search_rank_bm25(documents: Sequence[Terms], queries: Sequence[Terms], depth: int) -> list[Found]:
    from rank_bm25 import BM25Okapi

    holders = defaultdict(list)  # a score cannot tell what matched: a common word adds 0, or less
    for place, terms in enumerate(documents):
        for term in set(terms):
            holders[term].append(place)
    if not holders:
        return [[] for _ in queries]
    model, found = BM25Okapi(documents), []
    for terms in queries:
        matching = sorted({place for term in terms for place in holders.get(term, ())})
        scores = model.get_batch_scores(terms, matching)
        best = np.argsort(np.negative(scores), kind="stable")[:depth]
        found.append([(matching[row], scores[row]) for row in best])
    return found


BASELINES: Mapping[str, Baseline] = {"Whoosh": search_whoosh, "rank-bm25": search_rank_bm25}


def run_baselines(
    snapshot: Snapshot,
    queries: Mapping[str, str],
    depth: int,
    drop_self: bool = False,
    baselines: Mapping[str, Baseline] = BASELINES,
) -> Iterator[Run]:
    """A run of each baseline. The terms of the whole collection are held in memory."""
    language = snapshot.manifest.settings.language
    stem, stop_words = cache(stemmer_of(language)), stop_list(language)

    def analyse(text: str) -> Terms:
        return [stem(one) for one in WORD.findall(text.lower()) if one not in stop_words]

    ids, documents = [], []
    for segment, row in map(snapshot.locate, snapshot.live.nonzero()[0].tolist()):
        document = segment.content.document(row)
        ids.append(document.id)
        documents.append(analyse(_whole_text(document)))
    asked = [analyse(text) for text in queries.values()]
    for name, search in baselines.items():
        rankings = {}
        for query, found in zip(queries, search(documents, asked, depth + drop_self), strict=True):
            kept = [(ids[place], score) for place, score in found if not (drop_self and ids[place] == query)]
            rankings[query] = Ranked.of_ids(kept[:depth])
        yield Run(name, "", (), rankings)


def _whole_text(document: Document) -> str:
    return "\n".join([document.title, labels_of(document), *(passage.text for passage in document.passages)])
