"""Several named systems, measured and compared in one call."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from semplex.core.errors import SemplexError
from semplex.corpora.querysets.queryset import QuerySet
from semplex.search.engine import Engine
from semplex.search.evaluation.comparison import compare
from semplex.search.evaluation.metrics import METRICS, Metric
from semplex.search.evaluation.run import Run
from semplex.search.evaluation.scoring import Evaluation, evaluate, score_saved_run

type System = Engine | tuple[Engine, str] | Run
type Row = dict[str, str | float | None]


@dataclass(frozen=True)
class Table:
    """`rows` and `per_query` are lists of flat dictionaries, as `pandas.DataFrame` takes them."""

    evaluations: dict[str, Evaluation]
    rows: list[Row]

    @property
    def per_query(self) -> list[Row]:
        return [
            {"system": name, "query": query, **values}
            for name, evaluation in self.evaluations.items()
            for query, values in evaluation.per_query.items()
        ]

    def __str__(self) -> str:
        lines = [list(self.rows[0]), *([_cell(value) for value in row.values()] for row in self.rows)]
        first, *others = (max(map(len, column)) for column in zip(*lines, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, cells, others, strict=True)]).rstrip()
            for name, *cells in lines
        )


def compare_systems(
    systems: Mapping[str, System],
    queryset: QuerySet,
    *,
    measures: tuple[Metric, ...] = METRICS,
    drop_self: bool = False,
) -> Table:
    """A system is an engine in full mode, an engine and a mode, or a saved run.

    Each after the first is compared with the first, by the first measure and a paired t-test.
    """
    if not systems:
        raise SemplexError('Name at least one system, as in {"default": engine}.')
    evaluations = {name: _measure(name, one, queryset, measures, drop_self) for name, one in systems.items()}
    first, rows = next(iter(evaluations.values())), list[Row]()
    for name, evaluation in evaluations.items():
        change = compare(evaluation, first, queryset.queries)
        against: Row = {
            "difference": change.difference,
            "p_value": change.p_value,
            "wins": len(change.wins),
            "losses": len(change.losses),
        }
        rows.append({"system": name, **evaluation.metrics, **(against if rows else dict.fromkeys(against))})
    return Table(evaluations, rows)


def _measure(
    name: str, system: System, queryset: QuerySet, measures: tuple[Metric, ...], drop_self: bool
) -> Evaluation:
    match (system, "full") if isinstance(system, Engine) else system:
        case Run() as run:
            evaluation = score_saved_run(run, queryset, measures)
        case (Engine() as engine, str(mode)):
            evaluation = evaluate(engine, queryset, mode, measures=measures, drop_self=drop_self)
        case _:
            raise SemplexError(f"The system {name!r} is no engine, engine and mode, or run.")
    return replace(evaluation, run=replace(evaluation.run, system=name))


def _cell(value: str | float | None) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)
