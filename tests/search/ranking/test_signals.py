"""Each signal's value on an example that is small enough to work out from docs/ranking.md."""

from collections import Counter
from math import log, log1p, log2, sqrt
from pathlib import Path

import numpy as np
import pytest

from semplex.indexer.vectors.embedding import quantise
from semplex.indexer.vectors.hub import READER
from semplex.indexer.vectors.model import load_model
from semplex.indexer.vectors.reader import load_reader
from semplex.search.answering.reader import LEAST_ANSWERS
from semplex.search.ranking.signals import SIGNALS
from semplex.search.ranking.weights import default_weights

approx = pytest.approx

# Both words are in four documents, once in each, so they weigh the same. Every document has three words.
PAIRS = {
    "adjacent": "boundary layer grows",
    "reversed": "layer boundary shrinks",
    "apart": "boundary thin layer",
    "first": "boundary stone marker",
    "second": "layer cake recipe",
}


def search(engine, query, *signals):
    return engine.with_weights(dict.fromkeys(SIGNALS, 0) | dict.fromkeys(signals, 1)).search(query, 50)


def values(engine, query, signal, *others):
    return {hit.id: hit.score * hit.signals[signal] for hit in search(engine, query, signal, *others).hits}


def saturated(frequency, norm=1.5):
    return frequency / (frequency + norm)


def bm25_norm(length, average):
    return 1.5 * (0.4 + 0.6 * length / average)


def test_bm25_saturates_and_favours_short_documents(engine_of):
    engine = engine_of({"twice": "wing wing", "once": "wing flap slat spar", "none": "moon tide sand"})
    best, other = saturated(2, bm25_norm(2, 3)), saturated(1, bm25_norm(4, 3))
    assert values(engine, "wing", "bm25") == approx({"twice": 1, "once": other / best})


def test_subnet_counts_the_words_held_and_how_near_they_stand(engine_of):
    near = 0.3 / 2  # the share of nearness, and the pair's share of the query's weight
    assert values(engine_of(PAIRS), "boundary layer", "subnet") == approx(
        {
            "adjacent": 1 + near * saturated(1),
            "reversed": 1 + near * 0.5 * saturated(1),
            "apart": 1 + near * saturated(1 / 2),
            "first": 0.5,
            "second": 0.5,
        }
    )


def test_passage_counts_only_what_one_passage_holds(engine_of):
    split = {"_id": "split", "abstract": "boundary stone marker", "text": "layer cake recipe"}
    engine = engine_of([{"_id": "whole", "text": "boundary layer grows"}, split])
    assert values(engine, "boundary layer", "passage") == approx({"whole": 1 + 0.25, "split": 0.5 + 0.25 / 2})


def test_excerpt_weighs_the_best_passage_against_chance(engine_of):
    """Every passage has three words, and each word is in three passages."""
    records = [
        {"_id": "together", "abstract": "boundary layer grows", "text": "moon tide sand"},
        {"_id": "apart", "abstract": "boundary stone marker", "text": "layer cake recipe"},
        {"_id": "short", "text": "boundary thin layer"},
    ]
    whole = (4.5 * saturated(1) + 8) * 2 / 16  # the odds of a passage with both words, of which 16 tell most
    lengthiness, chance = 1 - (1 / 2 + 1 / 2 + 1) / 3, 0.17 * log(2)
    expected = {"together": whole / 2, "apart": 0, "short": whole / 2 + chance}
    found = values(engine_of(records), "boundary layer", "excerpt")
    assert found == approx({id: lengthiness * odds for id, odds in expected.items()}, abs=0.01)


def test_phrase_is_the_rarity_of_the_words_side_by_side(engine_of):
    rarity = log((5 + 1) / (1 + 0.5))  # one of five candidates has the pair
    expected = dict.fromkeys(PAIRS, 0) | {"adjacent": 0.15 * rarity / 2}
    assert values(engine_of(PAIRS), "boundary layer", "phrase") == approx(expected)


def test_answer_is_the_lead_in_the_log_odds_of_the_reader(engine_of, default_model, models):
    question, texts = "what grows?", {"a": "A boundary layer grows.", "b": "Nothing grows here."}
    reader = load_reader(models[READER], LEAST_ANSWERS[READER])
    odds = {id: reader.score(question, text) for id, text in texts.items()}
    hits = (
        engine_of(texts, vectors=False)
        .with_weights(dict.fromkeys(SIGNALS, 0) | {"answer": 1})
        .search(question, mode="deep")
        .hits
    )
    found = {hit.id: hit.score * hit.signals["answer"] for hit in hits}
    assert found == approx({id: (own - min(odds.values())) / 2.5 for id, own in odds.items()})


def test_title_is_the_share_of_the_query_in_the_title(engine_of):
    titles = {"both": "Thin boundary layer", "one": "Boundary", "none": "Air"}
    engine = engine_of(
        [{"_id": id, "title": title, "text": "boundary layer"} for id, title in titles.items()]
    )
    assert values(engine, "boundary layer", "title") == approx({"both": 1, "one": 0.5, "none": 0})


def test_simplex_scores_the_edges_of_a_shared_face(engine_of):
    copies = {f"copy{n}": f"filler{n} filler{n} boundary layer" for n in range(6)}
    others = {f"other{n}": f"moon{n} tide{n} sand{n}" for n in range(30)}
    found = values(engine_of(PAIRS | copies | others), "boundary layer", "simplex")
    edge = sqrt(2 - 1) / 2  # the face's dimension, and the pair's share of the query's weight
    assert {id: found[id] for id in PAIRS} == approx(
        {
            "adjacent": edge * saturated(1),
            "reversed": edge * 0.5 * saturated(1),
            "apart": edge * saturated(1 / 2),
            "first": 0,
            "second": 0,
        }
    )


def test_expansion_stands_in_for_a_missing_word(engine_of):
    both = {f"both{n}": f"glider filler{n} thermal" for n in range(6)}
    others = {f"other{n}": f"moon{n} tide{n} sand{n}" for n in range(30)}
    engine = engine_of(both | others | {"typed": "glider alone", "added": "thermal rising"})
    (thermal,) = search(engine, "glider", "expansion").expansions
    strength, found = thermal.stands_for["glider"], values(engine, "glider", "expansion")
    assert thermal.concept == "thermal"
    assert 0 < strength <= 0.7
    assert (found["added"], found["both0"], found["typed"]) == approx((strength, 0.15 * strength, 0))


def test_synonym_scores_as_the_typed_word_would_at_a_discount(engine_of, tmp_path):
    (tmp_path / "synonyms.txt").write_text("car, automobile\n")
    texts = {"typed": "car engine", "other": "automobile engine", "none": "moon tide"}
    engine = engine_of(texts, vocabularies=[tmp_path / "synonyms.txt"])
    assert values(engine, "car", "synonym", "bm25") == approx({"typed": 0, "other": 0.7 * saturated(1)})


def linked(engine_of, links):
    """Documents of one word, which all score the same and so are trusted equally."""
    return engine_of([{"_id": id, "text": "wing", "links": list(targets)} for id, targets in links.items()])


def test_erank_follows_the_one_endorsed_link(engine_of):
    engine = linked(engine_of, {"a": "bc", "b": "c", "c": ""})  # a endorses b -> c by citing both
    seeded, history = 0.85 / 3, 1 + 0.85
    expected = {"a": 0, "b": 0, "c": 0.8 * sqrt(seeded) + 0.2 * (1 - 1 / history)}
    assert values(engine, "wing", "erank") == approx(expected, abs=1e-3)


def test_links_averages_the_first_scores_at_the_other_ends(engine_of):
    engine = linked(engine_of, {"a": "bc", "b": "", "c": "", "d": ""})
    assert values(engine, "wing", "links") == approx({"a": 2 / 3, "b": 1 / 2, "c": 1 / 2, "d": 0})


def test_cocitation_rewards_sharing_a_neighbour_with_a_leader(engine_of):
    engine = linked(engine_of, {"a": "bc", "b": "", "c": "", "d": ""})
    shared = sqrt(1 / sqrt(2) / sqrt(2) / 10)  # each has one link, and there may be ten leaders
    assert values(engine, "wing", "cocitation") == approx({"a": 0, "b": shared, "c": shared, "d": 0})


def test_citations_counts_votes_for_a_topic_and_none_for_a_question(engine_of):
    engine = linked(engine_of, {"a": "cd", "b": "c", "c": "", "d": ""})
    expected = {"a": 0, "b": 0, "c": log(2) + 0.2 * log1p(2), "d": 0.2 * log1p(1)}
    assert values(engine, "wing", "citations") == approx(expected)
    assert not any(values(engine, "what is a wing?", "citations").values())


TOPICS = {
    "a": "wing wing lift drag",
    "b": "wing lift drag flap",
    "c": "wing bird feather nest",
    "d": "wing bird feather flap nest egg",
}
FILLERS = {"e": "moon tide", "f": "moon tide sand"}


def trust(first_scores):
    weights = np.exp(8 * np.array(first_scores) / max(first_scores))
    return weights / weights.sum()


def keyword_scores():
    average = sum(len(text.split()) for text in (TOPICS | FILLERS).values()) / 6
    return np.array(
        [saturated(text.count("wing"), bm25_norm(len(text.split()), average)) for text in TOPICS.values()]
    )


def concept_cosines():
    """Between the four documents, over the words that occur more than once."""
    counts = [Counter(text.split()) for text in TOPICS.values()]
    idf = {
        word: log2(6 / sum(word in one for one in counts)) for word in sum(counts, Counter()) if word != "egg"
    }
    rows = np.array([[log1p(one[word]) * weight for word, weight in idf.items()] for one in counts])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T


def variety():
    return 1 / (1 + (concept_cosines()[~np.eye(4, dtype=bool)].mean() / 0.18) ** 2)


def test_feedback_compares_centred_rows_of_concept_cosines(engine_of):
    cosines = concept_cosines()
    rows = cosines - cosines.mean(axis=0) - cosines.mean(axis=1, keepdims=True) + cosines.mean()
    rows[np.diag_indices(4)] *= 0.3
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    resemblance = rows @ (trust(keyword_scores()) @ rows)
    expected = variety() * (resemblance - resemblance.min()) / np.ptp(resemblance)
    found = values(engine_of(TOPICS | FILLERS), "wing", "feedback")
    assert found == approx(dict(zip(TOPICS, expected, strict=True)), abs=1e-4)


@pytest.fixture
def meaning(engine_of, default_model):
    """The engine, and the similarities of the four documents to the query and among themselves."""
    model = load_model(default_model)
    vectors = np.array([np.multiply(*quantise(model.embed_passage(text))) for text in TOPICS.values()])
    cosines = vectors @ np.multiply(*quantise(model.embed_query("wing"))), vectors @ vectors.T
    return engine_of(TOPICS | FILLERS), *map(model.scale.similarity, cosines)


def test_vector_discounts_what_is_close_to_every_candidate(meaning):
    engine, to_query, among = meaning
    closeness = to_query - 0.6 * among.mean(axis=1)
    lead = 3 * (closeness - closeness.min())
    expected = dict(zip(TOPICS, 0.01 + lead + 0.2 * lead**2, strict=True))
    assert values(engine, "wing -moon", "vector") == approx(expected, abs=0.01)


def test_likeness_is_being_closer_to_the_leaders_than_to_the_rest(meaning):
    engine, to_query, among = meaning
    first = keyword_scores() / keyword_scores().max() + 0.9 * to_query / to_query.max()
    lead = among @ trust(first) - among.mean(axis=1)
    expected = dict(zip(TOPICS, variety() * 3 * (lead - lead.min()), strict=True))
    assert values(engine, "wing -moon", "likeness", "vector") == approx(expected, abs=0.01)


def test_every_signal_has_a_worked_example():
    assert [name for name in SIGNALS if not any(test.startswith(f"test_{name}_") for test in globals())] == []


def test_every_signal_has_default_weights_and_a_line_in_the_docs():
    manual = (Path(__file__).parents[3] / "docs" / "ranking.md").read_text()
    assert set(default_weights(True)) == set(SIGNALS)
    assert set(default_weights(False)) == {name for name, one in SIGNALS.items() if one.needs != "vectors"}
    assert [name for name in SIGNALS if f"| `{name}` |" not in manual] == []
