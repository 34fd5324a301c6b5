"""Tests that need another user, or mounts of their own. Linux's namespaces give both, to anybody."""

import inspect
import subprocess
import sys

import pytest

AS_A_USER = ["unshare", "--map-user=1000", "--map-group=1000"]
WITH_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def runner(prefix, folder):
    try:
        subprocess.run([*prefix, "true"], check=True, capture_output=True)
    except OSError, subprocess.CalledProcessError:
        pytest.skip("no user namespaces")

    def run(function):
        code = f"import runpy; runpy.run_path({inspect.getfile(function)!r})[{function.__name__!r}]()"
        done = subprocess.run(
            [*prefix, sys.executable, "-c", code], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    return run


@pytest.fixture
def as_a_user(tmp_path):
    """Run a function of a test file in an empty folder, as a user who is not root."""
    yield runner(AS_A_USER, tmp_path)
    subprocess.run(["chmod", "-R", "u+rwX", tmp_path], check=True)


@pytest.fixture
def with_mounts(tmp_path):
    """The same, with the right to mount."""
    return runner(WITH_MOUNTS, tmp_path)
