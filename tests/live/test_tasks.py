"""Threads, children, signals, attaching and namespaces."""

import signal
import subprocess
from pathlib import Path

import pytest
from harness import KTAPE, PATIENCE, PAUSE, POLL, named, parse, run, started, trace, wait_until, workload


def printed(path):
    text = path.read_text() if path.exists() else ""
    return parse(text[: text.rfind("\n") + 1])


def all_asleep(pid, count):
    states = [path.read_text().split()[2] for path in Path(f"/proc/{pid}/task").glob("*/stat")]
    return states == ["S"] * count


@pytest.mark.usefixtures("backend")
def test_exec_from_a_second_thread_is_one_call(tmp_path):
    events, _ = trace(tmp_path, workload("tasks"), "exec")
    first, second = named(events, "syscall:execve")
    (fork,) = named(events, "process:fork")
    assert fork["args"]["thread"]
    assert (second["tid"], second["args"]["argv"], second["ret"]) == (fork["args"]["child_tid"], ["true"], 0)
    assert named(events, "process:exec")[1]["args"] == {"filename": "/bin/true", "old_tid": second["tid"]}
    assert ["ret" in call for call in named(events, f"syscall:{PAUSE}")] == [False]
    assert {event["tid"] for event in events[events.index(second) + 1 :]} == {first["pid"]}
    ends = [event["ts"] + event.get("dur", 0) for event in events if not event.get("late")]
    assert ends == sorted(ends)


@pytest.mark.arm64
def test_signals_and_restarts(backend, tmp_path):
    events, _ = trace(tmp_path, workload("tasks"), "signals", status=128 + signal.SIGSEGV)
    child = named(events, "process:fork")[0]["args"]["child_pid"]
    own = [event for event in events if event["tid"] == child]
    assert [call.get("errno", call["ret"]) for call in named(own, "syscall:read")] == ["ERESTARTSYS", 1]
    assert named(own, "syscall:clock_nanosleep")[0]["errno"] == "ERESTART_RESTARTBLOCK"
    (resumed,) = named(own, "syscall:restart_syscall")
    assert resumed["args"] == {"resuming": "clock_nanosleep"} and "ret" not in resumed
    assert named(own, "syscall:rt_sigreturn")[0]["args"] == {"frame": {"mask": []}}
    sent = [
        event["args"]["sig"] for event in named(events, "signal:send") if event["args"]["target_pid"] == child
    ]
    assert sent == (["SIGUSR1", "SIGSTOP", "SIGCONT", "SIGKILL"] if backend == "bpf" else [])
    assert named(own, "signal:deliver")[0]["args"]["info"]["si_pid"] == events[0]["pid"]
    crash = named(events, "signal:deliver")[-1]["args"]["info"]
    assert crash == {"si_signo": "SIGSEGV", "si_code": "SEGV_MAPERR", "si_addr": "0x10"}
    assert [event["args"]["signal"] for event in named(events, "process:exit")] == ["SIGKILL", "SIGSEGV"]


@pytest.mark.arm64
def test_attaching_shows_where_each_thread_is_blocked(backend, tmp_path):
    log = tmp_path / "log"
    with started(workload("tasks"), "blocked", stdin=subprocess.PIPE) as target:
        wait_until(lambda: all_asleep(target.pid, 3))
        with started(KTAPE, "trace", "--json", "-o", log, "-p", target.pid) as tracer:
            wait_until(lambda: len(printed(log)) >= 3)
            blocked = {event["event"][8:]: event for event in printed(log)}
            assert blocked.keys() == {"read", "clock_nanosleep", POLL}
            assert all(call["unfinished"] and call["cut"] == ["dur"] for call in blocked.values())
            assert blocked["read"]["args"]["fd_path"].startswith("pipe:")
            # When ptrace interrupts sleep(3), the kernel writes the time that is left over the request.
            asked = blocked["clock_nanosleep"]["args"]["rqtp"]["tv_sec"]
            assert asked == 1000 if backend == "bpf" else 1000 - PATIENCE <= asked < 1000
            assert blocked[POLL]["args"]["ufds"][0]["fd_path"].startswith("pipe:")

            target.stdin.write("x")
            target.stdin.flush()
            # The next read is shown while it lasts.
            again = wait_until(lambda: [e for e in printed(log)[3:] if e.get("unfinished")])[0]
            assert again["event"] == "syscall:read" and again["dur"] >= 200e6
            target.stdin.close()
            assert tracer.wait(PATIENCE) == 0
    assert named(printed(log), "syscall:read")[0]["args"]["buf"] == "x"
    codes = [
        (event["pid"] == target.pid, event["args"]["code"]) for event in named(printed(log), "process:exit")
    ]
    assert sorted(codes) == [(False, 7), (True, 0), (True, 0), (True, 0)]


def test_a_target_that_is_slow_to_die_is_followed_to_its_end(tmp_path):
    log = tmp_path / "log"
    with started(workload("tasks"), "heavy", stdin=subprocess.PIPE) as target:
        wait_until(lambda: all_asleep(target.pid, 2))
        with started(KTAPE, "trace", "--json", "-o", log, "-p", target.pid) as tracer:
            wait_until(lambda: len(printed(log)) >= 2)
            target.stdin.close()
            assert tracer.wait(PATIENCE) == 0
    assert sorted(event["args"]["code"] for event in named(printed(log), "process:exit")) == [0, 5]
    (sent,) = named(printed(log), "signal:send")
    # It comes from the thread that dies last, which is whichever is left to give the memory back.
    assert (sent["pid"], sent["args"]["sig"]) == (target.pid, "SIGCHLD")


@pytest.mark.usefixtures("backend")
def test_threads_that_die_together_have_one_last(tmp_path):
    exits = named(trace(tmp_path, "-e", "process:exit", workload("tasks"), "crowds")[0], "process:exit")
    assert len(exits) == 30 * 21 + 1
    last = [event["pid"] for event in exits if event["args"]["last_thread"]]
    assert sorted(last) == sorted({event["pid"] for event in exits})


@pytest.mark.usefixtures("backend")
def test_one_thread_is_traced_alone_and_outlives_ktape(tmp_path):
    log = tmp_path / "log"
    with started(workload("tasks"), "blocked", stdin=subprocess.PIPE) as target:
        wait_until(lambda: all_asleep(target.pid, 3))
        tid = max(int(path.name) for path in Path(f"/proc/{target.pid}/task").iterdir())
        with started(KTAPE, "trace", "--json", "-o", log, "-t", tid) as tracer:
            wait_until(lambda: printed(log))
            tracer.send_signal(signal.SIGINT)
            assert tracer.wait(PATIENCE) == 0
        assert {event["tid"] for event in printed(log)} == {tid}
        assert all_asleep(target.pid, 3)


@pytest.mark.parametrize("inside", [True, False], ids=["ktape inside", "ktape outside"])
def test_pids_are_those_of_ktapes_namespace(inside, tmp_path):
    enter, tracer = ["unshare", "--pid", "--fork"], [KTAPE, "trace", "--json", "-o", "log", "-e", "getpid"]
    run(*(enter + tracer if inside else tracer + enter), "sh", "-c", "exit 0", cwd=tmp_path)
    call = printed(tmp_path / "log")[-1]
    assert call["comm"] == "sh"
    assert (call["pid"] == call["ret"] < 10) if inside else (call["pid"] > call["ret"] == 1)


@pytest.mark.host_only("/proc is read alike on any kernel")
def test_the_proc_of_another_pid_namespace_is_not_believed():
    done = run(
        "unshare", "--pid", "--fork", "sh", "-c", f"sleep 100 & {KTAPE} list -p $! usdt:libc", status=1
    )
    assert "mount the /proc of this PID namespace" in done.stderr


@pytest.mark.usefixtures("backend")
def test_the_command_inherits_nothing_of_ours(tmp_path):
    script = ["sh", "-c", "ls /proc/$$/fd; grep -E 'Sig(Blk|Ign)' /proc/self/status"]
    assert trace(tmp_path, *script)[1] == run(*script).stdout
