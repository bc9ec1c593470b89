"""A machine with many CPUs. scripts/test boots one for these alone."""

import os
import resource
import subprocess
import sys

import pytest
from harness import ktape, named, show, started, trace, workload

pytestmark = pytest.mark.many_cpus

ON_EVERY_CPU = """
import os, threading
def visit(cpu):
    os.sched_setaffinity(0, [cpu])
    together.wait()
    for turn in range(20): os.posix_fadvise(0, cpu, turn, 0)
together = threading.Barrier(os.cpu_count())
for cpu in range(os.cpu_count()): threading.Thread(target=visit, args=[cpu]).start()
"""


def test_every_cpu_has_its_calls_in_order_with_their_interpreter_frames(tmp_path):
    with open(__file__) as source:
        events, _ = trace(tmp_path, "-k", "-e", "fadvise64", sys.executable, "-c", ON_EVERY_CPU, stdin=source)
    calls = named(events, "syscall:fadvise64")
    assert os.cpu_count() >= 64 and not named(events, "lost")
    for cpu in range(os.cpu_count()):
        own = [call["args"] for call in calls if call["cpu"] == cpu]
        assert [(args["offset"], args["len"]) for args in own] == [(cpu, turn) for turn in range(20)]
    assert all("visit" in [frame["function"] for frame in call["stack"]] for call in calls)


def test_tracepoints_follow_more_threads_than_descriptors_allow(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))

    def herd(count):
        return started(workload("herd"), count, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    with herd(100) as target, herd(3) as bystander:
        herds = [target, bystander]
        assert [each.stdout.readline() for each in herds] == ["waiting\n"] * 2
        script = "".join(
            f"echo >/proc/{os.getpid()}/fd/{each.stdin.fileno()}; "
            f"read line </proc/{os.getpid()}/fd/{each.stdout.fileno()}; "
            for each in herds
        )
        options = ["-e", "tp:syscalls:sys_enter_lseek", "-p", target.pid]
        said = ktape("record", *options, "--", "sh", "-c", script, cwd=tmp_path, preexec_fn=limit).stderr
    calls = named(show(tmp_path / "trace.ktape"), "tp:syscalls:sys_enter_lseek")
    assert {call["pid"] for call in calls} == {target.pid}
    assert len({call["tid"] for call in calls}) == len(calls) == 100
    assert "too many threads" in said and "lost" not in said
