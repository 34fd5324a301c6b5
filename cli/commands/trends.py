"""`semplex trends`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import inert, note, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted

if TYPE_CHECKING:
    from semplex.search.trends.reports import Shift, TrendsReport

BAR_WIDTH = 16  # characters
TRENDING_SHOWN = 4  # of each period's list


@click.command()
@click.argument("words", nargs=-1, metavar="[QUERY]...")
@click.option(
    "--by", type=click.Choice(["year", "month", "day"]), help="The period. By default it suits the dates."
)
@click.option("--until", metavar="DATE", help="Leave out the documents after this year, month or day.")
@click.option(
    "-k", type=click.IntRange(min=1), default=10, show_default=True, help="The length of the lists."
)
@index_option
@json_option
def trends(
    words: tuple[str, ...], by: str | None, until: str | None, k: int, index: Path, as_json: bool
) -> None:
    """Show what rises and fades over time.

    With a QUERY, show its matches' share of each period, and the trends among them.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    report = Engine.open(index).trends(" ".join(words), by, until, k)
    if as_json:
        print_json(report)
        return
    for notice in report["notices"]:
        note(notice)
    if report["documents"]:
        _print_periods(report)
        _print_shifts("Rising", report["rising"])
        _print_shifts("Fading", report["fading"])
        _print_lists(report)


def _print_periods(report: TrendsReport) -> None:
    """Those without any document are passed over."""
    periods = [one for one in report["periods"] if one["all"]]
    has_shares = any(one["documents"] < one["all"] for one in periods)
    sizes = [one["share"] if has_shares else one["documents"] for one in periods]
    greatest, width = max(sizes), len(f"{report['documents']:,}")
    click.secho(f"{counted(report['documents'], 'document')}, by {report['by']}", bold=True)
    for one, size in zip(periods, sizes, strict=True):
        share = f" {one['share']:>6.1%}" if has_shares else ""
        bar = "#" * max(round(BAR_WIDTH * size / greatest), size > 0)
        names = "(so far) " * one["unfinished"] + ", ".join(one["trending"][:TRENDING_SHOWN])
        click.echo(
            inert(
                f"{one['period']}  {one['documents']:>{width},}{share}  {bar:<{BAR_WIDTH}}  {names}"
            ).rstrip()
        )


def _print_shifts(heading: str, shifts: list[Shift]) -> None:
    if shifts:
        click.secho(f"\n{heading}", bold=True)
    for one in shifts:
        click.echo(
            inert(f"{one['before']:>7.1%} -> {one['after']:>6.1%} since {one['since']}  {one['concept']}")
        )


def _print_lists(report: TrendsReport) -> None:
    if report["lasting"]:
        click.secho("\nLasting\n  lists  in a row  returns", bold=True)
    for one in report["lasting"]:
        click.echo(
            inert(f"{one['periods']:>7}{one['persistence']:>10}{one['recurrence']:>9}  {one['concept']}")
        )
    if report["volatility"] is not None:
        click.echo(f"\nVolatility: {report['volatility']:.2f} (0: the list stays; 1: it is always new)")
    if report["next"]:
        click.echo(inert(f"Forecast for {report['next_period']}: {', '.join(report['next'])}"))
