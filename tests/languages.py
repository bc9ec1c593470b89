"""The runtimes that the tests run, and what their programs in workloads/languages have in common."""

import functools
import json
import os
import re
import signal
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from consumers import conda_tool
from harness import GUEST, KTAPE, PATIENCE, ROOT, ktape, named, run, show, started

SOURCES = ROOT / "tests/workloads/languages"
HZ, SPIN, SLEEP = (99, 1.0, 0.5) if GUEST else (499, 0.4, 0.2)
SPIN_AND_SLEEP = [SPIN, SLEEP]
# What `why` needs, and of the syscalls those that sleep.
RECORD = [
    "record",
    "-k",
    "-F",
    HZ,
    "-e",
    "process,sched,wait,cpu,clock_nanosleep,nanosleep,pselect6,ppoll,futex",
]
DEBIAN_PYTHON = "3.11"
DEBIAN_JAVA = "17"
DEBIAN_GO, NEW_GO = "1.19", "1.26"


def versions(usual: str, *others: str) -> list[str]:
    """The tests take one version of each runtime. Under scripts/test-runtimes they take all."""
    return [usual, *others] if "KTAPE_ALL_RUNTIMES" in os.environ else [usual]


def java_home(version: str) -> Path:
    if version == DEBIAN_JAVA:
        return next(Path("/usr/lib/jvm").glob(f"java-{version}-openjdk-*"))
    return conda_tool(f"java-{version}", f"openjdk={version}") / "lib/jvm"


def python(version):
    if version == DEBIAN_PYTHON:
        return Path("/usr/bin/python3")
    return conda_tool(f"python-{version}", f"python={version}") / "bin/python"


@functools.cache
def go_program(version, *flags, cgo=False):
    go = (
        "/usr/bin/go"
        if version == DEBIAN_GO
        else conda_tool(f"go-{version}", f"go-nocgo={version}") / "bin/go"
    )
    program = ROOT / "build/workloads" / re.sub(r"\W+", "-", " ".join(["chain-go", version, *flags]))
    env = {
        "GOCACHE": str(ROOT / "build/tools/go-cache"),
        "CGO_ENABLED": str(int(cgo)),
        "GOTOOLCHAIN": "local",
    }
    run(go, "build", *flags, "-o", program, SOURCES / "chain.go", env=os.environ | env, timeout=900)
    return program


def notes(events):
    return [event["args"]["text"] for event in named(events, "note")]


class Phases:
    """A program's spinning and its sleep, told apart without a look at any stack."""

    def __init__(self, events):
        samples = named(events, "cpu:sample")
        self.tid = Counter(sample["tid"] for sample in samples).most_common(1)[0][0]
        own = [event for event in events if event.get("tid") == self.tid]
        waits = [wait for wait in named(own, "wait:blocked") if wait["args"]["state"] == "S"]
        self.sleep = min(waits, key=lambda wait: abs(wait["dur"] - SLEEP * 1e9))
        self.before = [event for event in own if event["ts"] < self.sleep["ts"]]
        start = self.before_running(events, 0.8 * SPIN * 1e9)
        self.busy = [sample for sample in named(self.before, "cpu:sample") if sample["ts"] > start]
        assert len(self.busy) >= 10

    def before_running(self, events, length):
        """The time from which the thread was on a CPU for that long until it slept.

        A sandbox's kernel may withhold the switches away from its own tasks. So a thread counts as off its
        CPU only from a switch out up to a switch in that is there.
        """
        until, came_in = self.sleep["ts"], None
        for switch in reversed([switch for switch in named(events, "sched:switch") if switch["ts"] < until]):
            if switch["args"]["next_tid"] == self.tid:
                if switch["ts"] < until - length:
                    break
                came_in = switch["ts"]
            elif switch["tid"] == self.tid and came_in:
                length += came_in - switch["ts"]
                came_in = None
        return until - length

    @property
    def call(self):
        return [event for event in self.before if event["event"].startswith("syscall:")][-1]

    def share(self, holds):
        return sum("stack" not in s.get("cut", []) and holds(s) for s in self.busy) / len(self.busy)


def frames_of(event: dict, runtime: str) -> list[tuple]:
    frames = [frame for frame in event.get("stack", []) if frame.get("runtime") == runtime]
    return [(frame["function"], frame.get("source"), frame.get("line")) for frame in frames]


def record_attached(folder: Path, target: subprocess.Popen) -> None:
    """The target prints a line when it is warm, goes on when it gets one, and prints another after its sleep."""
    target.stdout.readline()
    with started(KTAPE, *RECORD, "-p", target.pid, cwd=folder, stderr=subprocess.PIPE) as tracer:
        tracer.stderr.readline()
        print(file=target.stdin, flush=True)
        target.stdout.readline()
        tracer.send_signal(signal.SIGINT)
        tracer.communicate(timeout=PATIENCE)


def assert_chain(folder: Path, holds: Callable[[dict], bool]) -> list[dict]:
    """The recording has a chain on its busy samples, its sleep, that one's syscall, and `why`."""
    events = show(folder / "trace.ktape")
    phases = Phases(events)
    assert notes(events) == []
    assert phases.share(holds) >= 0.95
    assert holds(phases.sleep) and holds(phases.call)
    answer = json.loads(ktape("why", "--json", "--tid", phases.tid, cwd=folder).stdout)
    assert any(holds(c["chain"][0]) for c in answer["subjects"][0]["causes"] if c["kind"] == "timer")
    return events
