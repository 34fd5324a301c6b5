"""The sample collection is whole: its links resolve and its judgments name what exists."""

import json
import re
from pathlib import Path

import pytest

SAMPLE = Path(__file__).resolve().parents[2] / "corpora" / "sample"
ARTICLES = SAMPLE / "articles"
LINK_TARGET = re.compile(r"\[[^]]+\]\(([^)]+)\)")


def article_id(path):
    return path.resolve().relative_to(ARTICLES).as_posix()


def lines_of(name):
    return (SAMPLE / name).read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def links():
    """Each article's id, with the ids that it links to."""
    return {
        article_id(path): {
            article_id(path.parent / target)
            for target in LINK_TARGET.findall(path.read_text(encoding="utf-8"))
        }
        for path in ARTICLES.rglob("*.md")
    }


@pytest.fixture(scope="module")
def query_ids():
    return [json.loads(line)["_id"] for line in lines_of("queries.jsonl")]


@pytest.fixture(scope="module")
def judgments():
    header, *rows = (line.split("\t") for line in lines_of("qrels/test.tsv"))
    assert header == ["query-id", "corpus-id", "score"]
    return rows


def test_there_are_at_least_sixty_articles(links):
    assert len(links) >= 60


def test_every_link_leads_to_another_article(links):
    for source, targets in links.items():
        assert targets, source
        assert targets <= links.keys() - {source}, source


def test_most_links_have_a_third_article_citing_both_ends(links):
    pairs = [{source, target} for source, targets in links.items() for target in targets]
    co_cited = [pair for pair in pairs if any(pair <= targets for targets in links.values())]
    assert len(co_cited) > len(pairs) / 2


def test_every_judgment_names_an_existing_query_and_article(links, query_ids, judgments):
    for query, article, score in judgments:
        assert query in query_ids
        assert article in links
        assert score in {"1", "2"}


def test_every_query_has_its_own_id_and_an_article_that_answers_it(query_ids, judgments):
    answered = {query for query, _, score in judgments if score == "2"}
    assert sorted(query_ids) == sorted(answered)
