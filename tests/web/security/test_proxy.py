"""The server behind a real nginx on loopback, set up by the block in the manual."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

MANUAL = Path(__file__).parents[3] / "docs" / "http.md"
NAME = "search.example.org"
FRAME = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
       uwsgi_temp_path uwsgi; scgi_temp_path scgi; %s }"""
LEFT_OUT = {  # of the manual's headers
    "as shown": "none",
    "default Host": "Host",
    "Host alone": "Via|X-Forwarded-\\w+",
    "no headers": "\\S+",
}
FORWARDED = {
    "X-Forwarded-Host": "localhost",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-For": "127.0.0.1",
    "Forwarded": "host=localhost;proto=https",
}


@pytest.fixture
def proxy(tmp_path):
    """Put nginx in front of a URL, and return its port."""
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("no nginx")
    certify = (
        f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout semplex.key -out semplex.crt"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)

    def launch(url, variant="as shown"):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        [block] = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)
        block = re.sub(rf"proxy_set_header ({LEFT_OUT[variant]}) .*", "", block)
        block = block.replace("http://127.0.0.1:8000", url.rstrip("/")).replace("/etc/ssl", str(tmp_path))
        (tmp_path / "nginx.conf").write_text(FRAME % block.replace("listen 443", f"listen 127.0.0.1:{port}"))
        process = stack.enter_context(
            subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        )
        stack.callback(process.kill)
        while not (tmp_path / "nginx.pid").exists():  # which it writes once it listens
            assert process.poll() is None
            time.sleep(0.01)
        return port

    with ExitStack() as stack:
        yield launch


def ask(connection, method, path, headers, body=None):
    with closing(connection):
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def through(port, method, path, headers=(), body=None):
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    connection = HTTPSConnection("127.0.0.1", port, context=trusting)
    return ask(connection, method, path, {"Host": f"{NAME}:{port}", **dict(headers)}, body)


@pytest.fixture(scope="module")
def resolving_browser(browser):
    """To this one, every name is the loopback address."""
    flags = ["--host-resolver-rules=MAP * 127.0.0.1", "--no-proxy-server", "--disable-background-networking"]
    return browser.browser_type.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.mark.parametrize("variant", LEFT_OUT)
def test_a_browser_unlocks_uploads_and_locks(resolving_browser, proxy, start, token, variant):
    from playwright.sync_api import expect

    address = f"https://{NAME}:{proxy(start(token), variant)}/documents"
    with resolving_browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(address)
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"A quokka smiles."}
        expect(page.locator("body.enhanced #drop")).to_be_visible()
        page.get_by_label("Choose files").set_input_files(file)
        expect(page.get_by_text("notes.txt is stored.")).to_be_visible()
        assert page.url == address
        assert [cookie["secure"] for cookie in context.cookies()] == [True]
        page.get_by_role("button", name="Lock", exact=True).click()
        expect(page.get_by_role("button", name="Unlock")).to_be_visible()
        assert context.cookies() == []


@pytest.mark.parametrize("variant", LEFT_OUT)
def test_a_program_writes_with_the_token_and_another_site_cannot(proxy, start, token, variant):
    port, bearer = proxy(start(token), variant), {"Authorization": f"Bearer {token}"}
    assert through(port, "POST", "/api/rescan", bearer)[0] == 202
    assert through(port, "POST", "/api/rescan")[0] in (401, 403)
    for foreign in ({"Origin": "https://evil.test"}, {"Sec-Fetch-Site": "cross-site"}):
        assert through(port, "POST", "/api/rescan", bearer | foreign)[0] == 403
    assert through(port, "GET", "/api//search?q=wing", bearer)[1]["Location"] == "/api/search?q=wing"


@pytest.mark.parametrize("variant", ["as shown", "default Host"])
def test_anyone_reads_and_a_form_without_fetch_metadata_gets_a_secure_cookie(proxy, start, token, variant):
    port = proxy(start(token), variant)
    assert json.loads(through(port, "GET", "/api/search?q=wing")[2])["hits"]
    for origin in ({}, {"Origin": f"https://{NAME}:{port}"}):
        form = origin | {"Content-Type": "application/x-www-form-urlencoded"}
        status, headers, _ = through(port, "POST", "/documents", form, f"token={token}")
        assert (status, headers["Location"]) == (303, "/documents")
        assert "; Secure" in headers["Set-Cookie"]


def test_a_server_without_a_token_refuses_the_proxy(proxy, start):
    status, _, body = through(proxy(start(None)), "POST", "/api/rescan")
    assert status == 403
    assert b"--token" in body


@pytest.mark.parametrize(
    ("has_token", "signs"), [(True, {}), (False, {"Via": "1.1 nginx", "Sec-Fetch-Site": "same-origin"})]
)
def test_forwarded_headers_are_no_way_round_the_rebinding_guard(start, token, has_token, signs):
    address = urlsplit(start(token if has_token else None)).netloc
    for headers in ({"Host": "evil.test"}, {"Origin": "https://evil.test"}):
        headers |= FORWARDED | signs
        assert ask(HTTPConnection(address), "GET", "/api/search?q=wing", headers)[0] == 403


def test_a_rebinding_page_cannot_pass_for_a_proxy(resolving_browser, start, token):
    url = start(token).replace("127.0.0.1", "evil.test")
    with resolving_browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        assert page.goto(url).status == 403
        headers = FORWARDED | {"Via": "1.1 nginx", "Sec-Fetch-Site": "same-origin"}
        script = "async (headers) => (await fetch('/api/search?q=wing', { headers })).status"
        assert page.evaluate(script, headers) == 403
