"""Starts otlp_receiver.py, and reads what it was sent."""

import contextlib
import json
import os
import re
import subprocess
import uuid

import pytest
from harness import ROOT, parse, run, started

# An endpoint or a proxy of the user's must not get a test's profiles.
CLEAN = {key: value for key, value in os.environ.items() if not re.match(r"(?i)otel_|.*_proxy$", key)}
TOTALS = re.compile(r"sent (\d+) samples in (\d+) requests, and dropped (\d+) in (\d+); .* rejected (\d+)")


def make_certificates(directory):
    for name in "server", "client":
        run(
            *"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(),
            *("-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"),
            *("-keyout", directory / f"{name}.key", "-out", directory / f"{name}.pem"),
        )


class Collector:
    def __init__(self, directory, process):
        self.directory, self.process = directory, process
        self.ports = json.loads(process.stdout.readline())

    def tell(self, order):
        print(order, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline()

    def inbox(self, answers="ok"):
        return Inbox(self, answers)


class Inbox:
    """The requests of one sender, which gets `answers`."""

    def __init__(self, collector, answers):
        self.name = uuid.uuid4().hex
        self.collector, self.headers = collector, f"test={self.name},answers={answers}"
        self.path = collector.directory / f"{self.name}.jsonl"
        self.read, self.read_size = [], 0

    def environment(self, port=None, **variables):
        """With a port's name, all that is needed to send there."""
        variables = {"HEADERS": self.headers, **variables}
        if port:
            scheme = "http" if port in ("grpc", "http") else "https"
            variables = {
                "ENDPOINT": f"{scheme}://127.0.0.1:{self.collector.ports[port]}",
                "PROTOCOL": "http/protobuf" if port.startswith("http") else "grpc",
                "CERTIFICATE": self.collector.directory / "server.pem",
                **variables,
            }
        return CLEAN | {
            key if key.startswith("OTEL") else f"OTEL_EXPORTER_OTLP_{key}": str(value)
            for key, value in variables.items()
        }

    def count(self):
        return self.path.read_bytes().count(b"\n") if self.path.exists() else 0

    def requests(self):
        if self.path.exists():
            with self.path.open("rb") as file:
                file.seek(self.read_size)
                lines = b"".join(file.read().rpartition(b"\n")[:2])
            self.read_size += len(lines)
            self.read += parse(lines.decode())
        assert [fault for request in self.read for fault in request["faults"]] == []
        return list(self.read)


@contextlib.contextmanager
def collecting(directory, ports=None):
    done = run(ROOT / "scripts/install-otlp-stubs", status=None, timeout=900)
    if done.returncode == 3:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    if not ports:
        make_certificates(directory)
    command = [done.stdout.strip(), "-I", ROOT / "tests/otlp_receiver.py", directory, json.dumps(ports or {})]
    with started(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=CLEAN) as process:
        yield Collector(directory, process)


def samples(requests, kind="samples/count"):
    """Each with its resource's attributes among its own."""
    return [
        sample | {"attributes": profile["resource"] | sample["attributes"]}
        for request in requests
        for profile in request["profiles"]
        for sample in profile["samples"]
        if kind in (None, profile["type"])
    ]


def weight(found):
    return sum(len(sample["times"]) for sample in found)


def functions(sample):
    return [line[0] for location in sample["stack"] for line in location["lines"]]


def totals(log):
    """Samples and requests sent, samples and requests dropped, and profiles rejected."""
    return tuple(map(int, TOTALS.search(log).groups()))
