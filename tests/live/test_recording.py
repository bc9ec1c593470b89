"""A recording survives what happens to ktape, and recorded + lost = happened."""

import os
import resource
import signal
import stat
import subprocess

import pytest
from harness import (
    GUEST,
    KTAPE,
    PATIENCE,
    WHILE_STOPPED,
    ktape,
    named,
    run,
    show,
    started,
    wait_until,
    workload,
)

CALLS = 5000 if GUEST else 100000


def storm_count(recording):
    events = show(recording)
    calls = [call for call in named(events, "syscall:getppid") if call["comm"] == "storm"]
    return len(calls), sum(event["args"]["count"] for event in named(events, "lost"))


def test_a_tiny_buffer_counts_what_it_loses(tmp_path):
    command = [*WHILE_STOPPED, workload("storm"), "null", CALLS]
    done = ktape("record", "-e", "getppid", "--buffer-size", "4K", *command, cwd=tmp_path)
    recorded, lost = storm_count(tmp_path / "trace.ktape")
    assert recorded + lost == CALLS
    assert lost and f"lost: {lost} syscall" in done.stderr


def test_two_ktapes_each_see_every_call(tmp_path):
    record = ["record", "-e", "getppid", "-o"]
    (tmp_path / "outer").write_text("readable by all")
    ktape(*record, "outer", KTAPE, *record, "inner", workload("storm"), "null", CALLS, cwd=tmp_path)
    for name in ("outer", "inner"):
        assert storm_count(tmp_path / name) == (CALLS, 0)
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


@pytest.mark.parametrize("fatal", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_recording_opens(fatal, tmp_path):
    path = tmp_path / "trace.ktape"
    command = [KTAPE, "record", "-e", "syscall,process", "sh", "-c", ": >marker; read line"]
    with started(*command, cwd=tmp_path, stdin=subprocess.PIPE, start_new_session=True) as recorder:
        wait_until(
            lambda: path.exists() and "marker" in ktape("show", "-e", "openat", path, status=None).stdout
        )
        (os.killpg if fatal == signal.SIGINT else os.kill)(recorder.pid, fatal)
        assert recorder.wait(PATIENCE) == (128 + fatal if fatal == signal.SIGINT else -fatal)
    done = ktape("show", path)
    assert "marker" in done.stdout
    assert ("cut" in done.stderr) == (fatal == signal.SIGKILL)
    assert ("process:exit(signal: SIGINT" in done.stdout) == (fatal == signal.SIGINT)


def test_a_failed_write_gives_one_message(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    command = ["record", "-e", "syscall", workload("storm"), "file", 2000]
    done = ktape(*command, cwd=tmp_path, preexec_fn=limit, status=125)
    assert done.stderr.count("\n") == 1 and "File too large" in done.stderr
    assert "cut" in ktape("show", cwd=tmp_path).stderr


def test_a_full_disk_is_named():
    done = ktape("record", "-e", "syscall", "-o", "/dev/full", "true", status=125)
    assert done.stderr.count("\n") == 1 and "No space left" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["-e", "opnat", "true"], 2, "did you mean openat"),
        (["no-such-command"], 127, "command not found"),
        (["/etc/passwd"], 126, "cannot run /etc/passwd"),
        (["-p", "2147483647"], 1, "no running process 2147483647"),
    ],
)
def test_a_run_that_cannot_start_keeps_the_old_recording(words, status, said, tmp_path):
    (tmp_path / "trace.ktape").write_text("precious")
    done = ktape("record", "-e", "close", *words, cwd=tmp_path, status=status)
    assert said in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "trace.ktape").read_text() == "precious"


def test_missing_privilege_names_the_remedy():
    powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    done = run(*powerless, KTAPE, "trace", "--backend", "bpf", "true", status=1)
    assert "sudo" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.guest_only("hides a part of /sys")
def test_missing_btf_names_the_remedy():
    script = 'mount -t tmpfs none /sys/kernel/btf && "$0" trace "$@" true'
    without_btf = ["unshare", "--mount", "--propagation=unchanged", "sh", "-c", script, KTAPE]
    done = run(*without_btf, "--backend", "bpf", status=1)
    assert "CONFIG_DEBUG_INFO_BTF" in done.stderr and done.stderr.count("\n") == 1
    note, *events = run(*without_btf).stderr.splitlines()
    assert "by ptrace" in note and "CONFIG_DEBUG_INFO_BTF" in note and "process:exit" in events[-1]


@pytest.mark.host_only("tar and git take long under emulation")
@pytest.mark.parametrize("command", ["tar cf /dev/null /usr/include", "git init -q repository"])
def test_real_programs_make_the_calls_that_strace_counts(command, tmp_path):
    def fresh(name):
        (tmp_path / name).mkdir()
        return tmp_path / name

    run("strace", "-f", "-c", "-o", "../counts", *command.split(), cwd=fresh("one"))
    ktape("record", "-o", "../trace.ktape", *command.split(), cwd=fresh("two"))
    rows = [line.split() for line in (tmp_path / "counts").read_text().splitlines()[2:-2]]
    # mkstemp draws again when a random number does not suit it, so two runs differ in that.
    rows = [row for row in rows if row[-1] != "getrandom"]
    events = show(tmp_path / "trace.ktape")
    assert {row[-1]: len(named(events, f"syscall:{row[-1]}")) for row in rows} == {
        row[-1]: int(row[3]) for row in rows
    }
    assert not named(events, "lost")
