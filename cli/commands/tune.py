"""`semplex tune`: fits the ranking to judged queries."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semplex.cli.display.output import note, print_json
from semplex.cli.options import index_option, json_option
from semplex.cli.querysets import load_queryset, queryset_options

if TYPE_CHECKING:
    from semplex.search.tuning.tuner import Tuning


@click.command()
@queryset_options
@click.option(
    "--mode",
    type=click.Choice(["full", "deep"]),
    default="full",
    show_default=True,
    help="deep also fits how much the reading of passages counts.",
)
@click.option("--reset", is_flag=True, help="Go back to the default weights.")
@index_option
@json_option
def tune(mode: str, reset: bool, index: Path, as_json: bool, **source: Any) -> None:
    """Fit the signals' weights to judged queries.

    The weights are saved only if they beat the defaults on queries that they were not fitted to.
    QUERYSET is a BEIR folder, with queries.jsonl and qrels/test.tsv. By default it is the grades
    that you gave on the search page.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.cli.display.preparing import prepare_mode
    from semplex.search import Engine, tuning

    if reset:
        if any(source.values()):
            raise click.UsageError("Give either a query set or --reset.")
        were_tuned = tuning.reset_weights(index)
        if as_json:
            print_json({"reset": were_tuned})
        else:
            click.echo("The default weights apply again." if were_tuned else "The weights were not tuned.")
        return
    announce_compilation()
    queryset = load_queryset(index, **source)
    prepare_mode(Engine.open(index), mode)
    outcome = tuning.tune(index, queryset, mode)
    for remark in outcome.notes:
        note(remark)
    if as_json:
        print_json(asdict(outcome))
    else:
        _print_outcome(outcome)


def _print_outcome(outcome: Tuning) -> None:
    from semplex.search.ranking.weights import COLUMNS, default_weights

    defaults, deep = default_weights(outcome.has_vectors), ", in deep mode" * (outcome.mode == "deep")
    click.echo(f"nDCG@10 on {outcome.queries:,} queries, {COLUMNS[outcome.has_vectors]}{deep}")
    click.echo(f"  default  {outcome.default:.4f}\n  tuned    {outcome.tuned:.4f}  cross-validated")
    changes = f"{outcome.wins:,} better, {outcome.losses:,} worse"
    click.echo(f"  gain    {outcome.gain:+.4f}  p = {outcome.p:.3f}; {changes}\n")
    if outcome.saved:
        click.echo(f"{'signal':<12}default   tuned")
        for name, weight in outcome.weights.items():
            click.echo(f"{name:<12}{defaults[name]:7.2f}{weight:8.2f}")
        click.echo("\nSaved. `semplex tune --reset` goes back to the defaults.")
    elif outcome.gain > 0:
        click.echo("Nothing was changed: so small a gain may be chance. More judged queries would tell.")
    else:
        click.echo("Nothing was changed: the fitted weights do not beat the defaults.")
