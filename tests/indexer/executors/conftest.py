import os
import shutil
import subprocess
import sys
import time

import pytest

PATIENCE = 60  # seconds; only a failing test waits this long
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
COVER = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1" || exit; shift; done; shift; exec "$@"'
# As sitecustomize.py it also binds the processes in which a worker runs its parsers.
REFUSE = """
import os, sys
def refuse(event, arguments):
    if event == "open" and not isinstance(arguments[0], int):
        if os.fsdecode(arguments[0]).startswith({folders!r}):
            raise FileNotFoundError(arguments[0])
sys.addaudithook(refuse)
"""
LOWER_MEMORY_LIMIT = "import semplex.corpora.files.worker as worker; worker.MOST_MEGABYTES = 150"


class Cluster:
    """A scheduler and workers on loopback, each a process that cannot see the `hidden` folders."""

    def __init__(self, home, hidden):
        from distributed import Client

        self.home, self.processes, self.workers = home, [], []
        self._prefix, self._environment = [], os.environ | {"TMPDIR": str(home)}
        cover = ["unshare", "--map-root-user", "--mount", "sh", "-c", COVER, "sh", *hidden, "--"]
        if shutil.which("unshare") and subprocess.run([*cover, "true"], capture_output=True).returncode == 0:
            self._prefix = cover
        else:
            (home / "sitecustomize.py").write_text(REFUSE.format(folders=tuple(map(str, hidden))))
            self._environment["PYTHONPATH"] = str(home)
        self.scheduler = self._launch("scheduler", "--port", "0")
        self.client = Client(scheduler_file=home / "scheduler.json", timeout=PATIENCE, set_as_default=False)
        self.address = self.client.scheduler.address

    def staff(self, count):
        """Start workers until there are this many."""
        while len(self.workers) < count:
            options = ["--nthreads", "1", "--no-nanny", "--preload", LOWER_MEMORY_LIMIT]
            self.workers.append(self._launch("worker", *options))
        deadline = time.monotonic() + PATIENCE
        while len(self.client.nthreads()) != count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def kill_worker(self):
        """The oldest."""
        with self.workers.pop(0) as worker:
            worker.kill()

    def close(self):
        self.client.close()
        for process in self.processes:
            with process:
                process.kill()

    def _launch(self, role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        with (self.home / "log").open("a") as log:
            process = subprocess.Popen(
                [*self._prefix, *command, "--scheduler-file", "scheduler.json"],
                cwd=self.home,
                env=self._environment,
                stderr=log,
            )
        self.processes.append(process)
        return process


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A folder that the cluster cannot see."""
    return tmp_path_factory.mktemp("private")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, private):
    pytest.importorskip("distributed")
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), [private])
    yield cluster
    cluster.close()
