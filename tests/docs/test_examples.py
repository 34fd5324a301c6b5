"""Runs each page's examples in order, as a reader would type them.

Two kinds take too long for that. `.ci/run` itself runs the lines that install and test semplex, and the
benchmark and training scripts are run only until they have accepted their arguments.
"""

import ast
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUN, NOT_CODE = ("sh", "console", "python"), ("text", "json", "nginx")
SETUP = re.compile(r"make (demo|test)\b|pip install uv\b|uv tool install ")
STAYING = {  # commands that run until they are stopped, and what each prints once it is ready
    "semplex serve": "Serving on",
    "semplex index --watch": "Watching for changes",
    "dask scheduler": "Scheduler at",
    "dask worker": "Registered to",
    "gunicorn": "Booting worker",
}
UNTIL_ARGUMENTS = """
import argparse, runpy, sys
accept = argparse.ArgumentParser.parse_args
argparse.ArgumentParser.parse_args = lambda parser: sys.exit(accept(parser) and print("accepted"))
name = sys.argv[1:][sys.argv[1] == "-m"]
sys.argv, sys.path[:0] = sys.argv[sys.argv.index(name) :], [".", "benchmarks"]
runpy.run_module(name.removesuffix(".py").replace("/", "."), run_name="__main__")
"""
STRICT = 'curl() { command curl --silent --show-error --fail-with-body --noproxy "*" "$@"; }\n'


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text())
    return [(token.info, token.content) for token in tokens if token.type in ("fence", "code_block")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


class Reader:
    def __init__(self, desk):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = os.environ | {"PATH": path, "HOME": str(desk), "HOST": "127.0.0.1", "SEMPLEX_TOKEN": ""}
        self.options = {"cwd": desk, "env": environment, "text": True, "stdin": subprocess.DEVNULL}
        self.ports = {port: free_port() for port in ("8000", "8080", "8786")}

    def run(self, *command, **options):
        done = subprocess.run(command, capture_output=True, timeout=600, **self.options | options)
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout}{done.stderr}"
        return done.stdout

    @contextmanager
    def staying(self, line):
        ready = next(text for start, text in STAYING.items() if line.startswith(start))
        port = f" --port {self.ports['8000']}" * line.startswith("semplex serve")
        command = ["bash", "-c", f"exec {line.partition('#')[0]}{port}"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, process_group=0, **pipes, **self.options) as process:
            try:
                assert any(ready in printed for printed in process.stdout), f"{line} ended"
                yield
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def sh(self, text):
        text = re.sub("|".join(self.ports), lambda port: self.ports[port[0]], text)
        lines = [line for line in text.splitlines() if not SETUP.match(line)]
        with ExitStack() as running:
            if "curl " in text:
                running.enter_context(self.staying("semplex serve"))
            for kind, group in groupby(lines, lambda line: line.startswith(("python ", *STAYING)) and line):
                if not kind:
                    self.run("bash", "-euc", STRICT + "\n".join(group))
                elif kind.startswith("python "):
                    arguments = shlex.split(kind, comments=True)[1:]
                    assert (
                        self.run(sys.executable, "-c", UNTIL_ARGUMENTS, *arguments, cwd=ROOT) == "accepted\n"
                    )
                else:
                    running.enter_context(self.staying(kind))
                    if kind.startswith("semplex serve"):
                        running.close()  # the lines after it are alternatives

    def console(self, text):
        command, _, printed = text.removeprefix("$ ").partition("\n")
        assert self.run("bash", "-c", command, cwd=self.options["cwd"] / "notes") == printed

    def python(self, text):
        self.run(sys.executable, "-c", "\n".join(map(with_its_value_checked, text.splitlines())))


def with_its_value_checked(line):
    """A comment that is a literal states the value of its line."""
    code, _, comment = line.partition("  # ")
    try:
        return f"assert {code} == {ast.literal_eval(comment)!r}"
    except SyntaxError, ValueError:
        return line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_block_names_its_language_so_that_none_escapes(page):
    assert [text for language, text in blocks(page) if language not in RUN + NOT_CODE] == []


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in RUN for kind, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, desk, request):
    if "./my-model" in page.read_text():
        (desk / "my-model").symlink_to(request.getfixturevalue("default_model"))
    reader = Reader(desk)
    for language, text in blocks(page):
        if language in RUN:
            getattr(reader, language)(text)
