"""The forecast of each period's trending list, against "the same as last period".

    python benchmarks/trends.py INDEX [--by year|month|day]

Each list and each forecast comes from `Engine.trends(until=...)`, which counts no later document.
"""

import argparse
from itertools import pairwise
from statistics import mean

from scipy.stats import wilcoxon

from semplex.search import Engine

MOST_PERIODS = 120  # the last ones


def f_score(guessed, actual):
    return 2 * len(set(guessed) & set(actual)) / (len(guessed) + len(actual))


def scores(engine, by):
    """By period that has a list: the F-score of the forecast, and that of the list before."""
    whole = engine.trends(by=by)
    labels = [one["period"] for one in whole["periods"] if one["documents"]][1:][-MOST_PERIODS - 1 :]
    reports = (engine.trends(by=whole["by"], until=label) for label in labels)
    known = [(one["periods"][-1]["trending"], one["next"]) for one in reports if one["periods"]]
    return [
        (f_score(forecast, actual), f_score(last, actual))
        for (last, forecast), (actual, _) in pairwise(known)
        if actual
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--by", choices=["year", "month", "day"])
    arguments = parser.parse_args()
    if not (rows := scores(Engine.open(arguments.index).pinned(), arguments.by)):
        parser.exit(1, "Too few periods have a trending list.\n")
    forecast, same = zip(*rows, strict=True)
    wins, losses = sum(one > other for one, other in rows), sum(one < other for one, other in rows)
    chance = wilcoxon(forecast, same).pvalue if wins + losses else 1
    print(
        f"F-score over {len(rows)} periods: forecast {mean(forecast):.3f}, the same as last {mean(same):.3f}"
    )
    print(f"{wins} won, {losses} lost; p = {chance:.2g} by Wilcoxon's test")


if __name__ == "__main__":
    main()
