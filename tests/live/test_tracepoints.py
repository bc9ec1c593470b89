"""tp:SUBSYSTEM:NAME"""

import os
from pathlib import Path

import pytest
from harness import GUEST, KTAPE, PIPES, ktape, named, parse, run, show, started, wait_until
from machine import allows_tracefs
from provoke import ROUNDS, anonymous_kib, column, provoke

FREE = "tp:sched:sched_process_free"
# A task is freed in a softirq on the CPU where it was reaped, so the target keeps that CPU busy meanwhile.
REAPER = """
import os, time
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
for _ in range(10):
    child = os.posix_spawn("/bin/false", ["false"], {})
    print(child, flush=True)
    os.wait()
    end = time.monotonic() + 0.05
    while time.monotonic() < end:
        pass
"""
THREADS = """
import os, sys, threading
def work():
    sys.stdin.readline()
    os.getppid()
thread = threading.Thread(target=work)
thread.start()
print(thread.native_id, flush=True)
thread.join()
os.system("true")
"""
SPAWNER = """
import sys, threading
for line in sys.stdin:
    for _ in range(int(line)):
        threading.Thread().start()
    print(flush=True)
"""


pytestmark = [
    pytest.mark.every_kernel,
    pytest.mark.skipif(not allows_tracefs(), reason="this machine refuses tracefs"),
]


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    events = "tp:sched:sched_process_*,!tp:*:*_wait,tp:sched:sched_waking,"
    events += "tp:sock:inet_sock_set_state,tp:syscalls:sys_enter_openat"
    return provoke(
        tmp_path_factory.mktemp("tp"),
        ["-e", events + ",sched:waking"],
        ["process", "tcp=4", "calls", "pingpong"],
    )


def test_globs_and_exclusion(seen):
    names = {event["event"] for event in seen.events}
    assert {f"tp:sched:sched_process_{name}" for name in ("fork", "exec")} <= names
    assert not names & {"tp:sched:sched_process_wait", "lost", "note"}


@pytest.mark.arm64
def test_strings_and_the_task(seen):
    children = seen.told["process", "child"]
    execs = seen.named("tp:sched:sched_process_exec", filename="/bin/false")
    assert [(event["pid"], event["comm"], event["args"]["pid"]) for event in execs] == [
        (c, "false", c) for c in children
    ]
    forks = seen.of("process", "tp:sched:sched_process_fork")
    assert [(event["comm"], event["args"]["parent_comm"]) for event in forks] == [
        ("process", "process")
    ] * ROUNDS
    assert column(forks, "child_pid") == children


@pytest.mark.arm64
def test_arrays_and_signed_arguments(seen):
    (listen,) = seen.named("tp:sock:inet_sock_set_state", newstate=10)
    assert (listen["args"]["saddr"], listen["args"]["sport"]) == ([127, 0, 0, 1], 7005)
    assert column(seen.of("calls", "tp:syscalls:sys_enter_openat"), "dfd", "mode") == [(-100, 0o600)] * ROUNDS


def test_an_event_about_two_traced_tasks_comes_once_and_on_the_same_clock(seen):
    partner = seen.fact("pingpong", "partner")
    theirs = seen.of("pingpong", "tp:sched:sched_waking", pid=partner)
    ours = seen.of("pingpong", "sched:waking", target_pid=partner)[1:]  # the first is its birth
    assert len(theirs) == len(ours)
    assert column(ours, "prev_state").count("S") == ROUNDS
    assert all(abs(one["ts"] - other["ts"]) < 10**8 for one, other in zip(theirs, ours, strict=True))


def test_process_free_where_tracefs_is_not_mounted(tmp_path):
    command = [KTAPE, "trace", "--json", "-o", "events", "-e", FREE]
    if GUEST:
        script = """umount /sys/kernel/tracing
            "$@" sh -c '/bin/false & echo $!; wait; sleep 1'
            cat /proc/mounts >mounts"""
        printed = run("unshare", "--mount", "sh", "-c", script, "sh", *command, "-a", cwd=tmp_path).stdout
        assert "tracefs" not in (tmp_path / "mounts").read_text()
    else:
        before = Path("/proc/mounts").read_text().count("tracefs")
        printed = run(*command, "/usr/bin/python3", "-c", REAPER, cwd=tmp_path).stdout
        assert Path("/proc/mounts").read_text().count("tracefs") == before
    freed = dict(column(named(parse((tmp_path / "events").read_text()), FREE), "pid", "comm"))
    assert {freed[int(child)] for child in printed.split() if int(child) in freed} == {"false"}


@pytest.mark.host_only("is the same on every kernel")
def test_threads_of_a_running_process_and_its_later_children(tmp_path):
    path = tmp_path / "trace.ktape"
    with started("/usr/bin/python3", "-c", THREADS, **PIPES) as target:
        tid = int(target.stdout.readline())
        events = "tp:syscalls:sys_enter_getppid,tp:sched:sched_process_exec"
        with started(KTAPE, "record", "-e", events, "-o", path, "-p", target.pid) as recorder:
            wait_until(lambda: path.exists() and path.stat().st_size)
            os.getppid()
            target.communicate("\n")
            assert recorder.wait() == 0
    first, second, *rest = show(path)
    assert (first["pid"], first["tid"], first["comm"]) == (target.pid, tid, "python3")
    assert (second["event"], second["comm"]) == ("tp:sched:sched_process_exec", "sh")
    assert {event["pid"] for event in rest} <= {second["pid"]}


@pytest.mark.host_only("needs many threads")
def test_the_names_of_tasks_that_have_gone_are_forgotten(tmp_path):
    def used_kib_after(threads):
        print(threads, file=recorder.stdin, flush=True)
        recorder.stdout.readline()
        return anonymous_kib(recorder.pid)

    options = ["--ring", "64K", "--buffer-size", "64K", "-e", "tp:sched:sched_process_exec"]
    with started(
        KTAPE, "record", *options, "/usr/bin/python3", "-c", SPAWNER, cwd=tmp_path, **PIPES
    ) as recorder:
        before = used_kib_after(2000)
        assert used_kib_after(12000) - before < 400
        recorder.communicate()


@pytest.mark.host_only("needs many threads")
def test_forks_and_exits_that_find_no_room_are_not_lost_events(tmp_path):
    script = (
        f"kill -STOP $PPID; echo 20000 | /usr/bin/python3 -c '{SPAWNER}'; kill -CONT $PPID; exec /bin/false"
    )
    selectors = "tp:syscalls:sys_enter_sync"
    ktape("record", "--buffer-size", "64K", "-e", selectors, "sh", "-c", script, cwd=tmp_path, status=1)
    assert show(tmp_path / "trace.ktape") == []


def test_every_format_of_this_kernel_is_listed_with_its_fields():
    lines = ktape("list", "tp").stdout.splitlines()
    assert len(lines) > 500
    assert "tp:sched:sched_process_exec(filename: string, pid: int, old_pid: int)" in lines


@pytest.mark.host_only("is the same on every kernel")
@pytest.mark.parametrize(
    "wrong", ["tp:sched:sched_swich", "sched:sched_switch", "tracepoint:sched:sched_switch"]
)
def test_a_typo_or_another_tools_spelling_gets_a_suggestion(wrong):
    done = ktape("trace", "-e", wrong, "true", status=2)
    assert "did you mean tp:sched:sched_switch" in done.stderr
