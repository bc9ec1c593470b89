"""The runtimes that the tests run, and what their programs in workloads/languages have in common."""

import functools
import os
import re
from collections import Counter
from pathlib import Path

from consumers import conda_tool
from harness import GUEST, ROOT, named, run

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
DEBIAN_GO, NEW_GO = "1.19", "1.26"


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
