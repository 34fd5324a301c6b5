"""Each feature as a user calls it: from Python, on the command line and over HTTP.

An interface's `features` maps a feature's name to a function of one request from `workload.py`.
"""

import io
import json
import os
import re
import subprocess
import sys
import time
import uuid
from collections import deque
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from semplex.indexer import add_documents, export_knowledge, update_index
from semplex.search import Engine
from semplex.search.evaluation import evaluate, read_queryset
from semplex.search.exporting.formats import all_matches, export

PLAIN_SEARCHES = ("full", "phrase", "prefix", "filter", "typo", "cites")  # they differ only in the query
TOPICS = ("topics", "topics of a query")
FAR_OFFSET = 990
POLL_SECONDS = 0.005
SEMPLEX = Path(sys.executable).with_name("semplex")
SLOWING_VARIABLES = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")  # containers often set them
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in SLOWING_VARIABLES}


def run(*command):
    done = subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode()}")


class Python:
    def __init__(self, index):
        self.index, self.engine = index, Engine.open(index)
        self.features = dict.fromkeys(PLAIN_SEARCHES, self.search) | {
            "keyword": lambda query: self.search(query, mode="keyword"),
            "deep": lambda query: self.search(query, mode="deep"),
            "passages": lambda query: self.search(query, passages=3),
            "sort": lambda query: self.search(query, sort="newest"),
            "facets": lambda query: self.engine.search(query).to_json(facets=True),
            "completion": self.engine.complete,
            "far page": lambda query: self.search(query, offset=FAR_OFFSET),
            "related": self.engine.related,
            "concept page": self.engine.concept,
            "path": lambda ends: self.engine.concept_path(*ends),
            "read": self.engine.read,
            **dict.fromkeys(TOPICS, lambda query: self.engine.topics(query, assignments=False)),
            "trends": self.engine.trends,
            "matches as CSV": lambda query: export(all_matches(partial(self.engine.search, query)), "csv"),
            "document page": lambda id: (self.engine.document(id), self.engine.explore_document(id)),
            "evaluation": lambda folder: evaluate(self.engine, read_queryset(folder), "full"),
            "export": lambda part: deque(export_knowledge(index, part), 0),
            "rescan": lambda _: update_index(index),
            "update": self.update,
        }

    def search(self, query, **options):
        return self.engine.search(query, **options).to_json()

    def update(self, text):
        add_documents(self.index, [{"id": uuid.uuid4().hex, "text": text}])


class CommandLine:
    """A new process for every call."""

    def __init__(self, index, scratch):
        self.index, self.notes = index, scratch / "notes"
        self.features = dict.fromkeys(PLAIN_SEARCHES, self.search) | {
            "keyword": lambda query: self.search(query, "--mode", "keyword"),
            "deep": lambda query: self.search(query, "--mode", "deep"),
            "passages": lambda query: self.search(query, "--passages", "3"),
            "sort": lambda query: self.search(query, "--sort", "newest"),
            "facets": lambda query: self.search(query, "--facets"),
            "related": lambda ids: self.run("related", "--", *ids),
            "concept page": lambda name: self.run("concept", "--", name),
            "path": lambda ends: self.run("concept", "--to", ends[1], "--", ends[0]),
            "read": lambda id: self.run("read", "--", id),
            **dict.fromkeys(TOPICS, lambda query: self.run("topics", *query.split())),
            "trends": lambda query: self.run("trends", query),
            "matches as CSV": lambda query: self.search(query, "--format", "csv"),
            "document page": lambda id: self.run("document", "--", id),
            "evaluation": lambda folder: self.run("eval", folder),
            "export": lambda part: self.run("export", part),
            "rescan": lambda _: self.run("index"),
            "update": self.update,
        }

    def run(self, command, *arguments):
        run(SEMPLEX, command, "--index", self.index, *arguments)

    def search(self, query, *options):
        self.run("search", *options, "--", query)

    def update(self, text):
        self.notes.mkdir(exist_ok=True)
        (self.notes / f"{uuid.uuid4().hex}.txt").write_text(text)
        self.run("index", self.notes)


class Http:
    """One connection, kept alive. Work in the background is timed until the server says that it is done."""

    def __init__(self, connection):
        self.connection = connection
        self.features = dict.fromkeys(PLAIN_SEARCHES, self.search) | {
            "keyword": lambda query: self.search(query, mode="keyword"),
            "deep": lambda query: self.search(query, mode="deep"),
            "passages": lambda query: self.search(query, passages=3),
            "sort": lambda query: self.search(query, sort="newest"),
            "facets": lambda query: self.search(query, facets=1),
            "completion": lambda text: self.get("/api/complete", q=text),
            "far page": lambda query: self.search(query, offset=FAR_OFFSET),
            "search page": lambda query: self.get("/", q=query),
            "related": lambda ids: self.get("/api/related", id=ids),
            "concept page": lambda name: self.get("/concept", name=name),
            "path": lambda ends: self.get("/api/concept", name=ends[0], to=ends[1]),
            "read": lambda id: self.get("/api/read", id=id),
            **dict.fromkeys(TOPICS, lambda query: self.get("/api/topics", q=query)),
            "trends": lambda query: self.get("/api/trends", q=query),
            "matches as CSV": lambda query: self.get("/api/export", q=query, format="csv"),
            "document page": lambda id: self.get("/document", id=id),
            "evaluation": self.evaluate,
            "rescan": lambda _: self.change("/api/rescan"),
            "update": lambda text: self.change("/api/uploads", file=(f"{uuid.uuid4().hex}.txt", text)),
        }

    def request(self, method, url, **options):
        self.connection.request(method, url, **options)
        response = self.connection.getresponse()
        body = response.read()
        if response.status >= 300:
            sys.exit(f"{method} {url} got {response.status}: {body[:300]}")
        return body

    def get(self, path, **parameters):
        return self.request("GET", f"{path}?{urlencode(parameters, doseq=True)}")

    def post(self, path, **files):
        """Each file is a name and a text."""
        boundary, body = encode_multipart(
            {field: FileStorage(io.BytesIO(text.encode()), name) for field, (name, text) in files.items()}
        )
        headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"'}
        return json.loads(self.request("POST", path, body=body, headers=headers))

    def wait(self, path, is_running):
        while is_running(answer := json.loads(self.get(path))):
            time.sleep(POLL_SECONDS)
        if answer.get("error"):
            sys.exit(f"{path}: {answer['error']}")

    def search(self, query, **options):
        return self.get("/api/search", q=query, **options)

    def change(self, path, **files):
        self.post(path, **files)
        self.wait("/api/progress", lambda progress: progress["busy"])

    def evaluate(self, folder):
        paths = {"queries": folder / "queries.jsonl", "qrels": folder / "qrels" / "test.tsv"}
        files = {field: (path.name, path.read_text()) for field, path in paths.items()}
        started = self.post("/api/evaluations", **files)
        self.wait(f"/api/evaluations/{started['id']}", lambda answer: answer["state"] == "running")


@contextmanager
def served(index):
    """Runs `semplex serve` on a free port of loopback. Yields the client and the server's process id."""
    command = [SEMPLEX, "serve", "--index", index, "--port", "0"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=ENVIRONMENT, **output) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:(\d+)", line) for line in server.stdout)
            address = next(filter(None, addresses), None) or sys.exit(f"Could not serve {index}.")
            with closing(HTTPConnection("127.0.0.1", int(address[1]))) as connection:
                yield Http(connection), server.pid
        finally:
            server.terminate()
