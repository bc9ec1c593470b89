"""What perf has just recorded, and short stretches of what the Intel PT oracle makes."""

import struct
from dataclasses import replace

from harness import PRIVATE_MOUNTS, ROOT, run, workload
from pt_oracle import path
from pt_oracle.machine import Machine, Setup

RUNS = 400
OPTIONS = ["-max_len=49152"]
SCHED = "sched:sched_switch,sched:sched_waking,sched:sched_wakeup_new,sched:sched_migrate_task"
CLOCK = ["-e", "cpu-clock", "-F", "200"]
RECORDED = [
    [*CLOCK, "-g", "-d", "--buildid-mmap"],
    [*CLOCK, "-z", "--switch-events"],
    [*CLOCK, "--call-graph", "dwarf,256"],
    ["-e", "{cpu-clock,page-faults}:S", "-F", "100"],
    ["-e", SCHED, "-g", "--sample-cpu"],
]
SETUPS = [
    {},
    {"buffers": "task", "compress": False, "cyc": True},
    {"buffers": "thread", "full_buffers": 0.002},
    {"kernel": True, "overflows": 0.002, "tnt_bits": 47},
]
STEPS = 2500
KSYMBOL, TRACING_DATA = 17, 66


def under_symfs(data):
    """The target has the workloads' directory as its root. Slashes keep each path's length."""
    directory = bytes(workload("").resolve())
    return data.replace(directory, b"/" * len(directory))


def without_ksymbols(piped):
    """perf names every BPF program on the machine, and import reads none of that."""
    kept, at = piped[:16], 16
    while at < len(piped):
        kind, _, size = struct.unpack_from("<IHH", piped, at)
        size += struct.unpack_from("<I", piped, at + 8)[0] if kind == TRACING_DATA else 0
        kept += piped[at : at + size] * (kind != KSYMBOL)
        at += size
    return kept


def seeds(directory):
    run("make", "-C", ROOT / "tests/workloads", timeout=None)
    file = directory / "perf.data"
    for words in RECORDED:
        perf = [*PRIVATE_MOUNTS, "perf", "record", "-q", "--no-buildid-cache", "--no-bpf-event", "-o", "-"]
        piped = run(*perf, *words, "--", workload("pt-busy"), cwd=directory, text=False).stdout
        yield under_symfs(without_ksymbols(piped))
    short = [replace(thread, steps=thread.steps[:STEPS]) for thread in path.subject()]
    yield under_symfs(Machine(path.subject(), Setup()).write(file).read_bytes())
    for number, setup in enumerate(SETUPS):
        made = Machine(short, Setup(seed=number, **setup))
        yield under_symfs(made.write(file, snapshot=number == 1).read_bytes())
