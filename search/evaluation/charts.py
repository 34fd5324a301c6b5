"""Comparisons as inline SVG, as wide as their container. The classes are styled by templates/charts.css."""

from collections.abc import Callable, Iterable

from markupsafe import Markup

from semplex.search.evaluation.comparison import Change, Comparison

HEIGHT, MARGIN = 190, 20  # pixels; the margins hold the labels
BAR_WIDTH, WIDEST_STEP = 0.8, 5  # the share of a query's step that its bar fills; percent of the chart
INTERVAL_SPAN = 92  # percent of the chart, so that a dot at either end is whole


def change_chart(comparison: Comparison, link: Callable[[Change], str] | None = None) -> Markup:
    """A bar for each query's difference, from the largest win to the largest loss.

    `link` gives its URL. The bars are no tab stops, so offer the same links in a table.
    """
    changes = comparison.changes
    high, low = max(changes[0].difference, 0), min(changes[-1].difference, 0)
    scale = (HEIGHT - 2 * MARGIN) / (high - low or 1)
    zero, step = MARGIN + high * scale, min(100 / len(changes), WIDEST_STEP)
    bars = []
    for place, change in enumerate(changes):
        size = max(abs(change.difference) * scale, 1)
        bar = Markup(
            '<rect class="{}" x="{:.3f}%" y="{:.1f}" width="{:.3f}%" height="{:.1f}">'
            "<title>{}: {:.3f} to {:.3f}</title></rect>"
        ).format(
            "better" if change.difference > 0 else "worse" if change.difference < 0 else "same",
            50 + (place - len(changes) / 2 + (1 - BAR_WIDTH) / 2) * step,
            zero - size if change.difference > 0 else zero,
            step * BAR_WIDTH,
            size,
            change.text or change.query,
            change.before,
            change.after,
        )
        bars.append(Markup('<a href="{}" tabindex="-1">{}</a>').format(link(change), bar) if link else bar)
    gains = f"{len(comparison.wins):,} better, by up to {high:.2f}" if high else "none better"
    losses = f"{len(comparison.losses):,} worse, by up to {-low:.2f}" if low else "none worse"
    return Markup(
        '<svg class="chart" width="100%" height="{0}" role="{1}" aria-label="{2} by query: {3}; {4}">'
        '<line class="axis" x1="0" x2="100%" y1="{5:.1f}" y2="{5:.1f}"/>{6}<text x="0" y="12">{3}</text>'
        '<text x="100%" y="{0}" dy="-4" text-anchor="end">{4}</text></svg>'
    ).format(
        HEIGHT, "group" if link else "img", comparison.metric.name, gains, losses, zero, Markup().join(bars)
    )


def interval_chart(comparison: Comparison, group: Iterable[Comparison]) -> Markup:
    """The difference and its confidence interval beside a line at 0, on a scale that suits all of `group`."""
    ends = [0, *(end for one in group for end in one.interval or (one.difference,))]
    middle, span = (min(ends) + max(ends)) / 2, max(ends) - min(ends) or 1

    def x(value: float) -> str:
        return f"{50 + INTERVAL_SPAN * (value - middle) / span:.2f}%"

    low, high = comparison.interval or (comparison.difference, comparison.difference)
    return Markup(
        '<svg class="chart" width="100%" height="28" aria-hidden="true">'
        '<line class="axis" x1="{0}" x2="{0}" y1="0" y2="28"/><g class="{1}">'
        '<line class="interval" x1="{2}" x2="{3}" y1="14" y2="14"/><circle cx="{4}" cy="14" r="4.5"/>'
        "</g></svg>"
    ).format(x(0), comparison.verdict, x(low), x(high), x(comparison.difference))
