"""Real questions get the passage that answers. Floors are about .015 under the figures on these questions."""

import json
from statistics import fmean

import pytest

from semplex.indexer import update_index
from semplex.indexer.vectors.hub import DEFAULT_MODEL, MULTILINGUAL_MODEL
from semplex.search import Engine
from semplex.search.evaluation import evaluate, read_queryset

pytestmark = pytest.mark.usefixtures("default_model")


def questions(folder):
    judgments = read_queryset(folder).judgments
    records = map(json.loads, (folder / "queries.jsonl").read_text().splitlines())
    return [(one["text"], *judgments[one["_id"]], one["metadata"]["answer"]) for one in records]


def share_right(engine, asked, mode, text_of):
    found = [(engine.search(text, 1, mode, operators=False).hits, *rest) for text, *rest in asked]
    return fmean(
        bool(hits) and hits[0].id == id and "".join(answer.split()) in "".join(text_of(hits[0]).split())
        for hits, id, answer in found
    )


def first_passage(hit):
    return hit.passages[0].text


def share_unanswered(engine, asked):
    return fmean(engine.search(text, 1, "deep", operators=False).answered is False for text, *_ in asked)


def test_whole_papers(data, tmp_path):
    """Without vectors, which take minutes here. benchmarks/answers.py has them."""
    update_index(tmp_path, [data / "answers" / "covid-papers"], vectors=False)
    engine, asked = Engine.open(tmp_path), questions(data / "answers" / "covid-papers")
    assert share_right(engine, asked, "full", first_passage) >= 0.60
    assert share_right(engine, asked[::5], "deep", first_passage) >= 0.63
    assert share_right(engine, asked[::5], "deep", lambda hit: hit.snippet) >= 0.51
    assert share_unanswered(engine, asked[::5]) < 0.1
    assert share_unanswered(engine, questions(data / "answers" / "xquad-en")[::12]) > 0.9


@pytest.mark.parametrize(
    ("name", "language", "embedder", "floor"),
    [
        ("xquad-en", "english", DEFAULT_MODEL, 0.94),
        ("xquad-de", "german", MULTILINGUAL_MODEL, 0.92),
        ("xquad-zh", "chinese", MULTILINGUAL_MODEL, 0.95),
    ],
)
def test_articles_get_the_model_of_their_language(data, tmp_path, name, language, embedder, floor):
    report = update_index(tmp_path, [data / "answers" / name])
    engine = Engine.open(tmp_path)
    assert (report.language, report.notes, engine.status()["model"]) == (language, [], embedder)
    assert share_right(engine, questions(data / "answers" / name), "full", first_passage) >= floor


def test_a_question_finds_articles_in_another_language(data, tmp_path):
    update_index(tmp_path, [data / "answers" / "xquad-en"], model="multilingual")
    for name, floor in (("xquad-de", 0.85), ("xquad-zh", 0.82)):
        scored = evaluate(Engine.open(tmp_path), read_queryset(data / "answers" / name), depth=10)
        assert scored.metrics["nDCG@10"] >= floor
