"""The step that deep mode adds: choose the best passages of the best candidates, and read them."""

from dataclasses import replace
from functools import partial

import numpy as np

from semplex.core.kernel import Array
from semplex.core.threads import on_all_cores
from semplex.corpora.document import Passage
from semplex.indexer.segments.content import Content
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.indexer.vectors.reader import Reader
from semplex.search.answering.answers import Answers
from semplex.search.answering.questions import weigh_question
from semplex.search.highlight.marks import Marker
from semplex.search.highlight.snippet import surroundings
from semplex.search.ranking.fusion import Scored, score
from semplex.search.ranking.passages import passage_weights

READ = 12  # passages; 16 or 20 gain nothing
LONGEST_CONTEXT = 100  # characters of the title, and of the heading
OWN_SHARE = 0.3  # in choosing them: what a passage's lag behind its document's best counts, beside the score


def read_best(scored: Scored, reader: Reader) -> Scored:
    """Scored again with what the reader says, if the query is a question."""
    evidence = scored.evidence
    searcher, query = evidence.searcher, evidence.query
    if "answer" not in query.weights or not evidence.is_question:
        return scored
    question, (documents, numbers) = " ".join(query.reading.text.split()), _choose(scored)
    marker = Marker.of(
        query.terms, passage_weights(searcher, query.terms), searcher.analyser, query.reading.quotes
    )
    places = zip(map(searcher.snapshot.locate, documents.tolist()), numbers.tolist(), strict=True)
    texts = [_text(segment.content, row, number, marker) for (segment, row), number in places]
    scores = np.array(on_all_cores(partial(reader.score, question), texts))
    weight = weigh_question(query.subnet, searcher.analyser.language == DEFAULT_LANGUAGE)
    weight = max(weight, evidence.passages.lengthiness)  # no passage of a long document is about a topic
    answers = Answers(reader, question, weight, documents, numbers, scores)
    return score(replace(evidence, answers=answers, has=evidence.has | {"answers"}))


def _text(content: Content, row: int, number: int, marker: Marker) -> str:
    """The part of a passage around its best sentence: that reads three times as fast as all, and better."""
    passage = content.passage(row, number) if content.passage_count(row) else Passage("")
    text = surroundings(passage.text, marker)
    context = dict.fromkeys(line[:LONGEST_CONTEXT] for line in (content.title(row), passage.heading) if line)
    return "\n".join([*(line for line in context if not text.startswith(line)), text])


def _choose(scored: Scored) -> tuple[Array, Array]:
    """Documents, and the numbers of their passages."""
    fused, passages = scored.fused, scored.evidence.passages
    scores = passages.scores
    own = np.full(len(scores), -np.inf)
    own[np.searchsorted(scored.evidence.candidates, fused.documents)] = fused.scores
    promise = (own - OWN_SHARE * passages.best(scores.values))[scores.rows] + OWN_SHARE * scores.values
    best = np.argsort(-promise, kind="stable")[: min(READ, np.count_nonzero(np.isfinite(promise)))]
    rows = scores.rows[best]
    return scored.evidence.candidates[rows], best - scores.starts[rows]
