import socket

import pytest

from semplex.corpora.errors import SemplexError
from semplex.web.server import serve


def test_a_busy_port_is_explained(engine):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SemplexError, match="in use"):
        serve(engine, "127.0.0.1", taken.getsockname()[1], pytest.fail)


@pytest.mark.parametrize(("host", "port", "remedy"), [("", 0, "--host"), ("127.0.0.1", 70_000, "--port")])
def test_a_bad_address_is_explained(engine, host, port, remedy):
    with pytest.raises(SemplexError, match=remedy):
        serve(engine, host, port, pytest.fail)
