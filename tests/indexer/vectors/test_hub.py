"""Downloads from a mock hub on loopback."""

import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from semplex.indexer import SemplexError, update_index
from semplex.indexer.progress import no_progress
from semplex.indexer.storage.manifest import Model
from semplex.indexer.vectors.hub import DEFAULT_MODEL, PINNED, find_model, obtain_model
from semplex.indexer.vectors.model import identify_model, load_model, locate_model
from semplex.search import Engine

NAME, OLD, NEW = "some/model", "a" * 40, "b" * 40
WEIGHTS, DATA = "onnx/model.onnx", "onnx/tensors.bin"


class Hub(ThreadingHTTPServer):
    """Every model has the same `revisions`. `main` is the first of `heads`, and moves on once it is seen."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.revisions, self.heads = {OLD: files}, [OLD]
        self.requests, self.breaking = [], None  # the file whose download stops halfway


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        revision, _, file = self.path.partition("/resolve/")[2].partition("/")
        hub.requests.append((self.command, file))
        if revision == "main":
            revision = hub.heads.pop(0) if len(hub.heads) > 1 else hub.heads[0]
        body = hub.revisions.get(revision, {}).get(file, b"")
        is_gone = file == hub.breaking and "Range" in self.headers
        self.send_response(403 if is_gone else 200 if body else 404)
        body = b"" if is_gone else body
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", revision)
        self.end_headers()
        return body[: len(body) // 2] if file == hub.breaking else body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def hub(toy_model, tmp_path, monkeypatch):
    with Hub(contents(toy_model(tmp_path / "toy", data="tensors.bin"))) as server:
        endpoint = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HOME": str(tmp_path / "cache"),
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "DOWNLOAD_CHUNK_SIZE": 16,
        }
        for name, value in settings.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_model_and_its_external_data_are_downloaded_once_with_progress_in_bytes(hub):
    steps, files = [], hub.revisions[OLD]
    folder = obtain_model(NAME, lambda *step: steps.append(step))
    assert contents(folder) == files
    assert steps[-1][1:] == (len(files[DATA]), len(files[DATA]))
    assert load_model(folder).dimensions == 3
    hub.requests.clear()
    assert obtain_model(NAME, print) == folder
    assert hub.requests == []


@pytest.mark.parametrize(("file", "cause"), [(WEIGHTS, "no sentence model"), (DATA, f"lacks {DATA}")])
def test_a_model_without_its_weights_is_named_as_such(hub, file, cause):
    del hub.revisions[OLD][file]
    with pytest.raises(SemplexError, match=cause):
        obtain_model(NAME, no_progress)


def test_all_files_come_from_one_revision_although_the_model_changes_meanwhile(hub):
    hub.revisions[NEW], hub.heads = dict.fromkeys(hub.revisions[OLD], b"newer"), [OLD, NEW]
    assert contents(obtain_model(NAME, no_progress)) == hub.revisions[OLD]


def test_the_default_model_stays_at_its_revision_and_its_weights(hub):
    revision, weights = PINNED[DEFAULT_MODEL]
    files = {"tokenizer.json": b"{}", weights: b"tensors", "config.json": b"{}"}
    hub.revisions = {revision: files | {WEIGHTS: b"slower"}, OLD: {"tokenizer.json": b"newer"}}
    folder = obtain_model(DEFAULT_MODEL, no_progress)
    assert contents(folder) == files
    assert find_model(DEFAULT_MODEL) == folder


def test_safetensors_come_with_their_settings_and_last_layers(hub):
    files = dict.fromkeys(["tokenizer.json", "model.safetensors", "config.json"], b"{}")
    files |= dict.fromkeys(["2_Dense/model.safetensors", "2_Dense/config.json"], b"{}")
    files["modules.json"] = b'[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]'
    hub.revisions[OLD] = files | {"pytorch_model.bin": b"never wanted"}
    assert contents(obtain_model(NAME, no_progress)) == files


def test_a_moved_index_finds_its_model_in_a_revision_that_is_not_the_pinned_one(hub, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(PINNED, DEFAULT_MODEL, (OLD, WEIGHTS))
        folder = obtain_model(DEFAULT_MODEL, no_progress)
    assert locate_model(Model(str(folder / "elsewhere"), identify_model(folder))) == folder


@pytest.mark.parametrize("name", [NAME, DEFAULT_MODEL])
@pytest.mark.parametrize("file", [WEIGHTS, DATA])
def test_a_download_that_fails_halfway_leaves_no_model_and_is_finished_later(hub, monkeypatch, name, file):
    monkeypatch.setitem(PINNED, DEFAULT_MODEL, (OLD, WEIGHTS))
    hub.breaking = file
    with pytest.raises(SemplexError, match="could not be downloaded"):
        obtain_model(name, no_progress)
    assert find_model(name) is None
    hub.breaking = None
    assert contents(obtain_model(name, no_progress, insist=True)) == hub.revisions[OLD]
    assert hub.requests.count(("GET", "tokenizer.json")) == 1


def test_an_index_is_searchable_after_half_a_download_and_gets_its_vectors_later(hub, tmp_path, monkeypatch):
    monkeypatch.setitem(PINNED, DEFAULT_MODEL, (OLD, WEIGHTS))
    monkeypatch.setattr("semplex.indexer.vectors.hub.RETRY_SECONDS", 0)
    (tmp_path / "note.txt").write_text("A quokka smiles.")
    index, hub.breaking = tmp_path / "index", DATA
    assert "could not be downloaded" in update_index(index, [tmp_path / "note.txt"]).notes[0]
    assert Engine.open(index).search("quokka", mode="keyword").hits
    hub.breaking = None
    update_index(index)
    assert "vectors" in Engine.open(index).status()["stages"]
