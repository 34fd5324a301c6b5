"""The OpenAPI description, made from the routes and the types of their answers."""

import inspect
import re
from collections.abc import Callable, Iterator
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import msgspec
from flask import Blueprint, Flask, Response, request

from semplex.web.api.operations import API_PREFIX, OPERATIONS, Operation, Refusal, key_of, takes
from semplex.web.security.guards import READING_METHODS

type Json = dict[str, Any]
_PLACEHOLDER = re.compile(r"<(\w+)>")
_REFERENCE = "#/components/schemas/{name}"


class _Endpoint(NamedTuple):
    path: str
    method: str
    name: str
    view: Callable[..., Any]
    operation: Operation

    @property
    def answers(self) -> tuple[Any, ...]:
        """The types that it may answer with, without a status or headers that go with them."""
        returned = get_type_hints(self.view)["return"]
        returned = get_args(returned)[0] if get_origin(returned) is tuple else returned
        return get_args(returned) if isinstance(returned, UnionType) else (returned,)


def openapi_routes(app: Flask) -> Blueprint:
    routes, described = (
        Blueprint("openapi", __name__, url_prefix=API_PREFIX),
        cache(lambda: describe_api(app)),
    )

    @routes.get("/openapi.json")
    @takes()
    def description() -> dict[str, Any]:
        """This description."""
        return {**described(), "servers": [{"url": request.script_root or "/"}]}

    return routes


def describe_api(app: Flask) -> Json:
    endpoints = list(_endpoints(app))
    named = (kind for one in endpoints for kind in (*one.answers, one.operation.json))
    kinds = list(dict.fromkeys([Refusal, *(kind for kind in named if kind not in (Response, str, None))]))
    references, components = msgspec.json.schema_components(kinds, ref_template=_REFERENCE)
    schemas, paths = dict(zip(kinds, references, strict=True)), dict[str, Json]()
    for endpoint in endpoints:
        paths.setdefault(_PLACEHOLDER.sub(r"{\1}", endpoint.path), {})[endpoint.method.lower()] = _describe(
            endpoint, schemas
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "semplex", "version": version("semplex")},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _endpoints(app: Flask) -> Iterator[_Endpoint]:
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(f"{API_PREFIX}/"):
            view = app.view_functions[rule.endpoint]
            for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
                yield _Endpoint(
                    rule.rule, method, rule.endpoint.replace(".", "_"), view, OPERATIONS[key_of(view)]
                )


def _describe(endpoint: _Endpoint, schemas: dict[Any, Json]) -> Json:
    operation = endpoint.operation
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in _PLACEHOLDER.findall(endpoint.path)
    ] + [
        {
            "name": one.name,
            "in": "query",
            "required": bool(one.example),
            "description": one.meaning,
            "schema": one.schema,
        }
        for one in operation.parameters
    ]
    answer: Json = {"description": operation.status.phrase}
    if Response in endpoint.answers:
        answer["content"] = {"*/*": {}}
    elif operation.status != HTTPStatus.NO_CONTENT:
        options = [schemas[kind] for kind in endpoint.answers if kind is not Refusal]
        answer |= _as_json(options[0] if len(options) == 1 else {"anyOf": options})
    refusal = {"description": "Refused", **_as_json(schemas[Refusal])}
    described: Json = {
        "operationId": endpoint.name,
        "summary": inspect.getdoc(endpoint.view),
        "parameters": parameters,
        "responses": {str(operation.status.value): answer, "4XX": refusal, "507": refusal},
    }
    if operation.json:
        described["requestBody"] = {"required": True, **_as_json(schemas[operation.json])}
    elif operation.form:
        fields = {one.name: {**one.schema, "description": one.meaning} for one in operation.form}
        described["requestBody"] = {
            "content": {"multipart/form-data": {"schema": {"type": "object", "properties": fields}}}
        }
    if endpoint.method not in READING_METHODS:
        described["security"] = [{}, {"token": []}]  # on loopback, none is needed
    return described


def _as_json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
