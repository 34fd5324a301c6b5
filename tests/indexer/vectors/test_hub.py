import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from semplex.indexer import SemplexError
from semplex.indexer.vectors.hub import obtain_model

FILES = {"tokenizer.json": b"{}", "onnx/model.onnx": bytes(100_000)}


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """The requests to a local mirror, where `some/model` has FILES and any other only a tokenizer."""
    seen = []

    class Mirror(BaseHTTPRequestHandler):
        def do_HEAD(self):
            seen.append(self.path)
            name, _, file = self.path.partition("/resolve/")
            file = file.partition("/")[2]
            body = FILES.get(file, b"") if name == "/some/model" or file == "tokenizer.json" else b""
            self.send_response(200 if body else 404)
            for header in {"Content-Length": len(body), "ETag": len(body), "X-Repo-Commit": "a" * 40}.items():
                self.send_header(*header)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        endpoint = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield seen
        server.shutdown()


def test_a_model_is_downloaded_once_with_progress_in_bytes(requests):
    steps = []
    folder = obtain_model("some/model", lambda *step: steps.append(step))
    assert {file: (folder / file).read_bytes() for file in FILES} == FILES
    assert steps[-1][1:] == (100_000, 100_000)
    requests.clear()
    assert obtain_model("some/model", print) == folder
    assert requests == []


def test_a_model_without_onnx_weights_is_named_as_such(requests):
    with pytest.raises(SemplexError, match="no ONNX sentence model"):
        obtain_model("torch/only", print)
