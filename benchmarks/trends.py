"""The forecast of each period's trending list, against "the same as last period".

    python benchmarks/trends.py INDEX [--by year|month|day]

Each list and each forecast is made with no later document counted. The forecast is scored in every period,
also where `semplex trends --until` would have withheld it.
"""

import argparse
from itertools import pairwise
from statistics import mean

from scipy.stats import wilcoxon

from semplex.knowledge.trends.lists import f_score
from semplex.search import Engine
from semplex.search.trends.dating import periods_of
from semplex.search.trends.study import Study
from semplex.search.trends.timeline import Timeline

MOST_PERIODS = 120  # the last ones
LIST_LENGTH = 10


def known_at(engine, unit, label):
    """At the end of a period: its trending list, the forecast, and whether users would have seen that."""
    lists = Study(engine.snapshot, Timeline.whole(periods_of(engine.snapshot, unit, label))).lists(
        LIST_LENGTH
    )
    return (
        list(lists.trending.values())[-1],
        lists.forecasts[-1],
        bool(engine.trends("", unit, label)["next"]),
    )


def scores(engine, by):
    """By period that has a list: the F-scores of the forecast and of the list before, and if it was shown."""
    periods = periods_of(engine.snapshot, by)
    labels = [label for label, size in zip(periods.labels, periods.members.sizes, strict=True) if size]
    known = [known_at(engine, periods.unit, label) for label in labels[1:][-MOST_PERIODS - 1 :]]
    return [
        (f_score(forecast, actual), f_score(last, actual), is_shown)
        for (last, forecast, is_shown), (actual, _, _) in pairwise(known)
        if actual
    ]


def compare(name, rows):
    forecast, same, _ = zip(*rows, strict=True)
    wins, losses = sum(one > other for one, other, _ in rows), sum(one < other for one, other, _ in rows)
    chance = wilcoxon(forecast, same).pvalue if wins + losses else 1
    print(
        f"{len(rows)} {name}: F-score {mean(forecast):.3f} against {mean(same):.3f}; "
        f"{wins} won, {losses} lost; p = {chance:.2g} by Wilcoxon's test"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--by", choices=["year", "month", "day"])
    arguments = parser.parse_args()
    if not (rows := scores(Engine.open(arguments.index).pinned(), arguments.by)):
        parser.exit(1, "Too few periods have a trending list.\n")
    compare("periods", rows)
    if shown := [row for row in rows if row[-1]]:
        compare("in which it was shown", shown)


if __name__ == "__main__":
    main()
