"""Times are those that the target would read, and none is given as known that is not."""

import json
import re
import subprocess
import sys
import time

import pytest
from harness import KTAPE, PIPES, ktape, named, run, show, started, workload

NAPPER = "import time\nprint(flush=True)\nwhile True: time.sleep(0.001)"
WHOLE_SPAN = ["--span", "read", "--slowest", "1"]


@pytest.mark.every_kernel
def test_in_a_time_namespace(tmp_path):
    selectors = "clock_nanosleep,process:exec,tp:syscalls:sys_enter_clock_nanosleep,wait,cpu"
    before_ns = time.monotonic_ns() + 1000 * 10**9
    run(
        "unshare",
        "-T",
        "--monotonic",
        1000,
        "--fork",
        KTAPE,
        "record",
        "-e",
        selectors,
        "sleep",
        0.1,
        cwd=tmp_path,
    )
    after_ns = time.monotonic_ns() + 1000 * 10**9
    events = show(tmp_path / "trace.ktape")
    assert all(before_ns < event["ts"] < after_ns and not event.get("unfinished") for event in events)
    (call,) = named(events, "syscall:clock_nanosleep")
    (tracepoint,) = named(events, "tp:syscalls:sys_enter_clock_nanosleep")
    assert named(events, "process:exec")[0]["ts"] < tracepoint["ts"] < call["ts"] + call["dur"]
    (wait,) = [wait for wait in named(events, "wait:blocked") if wait["ts"] > call["ts"]][:1]
    assert any("nanosleep" in frame["function"] for frame in wait["stack"] if "libc" in frame["file"])


@pytest.mark.host_only("needs a target that is seldom off schedule")
def test_a_call_that_is_under_way_is_not_dated_before_its_start(tmp_path):
    """Python's sleep names its deadline, so the call cannot have begun more than 1 ms before that."""
    with started(sys.executable, "-c", NAPPER, stdout=subprocess.PIPE) as target:
        target.stdout.readline()
        ktape("record", "--duration-limit", "0.3", "-p", target.pid, cwd=tmp_path)
    sleeps = [
        event for event in show(tmp_path / "trace.ktape") if event["event"] == "syscall:clock_nanosleep"
    ]
    ended = named(sleeps, "syscall:clock_nanosleep")
    assert ended
    for sleep in ended:
        deadline = sleep["args"]["rqtp"]
        assert sleep["ts"] >= deadline["tv_sec"] * 10**9 + deadline["tv_nsec"] - 10**6


@pytest.mark.host_only("is the same on every kernel")
def test_a_length_that_is_only_a_bound_is_told_as_one(tmp_path):
    with started("sh", "-c", "echo; exec cat", **PIPES) as target:
        target.stdout.readline()
        print(file=target.stdin, flush=True)
        target.stdout.readline()
        with started(KTAPE, "record", "-p", target.pid, cwd=tmp_path, stderr=subprocess.PIPE) as recorder:
            recorder.stderr.readline()
            target.communicate()
            assert recorder.wait() == 0
    summary = ktape("show", "-s", cwd=tmp_path).stdout
    assert re.search(r"read +1 +0( +\?){5}\n", summary)
    assert "The times leave out 1 read whose start was not seen" in summary
    assert "took at least" in ktape("why", *WHOLE_SPAN, cwd=tmp_path).stdout
    (subject,) = json.loads(ktape("why", "--json", *WHOLE_SPAN, cwd=tmp_path).stdout)["subjects"]
    assert subject["began_earlier"]


@pytest.mark.guest_only("traces the whole machine")
def test_the_start_of_ktape_is_not_charged_to_a_command_beside_the_whole_machine(tmp_path):
    ktape("record", "-a", workload("storm"), "null", 1, cwd=tmp_path)
    events = show(tmp_path / "trace.ktape", "-e", "syscall,sched:state")
    (start,) = [event for event in named(events, "syscall:execve") if "storm" in event["args"]["filename"]]
    own = [event for event in events if event.get("pid") == start["pid"]]
    assert min(event["ts"] for event in own) == start["ts"]
    (subject,) = json.loads(ktape("why", "--json", cwd=tmp_path).stdout)["subjects"]
    assert subject["kind"] == "command"
    # It may have to wait for a CPU between its release and its execve, but is released after the dump.
    assert subject["ts"] > max(event["ts"] for event in named(events, "sched:state") if event not in own)
