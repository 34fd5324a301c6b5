"""Reads the outline of an ONNX file without loading it. The field numbers are those of `onnx.proto`."""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

type Span = tuple[int, int]

# By message, the fields through which a tensor can be reached, and the message that each holds.
NESTING = {
    "model": {7: "graph", 25: "function"},
    "function": {7: "node", 11: "attribute"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph", 22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {13: "external"},
}
GRAPH, OUTPUT, NAME, KEY, VALUE = 7, 12, 1, 1, 2
VARINT, DELIMITED, FIXED_BYTES = 0, 2, {1: 8, 5: 4}  # protobuf's wire types


@dataclass(frozen=True)
class Outline:
    outputs: tuple[str, ...] = ()
    external_data: tuple[str, ...] = ()  # the files that hold its tensors, relative to its own folder


def read_outline(path: Path) -> Outline:
    """That of a broken file is empty: onnxruntime says what is wrong with it."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            whole = 0, len(data)
            graph = _fields(data, dict(_fields(data, whole))[GRAPH])
            outputs = [_text(data, span, NAME) for number, span in graph if number == OUTPUT]
            return Outline(tuple(outputs), tuple(sorted(set(_locations(data, whole, "model")))))
    except OSError, ValueError, LookupError, RecursionError:
        return Outline()


def _locations(data: mmap.mmap, span: Span, message: str) -> Iterator[str]:
    if message != "external":
        for number, inner in _fields(data, span):
            if number in NESTING[message]:
                yield from _locations(data, inner, NESTING[message][number])
    elif _text(data, span, KEY) == "location":
        yield _text(data, span, VALUE)


def _text(data: mmap.mmap, span: Span, number: int) -> str:
    start, end = dict(_fields(data, span))[number]
    return data[start:end].decode()


def _fields(data: mmap.mmap, span: Span) -> Iterator[tuple[int, Span]]:
    """The number and place of each field of a message that holds a message or a string."""
    at, end = span
    while at < end:
        tag, at = _varint(data, at)
        number, wire_type = divmod(tag, 8)
        if wire_type == DELIMITED:
            size, at = _varint(data, at)
            yield number, (at, at + size)
            at += size
        else:
            at = _varint(data, at)[1] if wire_type == VARINT else at + FIXED_BYTES[wire_type]


def _varint(data: mmap.mmap, at: int) -> tuple[int, int]:
    """The number, and the place after it."""
    value = 0
    for place in range(10):
        value |= (data[at + place] & 127) << 7 * place
        if data[at + place] < 128:
            return value, at + place + 1
    raise ValueError("not a number")
