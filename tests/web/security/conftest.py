from queue import Queue
from threading import Thread

import pytest

from semplex.web.serving.server import serve


@pytest.fixture(scope="session")
def token():
    return "correct-horse-battery"


@pytest.fixture
def own_engine(engine_of):
    """An engine whose index may be changed."""
    return engine_of({"stall": "wing stall", "bread": "bread"})


@pytest.fixture
def start(own_engine):
    """Serve it with waitress, and return the URL."""

    def launch(token):
        own_engine.search("wing").to_json()  # compile the kernels before a browser waits for them
        urls = Queue()
        arguments = own_engine, "127.0.0.1", 0, urls.put
        Thread(target=serve, args=arguments, kwargs={"token": token}, daemon=True).start()
        return urls.get(timeout=60)

    return launch
