"""The group wait, and the stacks that -k puts on other events."""

import signal
import subprocess
from pathlib import Path

import pytest
from harness import ARM64, KTAPE, functions, ktape, named, parse, show, started, wait_until, workload

WAITS = workload("waits")
CHOSEN = "wait,cpu,execve,read,clock_nanosleep,exit_group,tp:timer:hrtimer_start,tp:syscalls:sys_exit_read"


def is_whole(event):
    return "stack" not in event.get("cut", ())


def inside(events, function):
    found = [event for event in events if function in functions(event)]
    assert found and all(map(is_whole, found))
    return found


def longest(events):
    return max(events, key=lambda event: event["dur"])


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("waits") / "waits.ktape"
    ktape("record", "-k", "-e", CHOSEN, "-o", path, "env", WAITS)
    return path


@pytest.fixture(scope="module")
def events(recording):
    return show(recording)


@pytest.fixture(scope="module")
def waits(events):
    return named(events, "wait:blocked")


def test_a_sleep_ends_by_an_interrupt(events, waits):
    wait = longest(inside(waits, "nap"))
    (call,) = named(events, "syscall:clock_nanosleep")
    assert call["ts"] < wait["ts"] and wait["ts"] + wait["dur"] < call["ts"] + call["dur"]
    assert wait["dur"] > 50_000_000
    assert wait["args"]["state"] == "S" and wait["args"]["in_interrupt"]
    assert any(frame.get("kernel") and "nanosleep" in frame["function"] for frame in wait["stack"])
    assert "main" in functions(wait)


def test_the_waker_is_named(waits):
    wait = longest(inside(waits, "await_byte"))
    args = wait["args"]
    assert (args["waker_comm"], args["waker_pid"], args["in_interrupt"]) == ("feeder", wait["pid"], False)
    assert args["waker_tid"] != wait["tid"] and wait["dur"] >= 25_000_000


def test_a_wait_outside_any_syscall(waits):
    wait = longest(inside(waits, "spin_until_stopped"))
    assert wait["args"]["state"] == "T" and "stop_child" in functions(wait)


def test_short_waits_are_left_out(waits):
    assert min(wait["dur"] for wait in waits) >= 1_000_000


@pytest.mark.host_only("a second run is slow in a guest")
def test_the_least_wait_can_be_set(tmp_path):
    ktape("record", "-e", "wait", "--min-wait", "90ms", "-o", tmp_path / "r", WAITS)
    waits = named(show(tmp_path / "r"), "wait:blocked")
    assert inside(waits, "nap") and min(wait["dur"] for wait in waits) >= 90_000_000


@pytest.mark.every_kernel
def test_each_syscall_has_its_own_stack(events):
    calls = [event for event in events if event["event"].startswith("syscall:")]
    # The first is made just after a fork. Before Armv8.1, BPF cannot read pages untouched since then.
    assert all(event["stack"] for event in calls) and all(map(is_whole, calls[1:] if ARM64 else calls))
    assert [event["event"] for event in inside(calls, "nap")] == ["syscall:clock_nanosleep"]
    assert [event["ret"] for event in inside(calls, "await_byte")] == [1]
    assert all("exit" in functions(event) for event in named(calls, "syscall:exit_group"))


@pytest.mark.every_kernel
def test_tracepoints_have_stacks_of_both_sides(events):
    (hit,) = inside(named(events, "tp:timer:hrtimer_start"), "nap")[-1:]
    assert "hrtimer" in hit["stack"][0]["function"] and hit["stack"][0]["kernel"]
    # One in an interrupt that lands on another's program gets no stack, and never the other's.
    leaves = [functions(event)[0] for event in named(events, "tp:timer:hrtimer_start") if event["stack"]]
    assert all("hrtimer" in leaf for leaf in leaves)
    assert [
        event["args"]["ret"] for event in inside(named(events, "tp:syscalls:sys_exit_read"), "await_byte")
    ] == [1]


@pytest.mark.host_only("two tracers are slow in a guest")
def test_a_tracepoint_that_was_open_before_gets_no_wrong_stack(tmp_path):
    event = "tp:signal:signal_generate"
    inner = (KTAPE, "record", "-k", "-e", event, "-o", tmp_path / "inner", WAITS)
    done = ktape("record", "-e", event, "-o", tmp_path / "outer", *inner)
    hits = named(show(tmp_path / "inner"), event)
    assert hits and not any(hit["stack"] or is_whole(hit) for hit in hits)
    assert "stop other tools" in done.stderr


@pytest.mark.every_kernel
def test_an_execve_has_the_stack_of_the_old_program(events):
    files = {Path(frame["file"]).name for frame in named(events, "syscall:execve")[-1]["stack"]}
    assert "env" in files and "waits" not in files


def test_off_cpu_and_wall_add_up(recording, events, waits):
    def total_us(*words):
        lines = ktape("export", "-f", "folded", *words, recording).stdout.splitlines()
        return sum(int(line.rsplit(" ", 1)[1]) for line in lines)

    blocked_us = sum(wait["dur"] for wait in waits) / 1000
    assert total_us("--off-cpu") == pytest.approx(blocked_us, abs=len(waits))
    sampled_us = len(named(events, "cpu:sample")) * 1e6 / 99
    assert total_us("--wall") == pytest.approx(blocked_us + sampled_us, abs=len(events))


def asleep(pid):
    tasks = list(Path(f"/proc/{pid}/task").iterdir())
    return len(tasks) == 2 and all("pipe" in (task / "wchan").read_text() for task in tasks)


def test_threads_that_are_blocked_at_attach_and_at_stop(tmp_path):
    out = tmp_path / "events.json"

    def seen():
        text = out.read_text() if out.exists() else ""
        return parse(text[: text.rfind("\n") + 1])

    with started(WAITS, "attach", stdin=subprocess.PIPE) as target:
        wait_until(lambda: asleep(target.pid))
        with started(
            KTAPE, "trace", "-k", "-e", "wait,read", "--json", "-o", out, "-p", target.pid
        ) as tracer:
            wait_until(lambda: sum(event["event"] == "wait:blocked" for event in seen()) >= 2)
            target.stdin.write("x")
            target.stdin.flush()
            wait_until(lambda: named(seen(), "syscall:read") and asleep(target.pid))
            tracer.send_signal(signal.SIGINT)
            assert tracer.wait() == 0
    waits = [event for event in seen() if event["event"] == "wait:blocked"]
    at_attach, at_stop = inside(waits, "linger")
    assert at_attach["unfinished"] and at_stop["unfinished"] and "waker_tid" not in at_stop["args"]
    assert at_attach["ts"] == at_stop["ts"] and at_attach["dur"] < at_stop["dur"]
    assert "await_byte" in functions(at_stop) and at_stop["stack"][0]["kernel"]
    woken = inside(named(waits, "wait:blocked"), "main")[0]
    assert woken["cut"] == ["dur"] and "await_byte" in functions(woken)
    assert inside(named(seen(), "syscall:read"), "await_byte")


@pytest.mark.host_only("the printing is the same in a guest")
def test_strace_prints_stacks():
    lines = ktape("strace", "-k", "-e", "clock_nanosleep", WAITS).stderr.splitlines()
    below = lines[1 + [line.startswith("clock_nanosleep(") for line in lines].index(True) :]
    assert below[0].startswith(" > ") and any("(nap" in line for line in below)
