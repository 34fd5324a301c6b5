"""How often the first hit gives the answer, on questions whose answer is a span of one document.

    python benchmarks/answers.py --cache DIR

A question counts if the first hit is its document and the named text holds the span, whatever the spacing.
Each index is built with no option, except that of the questions in another language.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from judged import DATA, indexed

from semplex.search.evaluation import evaluate, read_queryset

ANSWERS = DATA / "answers"
OTHER_SUBJECTS = {  # for each collection, the questions that it cannot answer
    "covid-papers": "xquad-en",
    "xquad-en": "covid-papers",
    "xquad-de": "covid-papers",
    "xquad-zh": "covid-papers",
}
SLOW_STEP = 4  # the multilingual reader gets every fourth question
COLUMNS = ("document", "first passage", "first three passages", "snippet", "`answered` false")


def questions(name):
    """Each one's text, document and answer."""
    judgments = read_queryset(ANSWERS / name).judgments
    for query in map(json.loads, (ANSWERS / name / "queries.jsonl").read_text().splitlines()):
        (document,) = judgments[query["_id"]]
        yield query["text"], document, query["metadata"]["answer"]


def holds(text, answer):
    return "".join(answer.split()) in "".join(text.split())


def outcome(engine, mode, text, document, answer):
    """One truth for each of COLUMNS."""
    results = engine.search(text, 1, mode, operators=False, passages=3)
    passages = results.hits[0].passages if results.hits and results.hits[0].id == document else []
    return (
        bool(passages),
        any(holds(one.text, answer) for one in passages[:1]),
        any(holds(one.text, answer) for one in passages),
        any(holds(one.snippet.text, answer) for one in passages[:1]),
        results.answered is False,
    )


def print_answers(cache):
    print(f"| share | {' | '.join(COLUMNS)} | the same, on other subjects |\n|{' --- |' * 7}")
    for name, other in OTHER_SUBJECTS.items():
        engine = indexed(cache / name, ANSWERS / name)
        for mode in ("full", "deep"):
            step = SLOW_STEP if mode == "deep" and engine.status()["settings"]["multilingual"] else 1
            outcomes = [outcome(engine, mode, *question) for question in list(questions(name))[::step]]
            cells = [f"{fmean(column):.3f}" for column in zip(*outcomes, strict=True)]
            if mode == "deep":
                strange = [outcome(engine, mode, *question)[-1] for question in list(questions(other))[::4]]
                cells.append(f"{fmean(strange):.3f}")
            else:
                cells[-1:] = "", ""
            print(f"| {name}, {mode} | {' | '.join(cells)} |", flush=True)


def print_other_languages(cache):
    engine = indexed(cache / "xquad-en-multilingual", ANSWERS / "xquad-en", model="multilingual")
    print("\n| nDCG@10 on xquad-en | full |\n| --- | --- |")
    for name in ("xquad-en", "xquad-de", "xquad-zh"):
        figure = evaluate(engine, read_queryset(ANSWERS / name), depth=10).metrics["nDCG@10"]
        print(f"| questions of {name} | {figure:.3f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True, help="a folder to keep the indexes in")
    cache = parser.parse_args().cache
    print_answers(cache)
    print_other_languages(cache)


if __name__ == "__main__":
    main()
