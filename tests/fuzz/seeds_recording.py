"""Chunks that ktape has just recorded, unpacked, and small ones with events that are hard to provoke."""

import struct

import tapes
from harness import ROOT, ktape, run, workload
from tapes import Cut, Event, Fd, Name, call, lost, state, switch, waking

RUNS = 400
SEED_SIZE = 16384  # a longer chunk is cut, which costs only its later events
# The usual choice of inputs takes longer than the target itself, with so much code.
OPTIONS = [f"-max_len={SEED_SIZE}", "-entropic=0", "-mutate_depth=8"]
RECORDED = [
    ["-e", "process,signal,wait4,kill", "--", "sh", "-c", "sleep 1 & kill $!; wait"],
    ["-e", "sched,wait,process,futex,read,write", "--", workload("slow"), "chain"],
    ["-e", "sched,socket,connect,bind,read,write", "--", workload("slow"), "loopback"],
    ["-e", "cpu,process", "--", workload("slow"), "poller"],
    ["-e", "openat,mmap,newfstatat,ioctl,rt_sigaction,getdents64", "--", "ls"],
    ["-e", "irq,timer,block,net,ipc", "--", workload("slow"), "loopback"],
    ["-e", "block,fsync,poll,execve", "--", "dd", "if=/dev/zero", "of=file", "count=1", "conv=fsync"],
]
SCENES = [
    [Event("pt:call", at, 20 - 2 * at, {"function": "work", "depth": at}) for at in (2, 1)],
    [
        Event("note", 0, args={"text": "something"}, flags=tapes.NO_TASK),
        call("unknown", 1, 2, args={"nr": 999}),
    ],
    [state(0, 10, "R", running=True), switch(10, 10, "S", 11), waking(900, 11, 10), switch(950, 11, "R", 10)],
    [call("read", 5, 90, 3, args={"fd": Fd(3, "/etc/hosts"), "buf": b"\0ab"}), lost(100, 5, "syscall", 7)],
    [Event("cpu:sample", 5, 10, stack=["leaf", "main"]), Event("cpu:sample", 20, 10, stack=["other", "..."])],
    [
        Event(
            "usdt:a:b", 1, 2, {"s": {"list": [1, 2], "real": 0.5, "on": True}, "t": Cut("ab"), "e": Name("A")}
        )
    ],
]


def bodies(recording):
    while recording:
        count, size = struct.unpack_from("<II", recording, 12)
        if count:
            yield run("zstd", "-d", input=recording[48 : 48 + size], text=False).stdout[:SEED_SIZE]
        recording = recording[48 + size :]


def seeds(directory):
    for scene in SCENES:
        yield from bodies(tapes.chunk(scene))
    yield tapes.write(directory / "whole", SCENES[-1]).read_bytes()
    for path in ROOT.glob("tests/fixtures/*.ktape"):
        yield from bodies(path.read_bytes())
    run("make", "-C", ROOT / "tests/workloads", "../../build/workloads/slow")
    for words in RECORDED:
        ktape("record", *words, cwd=directory)
        yield from bodies((directory / "trace.ktape").read_bytes())
