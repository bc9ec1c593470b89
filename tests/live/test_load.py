"""Floods, bursts and slow readers lose nothing by default, and beyond the spool loss is counted."""

import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from harness import KTAPE, PATIENCE, ktape, named, parse, show, started, trace, wait_until, workload

pytestmark = pytest.mark.host_only("needs a fast flood")
STORM, HERD = workload("storm"), workload("herd")
ALL_PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def counts(recording):
    rows = ktape("sql", "--csv", recording, "SELECT event, count(*) FROM events GROUP BY 1").stdout
    return {event: int(count) for event, count in (row.split(",") for row in rows.split()[1:])}


def functions(event):
    return [frame["function"] for frame in event["stack"] if not frame.get("kernel")]


def test_strace_keeps_up_with_a_storm():
    done = ktape("strace", "-f", "-y", "-o", "|grep -c 'pread64(.*/types.h>'", STORM, "file", 1_000_000)
    assert "1000000" in done.stdout.splitlines() and not done.stderr


def test_record_keeps_up_with_a_storm(tmp_path):
    ktape("record", STORM, "null", 2_000_000, cwd=tmp_path)
    seen = counts(tmp_path / "trace.ktape")
    assert seen["syscall:getppid"] == 2_000_000 and "lost" not in seen


def read_after_the_storm(directory, calls, *options, **settings):
    """The reader takes nothing until the storm is over. Returns the lines, and what ktape said."""
    command = ["sh", "-c", f"{STORM} null {calls} >printed; : >over"]
    with started(
        KTAPE, "trace", "-o", "-", *options, *command, cwd=directory, **ALL_PIPES, **settings
    ) as tracer:
        wait_until((directory / "over").exists)
        lines, said = tracer.communicate(timeout=PATIENCE)
    assert tracer.returncode == 0
    return lines.splitlines(), said


@pytest.mark.parametrize("event", ["getppid", "tp:syscalls:sys_enter_getppid"])
def test_a_reader_that_pauses_misses_nothing(tmp_path, event):
    lines, said = read_after_the_storm(tmp_path, 2_000_000, "-e", event)
    assert "lost" not in said
    assert sum("storm/" in line for line in lines) == 2_000_000


def storm_count(lines):
    events = parse("\n".join(lines))
    calls = [call for call in named(events, "syscall:getppid") if call["comm"] == "storm"]
    assert not any(call.get("late") for call in calls)
    return len(calls), sum(loss["args"]["count"] for loss in named(events, "lost"))


def test_the_file_fills_before_loss_is_counted(tmp_path):
    lines, said = read_after_the_storm(tmp_path, 900_000, "--json", "--buffer-size", "64K", "-e", "getppid")
    recorded, lost = storm_count(lines)
    assert lost and recorded + lost == 900_000 and "--buffer-size" in said
    # At 56 bytes a call, memory alone would hold 9,000.
    assert recorded > 70_000 and "only memory" not in said


def test_a_spool_without_its_file_says_so(tmp_path):
    options = ["--json", "--buffer-size", "256K", "-e", "getppid"]
    lines, said = read_after_the_storm(tmp_path, 200_000, *options, env=os.environ | {"TMPDIR": "/nowhere"})
    recorded, lost = storm_count(lines)
    assert lost and recorded + lost == 200_000
    assert "only memory can hold a backlog" in said and "TMPDIR" in said


def test_an_interrupt_gives_up_a_long_backlog(tmp_path):
    command = ["sh", "-c", f"{STORM} null 2000000 >printed; : >over"]
    with started(KTAPE, "trace", "-o", "-", "-e", "getppid", *command, cwd=tmp_path, **ALL_PIPES) as tracer:
        wait_until((tmp_path / "over").exists)
        for number, line in enumerate(tracer.stdout):
            if "still being decoded" in line:
                break
            if number % 100 == 0:
                time.sleep(0.001)
        tracer.send_signal(signal.SIGINT)
        rest = tracer.stdout.readlines()
        said = tracer.stderr.read()
    assert len(rest) < 1_000_000
    assert "an unknown number (spool), as ktape was interrupted" in said


def waits_of_the_herd(recording):
    return [wait for wait in show(recording, "-e", "wait") if wait.get("pid") != wait.get("tid")]


def assert_whole(waits):
    assert not any("stack" in wait.get("cut", []) for wait in waits)
    assert all("descend" in functions(wait) for wait in waits)


def test_ten_thousand_idle_threads_have_whole_stacks(tmp_path):
    with started(HERD, 10_000, 8, **ALL_PIPES) as herd:
        herd.stdout.readline()
        tasks = list(Path(f"/proc/{herd.pid}/task").iterdir())
        wait_until(lambda: all(") S " in (task / "stat").read_text() for task in tasks))
        done = ktape("record", "-p", herd.pid, "--", "true", cwd=tmp_path)
    waits = waits_of_the_herd(tmp_path / "trace.ktape")
    assert len({wait["tid"] for wait in waits}) == 10_000 and "lost" not in done.stderr
    assert_whole(waits)


def test_threads_that_wake_together_have_whole_stacks(tmp_path):
    # A round fits in the ring and the four do not, so this needs the drain, but is no race with it.
    with started(KTAPE, "record", HERD, 1000, 8, cwd=tmp_path, **ALL_PIPES) as recorder:
        for _ in range(4):
            recorder.stdout.readline()
            time.sleep(0.05)
            print(file=recorder.stdin, flush=True)
        said = recorder.communicate(timeout=PATIENCE)[1]
    waits = [wait for wait in waits_of_the_herd(tmp_path / "trace.ktape") if wait["dur"] > 40e6]
    assert len(waits) >= 4000 and "lost" not in said and "cut" not in said
    assert_whole(waits)


def test_a_deep_stack_at_a_high_rate_is_whole(tmp_path):
    # ktape is stopped meanwhile, so the ring must hold all: whole, these stacks would be 600 MB.
    command = ["sh", "-c", 'kill -STOP $PPID; "$@"; kill -CONT $PPID', "sh", workload("shapes")]
    done = ktape("record", "-F", 999, *command, "deep", 1000, 600, 1024, cwd=tmp_path)
    share = ktape("profile", "-i", "trace.ktape", cwd=tmp_path).stdout
    assert int(re.search(r"([\d,]+) samples", share)[1].replace(",", "")) > 900
    assert "lost" not in done.stderr and " 0 cut stacks" in share


def test_the_closing_line_has_the_share_of_cut_stacks(tmp_path):
    command = [workload("shapes"), "deep", 300, 500, 1024]
    said = ktape("record", "-e", "cpu", "--buffer-size", "256K", *command, cwd=tmp_path).stderr
    cut = ["cut" in sample for sample in named(show(tmp_path / "trace.ktape"), "cpu:sample")]
    assert any(cut) and f"; cut stacks: {sum(cut)} of {len(cut)} (" in said


# While ktape is stopped, the ring of stacks fills sooner than that of the calls.
TWO_CALLERS = """
import os, signal, time
def even(): os.posix_fadvise(0, 0, 0, 0)
def odd(): os.posix_fadvise(0, 1, 0, 0)
def calls(count):
    for _ in range(count): even(); odd()
calls(2)
os.kill(os.getppid(), signal.SIGSTOP)
while ") T " not in open(f"/proc/{os.getppid()}/stat").read(): pass
calls(1000)
os.kill(os.getppid(), signal.SIGCONT)
time.sleep(1)
calls(2)
"""


def test_a_dropped_stack_costs_only_its_own_event(tmp_path):
    options = ["-k", "--buffer-size", "512K", "-e", "fadvise64"]
    with open(__file__) as source:
        events, _ = trace(tmp_path, *options, sys.executable, "-c", TWO_CALLERS, stdin=source)
    calls = named(events, "syscall:fadvise64")
    callers = [{"even", "odd"} & set(functions(call)) for call in calls]
    assert len(calls) == 2008
    assert callers[:14] + callers[-4:] == [{"even"}, {"odd"}] * 9
    assert Counter(not call["stack"] for call in calls)[True] > 100
    for call, found in zip(calls, callers, strict=True):
        assert found == {["even", "odd"][call["args"]["offset"]]} or (not found and "cut" in call)


def test_programs_that_start_during_a_backlog_take_no_descriptor_each(tmp_path):
    """Nothing is read until the end, so all that follows the storm waits to be decoded."""
    programs = f"{workload('spawn')} 100 200 true; ls /proc/$PPID/fd | wc -l >>counts"
    script = f"{STORM} null 20000; {programs}; {programs}; {workload('shapes')} plain 1; : >over"
    words = ["trace", "--json", "-o", "-", "-k", "-e", "getppid,clock_gettime", "sh", "-c", f"({script}) >&2"]
    with started(KTAPE, *words, cwd=tmp_path, **ALL_PIPES) as tracer:
        wait_until((tmp_path / "over").exists)
        lines, _ = tracer.communicate(timeout=PATIENCE)
    before, after = map(int, (tmp_path / "counts").read_text().split())
    assert after - before < 20
    assert "leaf" in functions(named(parse(lines), "syscall:clock_gettime")[-1])
