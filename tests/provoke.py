"""Runs the workload `provoke` under ktape, and sorts out what each of its steps did."""

import collections
import os
import re
from pathlib import Path

import pytest
from harness import ktape, named, show, workload

ROUNDS = 5
PAGE = os.sysconf("SC_PAGE_SIZE")
needs_every_switch = pytest.mark.guest_only("a sandbox's kernel may withhold the switches from its own tasks")


class Provoked:
    def __init__(self, events, printed):
        self.events = events
        self.told = collections.defaultdict(list)
        for line in printed.splitlines():
            step, name, number = line.split()
            self.told[step, name].append(int(number))

    def fact(self, step, name="pid"):
        (number,) = self.told[step, name]
        return number

    def named(self, *names, **args):
        return [event for event in named(self.events, *names) if args.items() <= event["args"].items()]

    def of(self, step, *names, **args):
        """The events whose task is the step's."""
        return [event for event in self.named(*names, **args) if event["pid"] == self.fact(step)]

    def between(self, events, step, first, last):
        return [event for event in events if self.fact(step, first) <= event["ts"] <= self.fact(step, last)]


def provoke(directory, options, steps, program="provoke", around=(), shown=()):
    """`around` is a command that runs the workload, and `shown` has options for `ktape show`."""
    done = ktape("record", *options, "--", *around, workload(program), *steps, cwd=directory)
    return Provoked(show(directory / "trace.ktape", *shown), done.stdout)


def column(events, *names):
    """An argument of each event, or a tuple of several."""
    rows = [tuple(event["args"].get(name) for name in names) for event in events]
    return rows if len(names) > 1 else [value for (value,) in rows]


def anonymous_kib(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
