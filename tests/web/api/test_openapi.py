"""The API against its own description."""

import shutil

import pytest
import schemathesis
from flask import request
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from werkzeug.datastructures import ImmutableMultiDict

from semplex.search import Engine
from semplex.web.app import create_app

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
STALL = "flight/stall.md"
FULL_ANSWERS = [
    ("GET", "/api/search", {"q": "why do wings stall", "facets": 1, "passages": 2}),
    ("GET", "/api/export", {"q": "wing", "format": "ris"}),
    ("GET", "/api/complete", {"q": "boundary la"}),
    ("GET", "/api/document", {"id": STALL}),
    ("GET", "/api/read", {"id": STALL}),
    ("GET", "/api/related", {"id": [STALL, "astronomy/black-hole.md"]}),
    ("GET", "/api/links", {}),
    ("GET", "/api/concept", {}),
    ("GET", "/api/concept", {"name": "water"}),
    ("GET", "/api/concept", {"name": "wing", "to": "planet"}),
    ("GET", "/api/trends", {"q": "light", "by": "year"}),
    ("GET", "/api/status", {}),
    ("GET", "/api/judgments", {}),
    ("POST", "/api/evaluations", {"set": "sample"}),
]


class Watched(ImmutableMultiDict):
    """Notes which parameters an endpoint reads."""

    read = set()  # noqa: RUF012

    def __getitem__(self, name):
        self.read.add((request.method, request.path, name))
        return super().__getitem__(name)

    def getlist(self, name, type=None):
        self.read.add((request.method, request.path, name))
        return super().getlist(name, type)


@pytest.fixture(scope="module")
def api(sample_index, tmp_path_factory):
    index = shutil.copytree(sample_index, tmp_path_factory.mktemp("api") / "index")
    app = create_app(Engine.open(index))
    app.request_class = type("Request", (app.request_class,), {"parameter_storage_class": Watched})
    return schemathesis.openapi.from_wsgi("/api/openapi.json", app)


def test_any_request_gets_a_described_answer(api):
    for result in api.exclude(path_regex="rebuild|rescan").get_all_operations():  # those read all files again
        operation = result.ok()

        @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode))
        @settings(max_examples=10, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
        def check(case):
            case.call_and_validate(checks=CHECKS)

        check()


def test_the_description_is_valid_and_sums_up_every_operation(api):
    api.validate()
    operations = [one for path in api.raw_schema["paths"].values() for one in path.values()]
    assert all(one["summary"] for one in operations)
    assert len({one["operationId"] for one in operations}) == len(operations) > 20


@pytest.mark.parametrize(("method", "path", "query"), FULL_ANSWERS)
def test_a_full_answer_is_as_described_and_reads_only_described_parameters(api, method, path, query):
    operation = api[path][method]
    response = operation.Case(query=query).call_and_validate(checks=CHECKS)
    described = {one["name"] for one in api.raw_schema["paths"][path][method.lower()]["parameters"]}
    read = {name for *where, name in Watched.read if where == [method, path]}
    assert response.status_code in (200, 202)
    assert set(query) <= read <= described | {"typing", "token"}  # the page's own


def test_a_program_reads_a_document_in_parts(api, sample_index):
    client, document = api.app.test_client(), Engine.open(sample_index).document(STALL)
    parts = [
        client.get(f"/api/read?id={STALL}&offset={at}&k=1").json for at in range(len(document.passages) + 1)
    ]
    assert [one["text"] for part in parts for one in part["passages"]] == [
        one.text for one in document.passages
    ]
    assert (parts[0]["fields"], parts[0]["passage_count"]) == (document.fields, len(document.passages))
    assert client.get("/api/read?id=nothing").status_code == 404
