"""The forecast of each period's trending list, against "the same as last period".

    python benchmarks/trends.py INDEX [--by year|month|day] [--speed]

Each list and each forecast is made with no later document counted. The forecast is scored in every period,
also where `semplex trends --until` would have withheld it.
"""

import argparse
from functools import partial
from itertools import pairwise
from statistics import mean
from time import process_time

from scipy.stats import wilcoxon

from semplex.knowledge.trends.lists import f_score
from semplex.search import Engine
from semplex.search.trends.dating import UNITS, periods_of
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


def time_calls(engine):
    """In CPU seconds. Run it twice after installing, as the first run compiles the kernels."""
    first, later = (engine.search(query) for query in ("water", "system"))
    calls = {
        "a search's timeline, the first": lambda: first.timeline,
        "a search's timeline, a later one": lambda: later.timeline,
        "trends, the first": engine.trends,
        **{f"trends by {unit}": partial(engine.trends, by=unit) for unit in UNITS},
    }
    for name, call in calls.items():
        started = process_time()
        call()
        print(f"{process_time() - started:7.3f}  {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--by", choices=UNITS)
    parser.add_argument("--speed", action="store_true", help="time the calls instead")
    arguments = parser.parse_args()
    engine = Engine.open(arguments.index).pinned()
    if arguments.speed:
        time_calls(engine)
        return
    if not (rows := scores(engine, arguments.by)):
        parser.exit(1, "Too few periods have a trending list.\n")
    compare("periods", rows)
    if shown := [row for row in rows if row[-1]]:
        compare("in which it was shown", shown)


if __name__ == "__main__":
    main()
