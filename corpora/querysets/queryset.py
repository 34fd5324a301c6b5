"""Queries and their relevance judgments."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import at_line, open_lines, printable
from semplex.corpora.formats.data.jsonl import parse_object
from semplex.corpora.querysets.graded import is_marked, unescape
from semplex.corpora.querysets.tables import find_columns, read_columns
from semplex.corpora.querysets.topics import read_topics
from semplex.corpora.records.record import identifier
from semplex.corpora.records.rows import Row

# Column names, in lower case and without punctuation.
QUERY_ID = ("queryid", "qid", "id", "topicid", "topic", "query")
QUERY_TEXT = ("text", "querytext", "query", "question", "title")
DOCUMENT_ID = ("corpusid", "docid", "documentid", "docno", "pid", "document", "doc")
GRADE = ("score", "relevance", "grade", "rel", "label", "judgment")


@dataclass(frozen=True)
class QuerySet:
    """The text of each query by its id, and for each judged query the grade of each document.

    If it was read from files, `lines` has the line of each judgment by query and document, and
    `repeated` the lines that only repeat an earlier judgment. `operators` is set if the queries were
    graded in semplex, where their quotes, signs and filters were obeyed.
    """

    queries: dict[str, str]
    judgments: dict[str, dict[str, int]]
    lines: dict[tuple[str, str], int] = field(default_factory=dict, compare=False)
    repeated: tuple[int, ...] = field(default=(), compare=False)
    operators: bool = False

    @property
    def judged(self) -> dict[str, str]:
        """The text of each query that has judgments."""
        return {query: text for query, text in self.queries.items() if query in self.judgments}


def read_queryset(folder: str | os.PathLike[str], split: str = "test") -> QuerySet:
    """Read `queries.jsonl` and `qrels/<split>.tsv` of a BEIR folder. Unjudged queries are kept."""
    folder = Path(folder)
    queries = next(filter(Path.is_file, (folder / "queries.jsonl", folder / "queries.jsonl.gz")), None)
    if queries is None:
        raise SemplexError(
            f"{printable(folder)} is not a query set. Name a folder with queries.jsonl and qrels/{split}.tsv."
        )
    qrels = folder / "qrels" / f"{split}.tsv"
    if not qrels.is_file():
        others = ", ".join(sorted(path.stem for path in qrels.parent.glob("*.tsv")))
        remedy = f"Choose one of the splits {others}." if others else "Put the judgments there."
        raise SemplexError(f"{printable(qrels)} does not exist. {remedy}")
    return read_query_files(queries, qrels)


def read_query_files(queries: Path, qrels: Path, topic_field: str | None = None) -> QuerySet:
    """Read queries (TREC topics, JSONL, TSV or CSV) and judgments (TSV, CSV or TREC qrels).

    A faulty row, or a judgment of an unknown query, raises SemplexError with the file and line.
    """
    lines = _lines(queries)
    texts = _read_queries(queries, lines, topic_field)
    if is_marked(lines):
        return replace(_read_judgments(qrels, texts, unescape), operators=True)
    return _read_judgments(qrels, texts)


def read_queries(queries: Path) -> dict[str, str]:
    """Read queries alone: the text of each by its id."""
    return _read_queries(queries, _lines(queries), None)


def read_qrels(qrels: Path) -> QuerySet:
    """Read judgments alone, to score saved runs. The text of each query is empty.

    Grades that were given in semplex are known by the queries in their folder, and are read with those.
    """
    queries = qrels.absolute().parent.parent / "queries.jsonl"
    is_own = (
        qrels.suffix == ".tsv"
        and queries.is_file()
        and queries.stat().st_size
        and is_marked(_lines(queries)[:1])
    )
    return read_query_files(queries, qrels) if is_own else _read_judgments(qrels, None)


def _read_queries(path: Path, lines: list[str], topic_field: str | None) -> dict[str, str]:
    queries: dict[str, str] = {}
    for number, cells in _query_rows(path, lines, topic_field):
        with at_line(path, number):
            if len(cells) != 2 or not all(cells):
                raise SemplexError("expected an id and a query. Put a tab between them, or quote the query.")
            query, text = cells
            if queries.setdefault(query, text) != text:
                raise SemplexError(f"query {query!r} has another text above. Give each query its own id.")
    if not queries:
        raise SemplexError(f"{printable(path)} holds no queries. Add rows of id and text.")
    return queries


def _query_rows(path: Path, lines: list[str], topic_field: str | None) -> Iterable[Row]:
    first = next(filter(str.strip, lines)).lstrip()
    if first.startswith("<"):
        return read_topics(path, "".join(lines), topic_field)
    if topic_field:
        raise SemplexError(f"{printable(path)} does not hold TREC topics. Leave out --topic-field.")
    if first.startswith("{"):
        return _json_queries(path, lines)
    return read_columns(path, lines, QUERY_ID, QUERY_TEXT)


def _json_queries(path: Path, lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            with at_line(path, number):
                record = parse_object(line)
                columns = find_columns(list(record), (QUERY_ID, QUERY_TEXT))
                if not columns:
                    raise SemplexError('the query lacks an id or a text. Give it the keys "_id" and "text".')
                query, text = (list(record.values())[column] for column in columns)
                yield number, [identifier(query), str(text or "").strip()]


def _read_judgments(
    path: Path, queries: dict[str, str] | None, read_id: Callable[[str], str] = str
) -> QuerySet:
    """A number names its query with or without leading zeros: TREC's topic 051 is 51 in its qrels."""
    padded = {query.lstrip("0"): query for query in queries or () if query.isdecimal()}
    judgments: dict[str, dict[str, int]] = {}
    lines: dict[tuple[str, str], int] = {}
    repeated = []
    for number, cells in read_columns(path, _lines(path), QUERY_ID, DOCUMENT_ID, GRADE):
        with at_line(path, number):
            query, document, grade = _judgment(cells)
            document = read_id(document)
            if queries is not None and query not in queries:
                if query.lstrip("0") not in padded or padded[query.lstrip("0")] in judgments:
                    raise SemplexError(
                        f"query {query!r} is not among the queries. Add it, or remove this row."
                    )
                queries[query] = queries.pop(padded.pop(query.lstrip("0")))
            earlier = judgments.setdefault(query, {}).setdefault(document, grade)
            if earlier != grade:
                raise SemplexError(
                    f"{document!r} has grade {earlier} for query {query!r} above. Keep one row."
                )
        if lines.setdefault((query, document), number) != number:
            repeated.append(number)
    if not judgments:
        raise SemplexError(
            f"{printable(path)} holds no judgments. Add rows of query id, document id and grade."
        )
    return QuerySet(queries or dict.fromkeys(judgments, ""), judgments, lines, tuple(repeated))


def _judgment(cells: list[str]) -> tuple[str, str, int]:
    if len(cells) == 4:  # TREC's second column has no meaning
        del cells[1]
    if len(cells) != 3 or not all(cells):
        raise SemplexError("expected a query id, a document id and a grade. Put tabs between them.")
    query, document, grade = cells
    whole = re.fullmatch(r"([-+]?\d{1,9})(?:[.,]0*)?(?:[eE][-+]?0+)?", grade)
    if not whole:
        raise SemplexError(f"the grade {grade!r} is not a whole number. Use grades such as 0, 1 and 2.")
    return query, document, int(whole[1])


def _lines(path: Path) -> list[str]:
    with open_lines(path) as file:
        lines = list(file)
    if not any(map(str.strip, lines)):
        raise SemplexError(f"{printable(path)} is empty. Check that it is the right file.")
    return lines
