"""The step that deep mode adds: choose the best passages of the best candidates, and read them."""

from dataclasses import replace
from functools import partial

import numpy as np

from semplex.core.kernel import Array
from semplex.core.threads import on_all_cores
from semplex.indexer.vectors.embedding import passage_text
from semplex.indexer.vectors.reader import Reader
from semplex.search.answering.answers import Answers
from semplex.search.answering.questions import is_question
from semplex.search.ranking.fusion import Scored, score

READ = 16  # passages
OWN_SHARE = 0.3  # in choosing them: what a passage's lag behind its document's best counts, beside the score


def read_best(scored: Scored, reader: Reader) -> Scored:
    """Scored again with what the reader says, if the query is a question."""
    evidence = scored.evidence
    question, snapshot = " ".join(evidence.query.reading.text.split()), evidence.searcher.snapshot
    if "answer" not in evidence.query.weights or not is_question(question):
        return scored
    documents, numbers = _choose(scored)
    places = zip(map(snapshot.locate, documents.tolist()), numbers.tolist(), strict=True)
    texts = [passage_text(segment.content, row, number) for (segment, row), number in places]
    scores = np.array(on_all_cores(partial(reader.score, question), texts))
    answers = Answers(reader, question, 1.0, documents, numbers, scores)
    return score(replace(evidence, answers=answers, has=evidence.has | {"answers"}))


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
