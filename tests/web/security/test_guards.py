import subprocess
import sys

import pytest

from semplex.web.app import create_app
from semplex.web.security.access import Access


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["evil.test", "localhost.evil.test", "127.0.0.1.evil.test", "[", "a@localhost"]
)
@pytest.mark.parametrize("path", ["/?q=glider", "/api/search?q=glider", "/document?id=g1"])
def test_a_foreign_host_is_refused(client, host, path):
    response = client.get(path, environ_overrides={"HTTP_HOST": host})
    assert response.status_code in (400, 403)
    assert "soars" not in response.text


@pytest.mark.parametrize(
    ("origin", "status"),
    [("http://localhost", 200), ("http://localhost:81", 403), ("https://evil.test", 403), ("null", 403)],
)
def test_only_the_servers_own_origin_is_answered(client, origin, status):
    assert client.get("/api/search?q=glider", headers={"Origin": origin}).status_code == status


def test_a_public_server_answers_to_any_name(engine):
    client = create_app(engine, Access(loopback_only=False)).test_client()
    assert client.get("/", headers={"Host": "search.test"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/nothing", "/api/search"])
def test_every_response_forbids_inline_and_foreign_script(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "script-src 'self';" in policy
    assert "unsafe" not in policy


def test_scripts_keep_their_type_whatever_the_system_says():
    code = """import mimetypes
mimetypes.add_type("text/plain", ".js")  # as some Windows registries do
import semplex.web.security.guards
assert mimetypes.guess_file_type("api.js")[0] == "text/javascript"
"""
    subprocess.run([sys.executable, "-c", code], check=True)
