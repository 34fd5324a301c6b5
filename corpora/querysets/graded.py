"""The BEIR files of a query set that was graded in semplex. Their ids read back exactly.

Each query carries MARK. In a marked set, operators in queries are obeyed, and `\\uXXXX` in a document id
stands for a character that readers of tables would drop or change.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping

MARK = {"graded_in": "semplex"}
HEADER = ("query-id", "corpus-id", "score")

_MARKED = re.compile(r'"graded_in"\s*:\s*"semplex"')  # inside a JSON string, the quotes would be escaped
_FRAGILE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]|\A\s|\s\Z|(?<=\d)\.(?=0\Z)|\\(?=u[0-9a-f]{4})")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


def queries_file(queries: Mapping[str, str], *, is_marked: bool = True) -> str:
    records = (
        {"_id": query, "text": text, "metadata": MARK if is_marked else {}} for query, text in queries.items()
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def qrels_file(judgments: Mapping[str, Mapping[str, int]]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(HEADER)
    for query, grades in judgments.items():
        writer.writerows((query, _escape(id), grade) for id, grade in grades.items())
    return table.getvalue()


def is_marked(query_lines: Iterable[str]) -> bool:
    return any(map(_MARKED.search, query_lines))


def unescape(id: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), id)


def _escape(id: str) -> str:
    return _FRAGILE.sub(lambda match: f"\\u{ord(match[0]):04x}", id)
