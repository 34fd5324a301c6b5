"""Puts `semplex serve` under load on loopback, on one core and then on two, while uploads are committed.

    python benchmarks/load.py INDEX [--seconds 60]

Each run serves a fresh copy of the index. Sixteen keep-alive clients ask real queries without a pause: a
fifth for the page, a fifth for completions, and the rest through the API. Then one client asks alone, and
again beside another that repeats an expensive query. Memory is what the server's processes allocate, without
the mapped index. The clients are one thread, on the cores that the server lacks if there are any.
The exit status is 1 if a request failed. Needs Linux and two cores.
"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import count, cycle
from pathlib import Path
from urllib.parse import urlencode

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
SEMPLEX = Path(sys.executable).with_name("semplex")
HOST = "127.0.0.1"
CLIENTS = 16
WARMING_SECONDS = 15  # of the same load, while searchers start; only its failures count
UPLOAD_PAUSE_SECONDS = 2  # from the end of one update to the next upload
TIMEOUT_SECONDS = 60
MEMORY_SAMPLES = 6
LONGEST_QUERY = 10_000


class Server:
    """A running `semplex serve`, and the requests to it that have failed."""

    def __init__(self, pid, port):
        self.pid, self.port, self.failures = pid, port, []

    def processes(self):
        """The /proc folders of the server and of its descendants."""
        folders = [Path(f"/proc/{self.pid}")]
        for folder in folders:
            for children in folder.glob("task/*/children"):
                with suppress(OSError):  # the thread has ended
                    folders += [Path("/proc", pid) for pid in children.read_text().split()]
        return folders

    def megabytes(self):
        statuses = "".join((folder / "status").read_text() for folder in self.processes())
        return sum(map(int, re.findall(r"RssAnon:\s*(\d+)", statuses))) / 1024

    def cpu_seconds(self):
        """By process, the server's own first."""
        fields = {
            folder: (folder / "stat").read_text().rsplit(")")[-1].split() for folder in self.processes()
        }
        return {folder: (int(f[11]) + int(f[12])) / os.sysconf("SC_CLK_TCK") for folder, f in fields.items()}


class Client:
    """One keep-alive connection."""

    def __init__(self, server):
        self._server, self._streams = server, None

    async def send(self, target, method="GET", headers="", body=""):
        """The answer's body, or None after recording a failure."""
        head = f"{method} {target} HTTP/1.1\r\nHost: {HOST}\r\n{headers}Content-Length: {len(body.encode())}"
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                self._streams = self._streams or await asyncio.open_connection(HOST, self._server.port)
                reader, writer = self._streams
                writer.write(f"{head}\r\n\r\n{body}".encode())
                answer = await reader.readuntil(b"\r\n\r\n")
                content = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", answer)[1]))
            if answer.startswith(b"HTTP/1.1 20"):
                return content
            fault = answer.splitlines()[0]
        except (OSError, EOFError) as error:
            fault, self._streams = error, None
        self._server.failures.append(f"{method} {target[:80]}: {fault!r}")
        return None

    async def repeat(self, targets, until):
        """The milliseconds of each request."""
        times = []
        while (start := time.monotonic()) < until:
            await self.send(next(targets))
            times.append(1e3 * (time.monotonic() - start))
        return times


@contextmanager
def serving(index, cores, other_cores):
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(index, Path(scratch, "index"))
        command = [SEMPLEX, "serve", "--index", copy, "--host", HOST, "--port", "0"]
        os.sched_setaffinity(0, cores)  # for the server to inherit
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                os.sched_setaffinity(0, other_cores or cores)
                if not (address := re.search(r":(\d+)/", process.stdout.readline())):
                    sys.exit("The server did not start.")
                yield Server(process.pid, int(address[1]))
            finally:
                process.terminate()


def read_queries():
    files = [DATA / "queries" / name for name in ("keywords.txt", "questions.txt")]
    queries = [line for file in files for line in file.read_text(errors="replace").splitlines()]
    random.Random(0).shuffle(queries)
    return queries


def mixed_targets(queries):
    for path, query in zip(cycle(["/", "/api/complete", *["/api/search"] * 3]), cycle(queries)):
        yield f"{path}?{urlencode({'q': query[:-2] if path == '/api/complete' else query})}"


def expensive_target(queries):
    """The longest query allowed, with every fourth word cut to a prefix, for the most hits allowed."""
    words = dict.fromkeys(re.findall(r"[a-z]{4,}", " ".join(queries)))
    text = " ".join(word if number % 4 else f"{word[:3]}*" for number, word in enumerate(words))
    return f"/api/search?{urlencode({'q': text[:LONGEST_QUERY], 'k': 1000})}"


async def upload(server, queries, commits):
    """Add one document after another until cancelled, and note the time of each commit."""
    client = Client(server)
    for number in count():
        text = ". ".join(random.Random(number).sample(queries, 20))
        part = f'Content-Disposition: form-data; name="file"; filename="load{number}.txt"\r\n\r\n{text}'
        header = "Content-Type: multipart/form-data; boundary=PART\r\n"
        await client.send("/api/uploads", "POST", header, f"--PART\r\n{part}\r\n--PART--\r\n")
        while (progress := json.loads(await client.send("/api/progress") or "{}")).get("busy"):
            await asyncio.sleep(0.2)
        if progress.get("error"):
            server.failures.append(f"The update failed: {progress['error']}")
        elif progress:
            commits.append(time.monotonic())
        await asyncio.sleep(UPLOAD_PAUSE_SECONDS)


async def crowd(server, targets, seconds):
    until = time.monotonic() + seconds
    clients = await asyncio.gather(*(Client(server).repeat(targets, until) for _ in range(CLIENTS)))
    return [milliseconds for times in clients for milliseconds in times]


async def sample_memory(server, seconds):
    samples = [server.megabytes()]
    for _ in range(MEMORY_SAMPLES):
        await asyncio.sleep(seconds / MEMORY_SAMPLES)
        samples.append(server.megabytes())
    return samples


async def measure_load(server, queries, seconds):
    targets, commits = mixed_targets(queries), []
    uploading = asyncio.create_task(upload(server, queries, commits))
    await crowd(server, targets, WARMING_SECONDS)
    before, own_before, start = server.cpu_seconds(), time.process_time(), time.monotonic()
    times, memory = await asyncio.gather(crowd(server, targets, seconds), sample_memory(server, seconds))
    elapsed = time.monotonic() - start
    uploading.cancel()
    spent = [after - before.get(process, 0) for process, after in server.cpu_seconds().items()]
    print(f"  {CLIENTS} clients: {len(times) / elapsed:,.0f} requests a second; {describe(times)}")
    print(f"  updates finished: {sum(commit > start for commit in commits)}")
    print(f"  memory over time: {', '.join(f'{megabytes:,.0f}' for megabytes in memory)} MB")
    print(f"  CPU seconds in {elapsed:.1f}: server {spent[0]:.1f}, its children", end=" ")
    print(*(f"{child:.1f}" for child in spent[1:]), sep=" + ", end=", ")
    print(f"clients {time.process_time() - own_before:.1f}")


async def measure_stall(server, queries, seconds):
    client = Client(server)
    while json.loads(await client.send("/api/progress") or "{}").get("busy"):
        await asyncio.sleep(0.2)
    await crowd(server, mixed_targets(queries), 1)  # so that every searcher has opened the last commit
    alone = await client.repeat(mixed_targets(queries), time.monotonic() + seconds)
    until = time.monotonic() + seconds
    beside, expensive = await asyncio.gather(
        client.repeat(mixed_targets(queries), until),
        Client(server).repeat(cycle([expensive_target(queries)]), until),
    )
    print(f"  one client: {describe(alone)}")
    print(f"  beside a query of {statistics.median(expensive):,.0f} ms: {describe(beside)}")


def describe(times):
    median, tail, worst = (sorted(times)[int(share * (len(times) - 1))] for share in (0.5, 0.99, 1))
    return f"median {median:,.1f} ms, 99th percentile {tail:,.0f} ms, worst {worst:,.0f} ms"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("index", type=Path, help="its sources must still be in place")
    parser.add_argument("--seconds", type=float, default=60, help="of load, for each number of cores")
    arguments = parser.parse_args()
    queries, cores, has_failed = read_queries(), sorted(os.sched_getaffinity(0)), False
    if len(cores) < 2:
        parser.error("This needs two cores.")
    for number, name in ((1, "One core"), (2, "Two cores")):
        with serving(arguments.index, cores[:number], cores[number:]) as server:
            print(name, flush=True)
            asyncio.run(measure_load(server, queries, arguments.seconds))
            asyncio.run(measure_stall(server, queries, arguments.seconds / 4))
        print(f"  failed requests: {len(server.failures)}", *server.failures[:5], sep="\n    ", flush=True)
        has_failed |= bool(server.failures)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
