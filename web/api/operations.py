"""What an endpoint takes. With its docstring and return type, that is its OpenAPI description."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NotRequired, TypedDict

from flask import request

from semplex.core.errors import SemplexError
from semplex.core.limits import LONGEST_QUERY
from semplex.search.engine import MODES
from semplex.web.parameters import LARGEST_K, MOST_REPEATS, whole_number

API_PREFIX = "/api"
DEFAULT_K = 10


class Refusal(TypedDict):
    """`error` names the cause. An unknown concept has `suggestions` too."""

    error: str
    suggestions: NotRequired[list[str]]


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    schema: dict[str, Any]
    example: str = ""  # a request with it, if it is required

    def text(self) -> str:
        if self.example and self.name not in request.args:
            raise SemplexError(f"{self.name} is missing. Give it as in {self.example}.")
        return request.args.get(self.name, "")

    def number(self) -> int:
        schema = self.schema
        return whole_number(
            self.name, default=schema["default"], least=schema["minimum"], most=schema["maximum"]
        )

    def count(self) -> int | None:
        return (
            whole_number(self.name, default=0, least=1, most=self.schema["maximum"]) if self.text() else None
        )


@dataclass(frozen=True)
class Operation:
    parameters: tuple[Parameter, ...]
    status: HTTPStatus
    json: type | None  # of the body
    form: tuple[Parameter, ...]


OPERATIONS: dict[str, Operation] = {}  # by the view's module and name


def takes[V: Callable[..., Any]](
    *parameters: Parameter,
    status: HTTPStatus = HTTPStatus.OK,
    json: type | None = None,
    form: tuple[Parameter, ...] = (),
) -> Callable[[V], V]:
    def note(view: V) -> V:
        OPERATIONS[key_of(view)] = Operation(parameters, status, json, form)
        return view

    return note


def key_of(view: Callable[..., Any]) -> str:
    return f"{view.__module__}.{view.__qualname__}"


def text(name: str, meaning: str, example: str = "") -> Parameter:
    return Parameter(name, meaning, {"type": "string", "maxLength": LONGEST_QUERY}, example)


def texts(name: str, meaning: str, example: str = "") -> Parameter:
    return Parameter(
        name, meaning, {"type": "array", "items": {"type": "string"}, "maxItems": MOST_REPEATS}, example
    )


def number(name: str, meaning: str, default: int, least: int, most: int) -> Parameter:
    return Parameter(
        name, meaning, {"type": "integer", "default": default, "minimum": least, "maximum": most}
    )


def count(name: str, meaning: str, most: int) -> Parameter:
    """It has no default."""
    return Parameter(name, meaning, {"type": "integer", "minimum": 1, "maximum": most})


def choice(name: str, meaning: str, values: Iterable[str], example: str = "") -> Parameter:
    return Parameter(name, meaning, {"type": "string", "enum": list(values)}, example)


def flag(name: str, meaning: str) -> Parameter:
    return number(name, f"1 {meaning}", 0, 0, 1)


def upload(name: str, meaning: str) -> Parameter:
    return Parameter(name, meaning, {"type": "string", "format": "binary"})


K = number("k", "How long a list may be.", DEFAULT_K, 1, LARGEST_K)
QUESTION = (  # what `Question.from_request` reads beside `q`
    choice("mode", "full by default. keyword is plain BM25; deep reads the best passages.", MODES),
    text("sort", "relevance, newest, oldest, erank, trending, FIELD or -FIELD."),
    flag("literal", "turns off spelling correction."),
    flag("partial", "finishes a half-typed last word."),
    texts("filter", "Filters to add to q."),
    texts("without", "Expansions to leave out."),
)
