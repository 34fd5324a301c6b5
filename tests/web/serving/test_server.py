import json
import socket
from http.client import HTTPConnection
from queue import Queue
from threading import Thread
from urllib.parse import urlsplit

import pytest

from semplex.core.errors import SemplexError
from semplex.web.serving.server import serve


def test_a_busy_port_is_explained(engine):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SemplexError, match="in use"):
        serve(engine, "127.0.0.1", taken.getsockname()[1], pytest.fail)


@pytest.mark.parametrize(("host", "port", "remedy"), [("", 0, "--host"), ("127.0.0.1", 70_000, "--port")])
def test_a_bad_address_is_explained(engine, host, port, remedy):
    with pytest.raises(SemplexError, match=remedy):
        serve(engine, host, port, pytest.fail)


@pytest.mark.parametrize(("host", "made"), [("127.0.0.1", 0), ("0.0.0.0", 1)])
def test_a_token_is_made_only_off_loopback(engine, host, made):
    def stop(url):
        raise InterruptedError

    tokens = []
    with pytest.raises(InterruptedError):
        serve(engine, host, 0, stop, on_new_token=tokens.append)
    assert [len(token) >= 20 for token in tokens] == [True] * made


def test_a_body_that_waitress_refuses_gets_json(engine):
    urls = Queue()
    Thread(target=serve, args=(engine, "127.0.0.1", 0, urls.put), daemon=True).start()
    connection = HTTPConnection(urlsplit(urls.get(timeout=60)).netloc)
    connection.request("POST", "/api/uploads", headers={"Content-Length": str(2**40)})
    with connection.getresponse() as response:
        assert response.status == 413
        assert "128 MB" in json.load(response)["error"]
