import pytest
import pytrec_eval

TREC_NAMES = {
    "nDCG@5": "ndcg_cut_5",
    "nDCG@10": "ndcg_cut_10",
    "MAP": "map",
    "MRR": "recip_rank",
    "recall@100": "recall_100",
}


def judged_share(grades, scores):
    """trec_eval lacks this one."""
    top = sorted(scores, key=scores.get, reverse=True)[:10]
    return len(set(top) & set(grades)) / len(top)


@pytest.fixture(scope="session")
def trec_eval():
    """trec_eval's values for each query of `{query: {document: score}}`, under our names."""

    def score(judgments, run):
        found = pytrec_eval.RelevanceEvaluator(judgments, set(TREC_NAMES.values())).evaluate(run)
        return {
            query: pytest.approx(
                {ours: values[theirs] for ours, theirs in TREC_NAMES.items()}
                | {"judged@10": judged_share(judgments[query], run[query])}
            )
            for query, values in found.items()
        }

    return score
