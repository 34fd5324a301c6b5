import pytest
import pytrec_eval

TREC_NAMES = {
    "nDCG@5": "ndcg_cut_5",
    "nDCG@10": "ndcg_cut_10",
    "MAP": "map",
    "MRR": "recip_rank",
    "recall@100": "recall_100",
}


@pytest.fixture(scope="session")
def trec_eval():
    """trec_eval's values for each query of `{query: {document: score}}`, under our names."""

    def score(judgments, run):
        found = pytrec_eval.RelevanceEvaluator(judgments, set(TREC_NAMES.values())).evaluate(run)
        return {
            query: pytest.approx({ours: values[theirs] for ours, theirs in TREC_NAMES.items()})
            for query, values in found.items()
        }

    return score
