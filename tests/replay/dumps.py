"""Captures the raw records of a live trace. dump.h has the format."""

import struct
import sys

from harness import ROOT, parse, run, workload

CROWD = workload("crowd")
PROBES = f"usdt:{CROWD}:crowd:hit(value=arg0,text=str(arg1)),uprobe:{CROWD}:probed"
CHAIN = ROOT / "tests/workloads/languages/chain.py"
# The options of ktape trace, and a command.
SCENES = {
    "structures": (["-v"], [workload("structures")]),
    "descriptors": (["-e", "syscall"], [workload("descriptors")]),
    "strings": (["-e", "syscall", "--environment"], [workload("strings")]),
    "decoders": (["-e", "syscall", "--string-size", "4096"], [workload("decoders")]),
    "every call": (["-e", "syscall"], [workload("every_call")]),
    "io_uring": (["-e", "io_uring"], [workload("uring")]),
    "groups": (["-e", "sched,process,signal,socket,ipc,net"], [CROWD, 2, "talk", "queue", "signal", "fork"]),
    "stack join": (
        ["-k", "-e", f"lseek,{PROBES},wait,cpu", "--min-wait", "1us"],
        [CROWD, 1, "call", "probe"],
    ),
    "interpreter": (["-k", "-e", "clock_nanosleep,wait,cpu"], [sys.executable, CHAIN, 0.1, 0.01]),
}


def capture(directory, options, command):
    """Returns the dump, and the events that the live trace printed. A replay prints to the file `events`."""
    options = ["--json", "-o", "events", *options]
    run(ROOT / "build/ktape-tap", "trace", *options, *command, cwd=directory)
    words = "".join(f"{word}\0" for word in ["trace", *options]).encode()
    first = struct.pack("<4I", 0, len(words), 0, 0) + words + bytes(-len(words) % 8)
    return first + (directory / "dump").read_bytes(), parse((directory / "events").read_text())
