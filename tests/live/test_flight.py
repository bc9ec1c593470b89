"""--ring, --trigger, --rotate and --keep"""

import contextlib
import itertools
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import KTAPE, ktape, named, parse, show, started, wait_until, workload
from machine import runs_compat_programs
from provoke import anonymous_kib, column

pytestmark = pytest.mark.host_only("is the same on every kernel")

# For each line it seeks to that many more offsets in turn, or sleeps that many seconds; then it answers.
COUNTER = """
import os, sys, time
fd, at = os.open("/dev/null", os.O_RDONLY), 0
print(os.getpid(), flush=True)
for line in sys.stdin:
    if "." in line:
        time.sleep(float(line))
    else:
        for at in range(at + 1, at + 1 + int(line)):
            os.lseek(fd, at, os.SEEK_END)
    print(flush=True)
"""
BOUND = 64 * 1024
# The descriptions of these calls are over 100 KB.
MANY_TYPES = ["-e", "syscall", "sh", "-c", f"for i in $(seq 20); do {workload('every_call')}; done"]


class Recorder:
    def __init__(self, process):
        self.process = process
        self.target = int(process.stdout.readline())

    def do(self, order):
        print(order, file=self.process.stdin, flush=True)
        self.process.stdout.readline()

    def finish(self):
        _, said = self.process.communicate()
        assert self.process.returncode == 0, said
        return said


@pytest.fixture
def record(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with contextlib.ExitStack() as stack:
        yield lambda *words: Recorder(
            stack.enter_context(
                started(KTAPE, "record", *words, "/usr/bin/python3", "-c", COUNTER, cwd=tmp_path, **pipes)
            )
        )


def whole(path):
    """The events of a file that reads with no complaint."""
    done = ktape("show", "--json", path)
    assert done.stderr == ""
    assert path.stat().st_mode & 0o777 == 0o600
    return parse(done.stdout)


def offsets(events):
    return [
        event["args"]["offset"]
        for event in named(events, "syscall:lseek")
        if event["args"]["whence"] == "SEEK_END"
    ]


def files(directory):
    return sorted(path.name for path in directory.iterdir())


def test_a_ring_keeps_the_latest_and_counts_the_rest(record, tmp_path):
    recorder = record("--ring", "64K", "-e", "lseek")
    recorder.do(50000)
    total = int(re.search(r"recorded (\d+) events", recorder.finish())[1])
    assert files(tmp_path) == ["trace.ktape"]
    assert 0.8 * BOUND < (tmp_path / "trace.ktape").stat().st_size <= BOUND
    note, *events = whole(tmp_path / "trace.ktape")
    kept = offsets(events)
    assert kept == list(range(50001 - len(kept), 50001))
    assert int(note["args"]["text"].split()[0]) + len(events) == total
    # Times count from the start of what was kept.
    assert (
        float(show_text(tmp_path / "trace.ktape")[1].split()[0]) < (events[-1]["ts"] - events[0]["ts"]) / 1e6
    )


def show_text(path):
    return ktape("show", path).stdout.splitlines()


def test_memory_is_bounded(record, tmp_path):
    recorder = record("--ring", "64K", "--keep", "1", "--buffer-size", "1M", "-e", "lseek")
    numbers = itertools.count(1)

    def record_bursts(count):
        """Memory grows with the longest backlog too. So each is as long, and a snapshot waits for its end."""
        for _ in range(count):
            recorder.process.send_signal(signal.SIGSTOP)
            recorder.do(4000)
            recorder.process.send_signal(signal.SIGCONT)
            recorder.process.send_signal(signal.SIGUSR2)
            wait_until((tmp_path / f"trace.{next(numbers)}.ktape").exists)

    record_bursts(25)
    before = anonymous_kib(recorder.process.pid)
    record_bursts(200)
    assert anonymous_kib(recorder.process.pid) - before < 1024
    recorder.finish()


def test_a_signal_writes_a_snapshot_with_what_is_blocked(record, tmp_path):
    recorder = record("--ring", "1M")
    for number in 1, 2:
        recorder.do(10)
        recorder.do(0.05)
        wait_until(lambda: "pipe" in Path(f"/proc/{recorder.target}/wchan").read_text())
        time.sleep(0.05)
        recorder.process.send_signal(signal.SIGUSR2)
        wait_until((tmp_path / f"trace.{number}.ktape").exists)
        events = whole(tmp_path / f"trace.{number}.ktape")
        assert offsets(events) == list(range(1, 10 * number + 1))
        last = {event["event"]: event for event in events}
        assert last["syscall:read"]["unfinished"] and last["wait:blocked"]["unfinished"]
        assert any(
            "read" in (frame["function"] or "") and "libc" in frame["file"]
            for frame in last["wait:blocked"]["stack"]
        )
        assert (last["sched:state"]["pid"], last["sched:state"]["args"]["state"]) == (recorder.target, "S")
    assert "wrote trace.2.ktape, for SIGUSR2" in recorder.finish()
    assert files(tmp_path) == ["trace.1.ktape", "trace.2.ktape", "trace.ktape"]
    waits = named(whole(tmp_path / "trace.ktape"), "wait:blocked")
    assert not [wait for wait in waits if wait["dur"] > 4 * 10**7 and "stack" in wait.get("cut", [])]


def test_a_trigger_fires_on_a_long_span_only(record, tmp_path):
    recorder = record("--ring", "1M", "--trigger", "clock_nanosleep > 500ms", "-e", "lseek,clock_nanosleep")
    recorder.do(0.001)
    recorder.do(7)
    recorder.do(0.6)
    wait_until((tmp_path / "trace.1.ktape").exists)
    recorder.do(7)
    assert "wrote trace.1.ktape, for syscall:clock_nanosleep" in recorder.finish()
    assert files(tmp_path) == ["trace.1.ktape", "trace.ktape"]
    events = whole(tmp_path / "trace.1.ktape")
    assert offsets(events) == list(range(1, 8))
    assert events[-1]["dur"] > 5 * 10**8


def test_a_probe_can_be_a_trigger(tmp_path):
    words = ["--ring", "1M", "-e", "uprobe:libc:nanosleep", "--trigger", "uprobe:nanosleep>50ms"]
    assert "for uprobe:nanosleep" in ktape("record", *words, "sleep", "0.1", cwd=tmp_path).stderr


def test_a_storm_of_triggers_makes_few_snapshots_and_earlier_runs_stay(record, tmp_path):
    (tmp_path / "app.41.ktape").write_text("earlier")
    recorder = record("--ring", "1M", "--trigger", "lseek", "--keep", "1", "-e", "lseek", "-o", "app.ktape")
    wait_until((tmp_path / "app.42.ktape").exists)
    recorder.do(5000)
    count = recorder.finish().count("wrote")
    assert 2 <= count < 10
    assert files(tmp_path) == ["app.41.ktape", f"app.{41 + count}.ktape", "app.ktape"]
    assert (tmp_path / "app.41.ktape").read_text() == "earlier"
    assert offsets(whole(tmp_path / f"app.{41 + count}.ktape"))[-1] == 5000


def test_rotation_loses_nothing_and_each_file_stands_alone(record, tmp_path):
    recorder = record("--rotate", "64K", "-e", "lseek,sched:state")
    recorder.do(50000)
    wait_until((tmp_path / "trace.2.ktape").exists)
    recorder.finish()
    paths = [tmp_path / f"trace.{number}.ktape" for number in range(1, len(files(tmp_path)))]
    assert all(0.8 * BOUND < path.stat().st_size <= BOUND for path in paths)
    parts = [whole(path) for path in [*paths, tmp_path / "trace.ktape"]]
    assert [offset for part in parts for offset in offsets(part)] == list(range(1, 50001))
    assert set(
        column([event for part in parts[1:-1] for event in named(part, "syscall:lseek")], "fd_path")
    ) == {"/dev/null"}
    assert any(named(part, "sched:state") for part in parts[1:])


@pytest.mark.parametrize("bound", ["--ring", "--rotate"])
def test_descriptions_leave_a_small_bound_room_for_events(bound, tmp_path):
    ktape("record", "-o", "unbounded", *MANY_TYPES, cwd=tmp_path)
    ktape("record", bound, "2M", *MANY_TYPES, cwd=tmp_path)
    assert (tmp_path / "trace.ktape").stat().st_size < 5 * (tmp_path / "unbounded").stat().st_size
    assert files(tmp_path) == ["trace.ktape", "unbounded"]


def test_large_descriptions_take_no_file_past_its_bound_and_each_has_the_notes_once(tmp_path):
    ktape("record", "--rotate", "64K", "--where", "errno || buf == 'x'", *MANY_TYPES, cwd=tmp_path)
    paths = list(tmp_path.iterdir())
    assert len(paths) > 10 and all(path.stat().st_size <= BOUND for path in paths)
    parts = [show(path) for path in paths]
    assert sum(len(named(part, "syscall:mseal")) for part in parts) == 20 * (1 + runs_compat_programs())
    first, *others = (column(named(part, "note"), "text") for part in parts)
    assert len(set(first)) == len(first) > 0 and all(notes == first for notes in others)


def test_keep_bounds_the_disk(record, tmp_path):
    recorder = record("--rotate", "64K", "--keep", "3", "-e", "lseek", "-o", "log")
    recorder.do(100000)
    recorder.finish()
    newest, *older = sorted(tmp_path.iterdir(), key=lambda path: int(path.suffix[1:] or 0))
    assert (newest.name, len(older)) == ("log", 2)
    kept = [offset for path in [*older, newest] for offset in offsets(whole(path))]
    assert 1 < kept[0] and kept == list(range(kept[0], 100001))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--ring 1M --rotate 1M", "only one of --ring and --rotate"),
        ("--ring 1K", "--ring takes"),
        ("--keep 2", "--keep needs --rotate or --ring"),
        ("--rotate 1M --keep 0", "--keep takes"),
        ("--trigger read>1ms", "add --ring SIZE"),
        ("--ring 1M -o -", "name a plain file"),
        ("--rotate 1M -o /dev/null", "name a plain file"),
        ("--ring 1M --trigger read>50", "takes a time such as 200ms"),
        ("--ring 1M --trigger fsinc>1ms", "did you mean fsync"),
        ("--ring 1M --trigger block:io>1ms", "names no recorded event"),
        ("--ring 1M -e uprobe:libc:getenv --trigger uprobe:getevn>1ms", "none of the probes"),
        ("--ring 1M --trigger usdt:gc:start", "none of the probes"),
        ("--ring 1M --trigger usdt:gc:start>1ms", "have no length"),
        ("--ring 1M --trigger sched:switch>1ms", "have no length"),
    ],
)
def test_wrong_usage(tmp_path, words, message):
    assert message in ktape("record", *words.split(), "touch", "ran", cwd=tmp_path, status=2).stderr
    assert files(tmp_path) == []
