import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from semplex.cli.main import main


@pytest.fixture
def semplex(tmp_path, monkeypatch):
    """Run a command in an empty folder, with colours on as in a terminal. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, color=True)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def report(semplex):
    """Run a command with --json, and parse all of its standard output."""
    return lambda *arguments: json.loads(semplex(*arguments, "--json").stdout)


@pytest.fixture
def notes(tmp_path):
    """Three documents. The two links of `birds` are each co-cited once, by `birds` itself."""
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "wings.md").write_text("# Wings\n\nA wing stalls at a steep angle.\n")
    (folder / "tides.md").write_text("# Tides\n\nThe moon pulls the ocean.\n")
    (folder / "birds.md").write_text("# Birds\n\nGulls glide [far](wings.md) over the [shore](tides.md).\n")
    return folder


@pytest.fixture
def start(tmp_path):
    """Start the program as a process of its own, after running the Python in `setup`."""
    processes = []

    def launch(*arguments, setup="", **options):
        # A shell starts background jobs with SIGINT ignored, and children inherit that.
        code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{setup}\n"
        code += "from semplex.cli.main import main; main()"
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | options
        command = [sys.executable, "-c", code, *map(str, arguments)]
        processes.append(subprocess.Popen(command, cwd=tmp_path, text=True, **options))
        return processes[-1]

    yield launch
    for process in processes:
        with process:
            process.kill()
