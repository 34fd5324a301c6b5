import os
import re
from pathlib import Path

import click
import pytest

from semplex.cli.main import COMMANDS

MANUAL = Path(__file__).parents[2] / "docs" / "cli.md"


def test_help_loads_no_numeric_library(start):
    output, errors = start(
        "--help", setup="import sys; sys.modules.update(numpy=None, numba=None)"
    ).communicate()
    assert errors == ""
    assert all(name in output for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_an_index_and_is_in_the_manual(name):
    flags = [flag for one in COMMANDS[name].params if isinstance(one, click.Option) for flag in one.opts]
    assert "--index" in flags
    manual = MANUAL.read_text()
    assert f"semplex {name}" in manual
    assert [flag for flag in flags if not re.search(rf"(?<![\w-]){flag}(?![\w-])", manual)] == []


@pytest.mark.parametrize("command", [["search", "wing"], ["status"], ["links"], ["serve"], ["index"]])
def test_a_missing_index_gets_the_remedy(semplex, command):
    result = semplex(*command, status=1)
    assert "semplex index" in result.stderr
    assert result.stdout == ""
    assert not Path(".semplex").exists()


def test_a_closed_pipe_is_quiet(start, sample_index):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("search", "wing", "--index", sample_index, stdout=writer)
    os.close(writer)
    assert [line for line in process.communicate()[1].splitlines() if not line.startswith("Compiling")] == []


def test_ctrl_c_while_indexing_is_quiet(semplex, notes, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("semplex.cli.display.progress.Lines.__call__", interrupt)
    assert semplex("index", notes, status=130).output == ""


def test_compilation_is_announced_once_and_only_when_it_happens(capsys):
    import numba

    from semplex.cli.display.compilation import ANNOUNCEMENT, announce_compilation

    kernels = [numba.njit(lambda: 1), numba.njit(lambda: 2)]
    for expected in (ANNOUNCEMENT + "\n", ""):
        with click.Context(click.Command("any")):
            announce_compilation()
            assert [kernel() for kernel in kernels] == [1, 2]
        assert capsys.readouterr().err == expected
