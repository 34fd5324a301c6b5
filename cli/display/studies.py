"""What `eval` and `compare` share: the options that choose metrics, and how a study is shown."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import inert, note, print_json
from semplex.cli.querysets import FILE

if TYPE_CHECKING:
    from semplex.search.evaluation import Comparison, Evaluation, Study

MOST_CHANGED = 2  # queries listed in each direction
QUERY_WIDTH = 60  # characters

metric_option = click.option(
    "--metric",
    "metrics",
    multiple=True,
    metavar="NAME",
    help="Add nDCG, MAP, MRR, P, recall or judged at any cut-off, as in nDCG@20. Comparisons use the first.",
)
gain_option = click.option(
    "--gain",
    type=click.Choice(["linear", "exponential"]),
    default="linear",
    show_default=True,
    help="What a grade is worth in nDCG: itself, or 2^grade - 1.",
)
report_option = click.option("--report", type=FILE, help="Write the tables and charts as one HTML file.")


def show_study(study: Study, report: Path | None, as_json: bool) -> None:
    """The report is written last, so that a bad path does not cost the figures."""
    from semplex.search.evaluation import write_report
    from semplex.search.evaluation.study import TITLES

    for message in study.notes:
        note(message)
    if as_json:
        print_json(study.to_json())
    else:
        _print_figures(study.subject)
        if len(study.systems) > 1:
            _print_systems(study)
        for key, group in study.groups.items():
            _print_heading(
                f"{TITLES[key]}: {study.subject.run.name} minus each, in {study.subject.measures[0].label}"
            )
            _print_comparisons(group)
    if report:
        write_report(report, study)
        note(f"Wrote {click.format_filename(report)}.")


def _print_figures(scored: Evaluation) -> None:
    run = scored.run
    rows = [["queries", f"{len(scored.per_query):,}"]]
    rows += [["mode", run.mode], ["stages", ", ".join(run.stages)]] if run.mode else [["run", run.name]]
    for metric, value in zip(scored.measures, scored.metrics.values(), strict=True):
        rows.append([metric.name, f"{value:.4f}{metric.label.removeprefix(metric.name)}"])
    _print_table(rows)


def _print_systems(study: Study) -> None:
    _print_heading(f"Systems (nDCG with {study.subject.measures[0].gain} gain)")
    rows = [[one.run.name, *(f"{value:.4f}" for value in one.metrics.values())] for one in study.systems]
    _print_table([["system", *study.subject.metrics], *rows])


def _print_comparisons(group: Sequence[Comparison]) -> None:
    rows = [
        ["against", "its score", "difference", "95% interval", "p (paired t)", "wins/losses/ties", "verdict"]
    ]
    changes = [["against", "before", "after", "queries that changed most"]]
    for one in group:
        name = one.reference.run.name
        test = (
            ["{:+.4f} to {:+.4f}".format(*one.interval), f"{one.p_value:.2g}"] if one.interval else ["-", "-"]
        )
        tally = f"{len(one.wins)}/{len(one.losses)}/{one.ties}"
        rows.append([name, f"{one.before:.4f}", f"{one.difference:+.4f}", *test, tally, one.verdict])
        for place, change in enumerate(one.most_changed(MOST_CHANGED)):
            query = f"{change.query}  {shorten(change.text, QUERY_WIDTH, placeholder='...')}"
            changes.append(["" if place else name, f"{change.before:.3f}", f"{change.after:.3f}", query])
    _print_table(rows)
    if len(changes) > 1:
        click.echo()
        _print_table(changes)


def _print_heading(text: str) -> None:
    click.secho(f"\n{inert(text)}", bold=True)


def _print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo(inert("  ".join(map(str.ljust, row, widths, strict=False)).rstrip()))
