"""A study as one HTML file that needs nothing else, and runs no script."""

import os
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from semplex.search.evaluation.charts import change_chart, interval_chart
from semplex.search.evaluation.runfile import write_text
from semplex.search.evaluation.study import TITLES, Study


def write_report(path: str | os.PathLike[str], study: Study) -> None:
    write_text(Path(path), [render_report(study)])


def render_report(study: Study) -> str:
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("report.html").render(
        study=study, titles=TITLES, change_chart=change_chart, interval_chart=interval_chart
    )
    return page.encode(errors="replace").decode()
