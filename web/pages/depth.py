"""When the search page uses deep mode: for a question that was submitted, and never while it is typed."""

from dataclasses import dataclass

from semplex.indexer.snapshot import Snapshot
from semplex.search.answering.questions import is_question
from semplex.search.answering.reader import fetch_reader, has_reader
from semplex.web.parameters import Question

NOT_YET = "These results are from full mode, as the model that reads passages has not been downloaded yet."


@dataclass(frozen=True)
class Depth:
    question: Question  # with the mode to use
    is_offered: bool = False
    notice: str = ""


def choose_depth(question: Question, snapshot: Snapshot) -> Depth:
    """The page never waits for a download, and starts none unasked for an index that goes without models."""
    is_wanted = snapshot.manifest.model is not None or question.mode == "deep"
    if question.partial or question.typing or not is_wanted or not is_question(question.text):
        return Depth(question.unread())
    if question.mode not in ("", "deep"):
        return Depth(question, is_offered=True)
    if has_reader(snapshot):
        return Depth(question.but(mode="deep"), is_offered=True)
    fetch_reader(snapshot)
    return Depth(question.unread(), notice=NOT_YET)
