"""ktape leaves its target alone, and ends when it should, whatever the reader of its output does."""

import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from harness import KTAPE, PATIENCE, SYS_WRITE, ktape, named, parse, run, show, started, wait_until, workload

CHATTY = ["sh", "-c", "while :; do : </dev/null; done"]
SPIN = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done"
PIPE = subprocess.PIPE


def held_by(pid):
    """The files that a process has open."""
    paths = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            paths.add(os.readlink(link))
    return paths


def is_full(pipe):
    waiting = int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
    return waiting > fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ) // 2


def is_blocked_writing(pid):
    return Path(f"/proc/{pid}/syscall").read_text().split()[0] == SYS_WRITE


def end_the_command(said):
    os.kill(int(said.split("the command still runs, as process ")[1].split()[0]), signal.SIGKILL)


@pytest.mark.parametrize("age", ["fresh", "old"])
def test_a_deleted_program_is_let_go_even_as_a_zombie_and_keeps_its_names(tmp_path, age):
    program = shutil.copy(workload("pt-busy"), tmp_path / "program")
    if age == "old":
        os.utime(program, (0, 0))
    script = """import os, sys
child = os.posix_spawn("program", ["program"], {})
os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
os.unlink("program")
print(flush=True)
sys.stdin.read()"""
    command = [KTAPE, "record", "-e", "cpu", "-F", "999", sys.executable, "-c", script]
    with started(*command, cwd=tmp_path, stdin=PIPE, stdout=PIPE) as recorder:
        recorder.stdout.readline()
        wait_until(lambda: not {f"{program} (deleted)", "/memfd:mapped (deleted)"} & held_by(recorder.pid))
        recorder.communicate()
    frames = [frame for e in named(show(tmp_path / "trace.ktape"), "cpu:sample") for frame in e["stack"]]
    names = {frame["function"] for frame in frames if frame["file"] == str(program)}
    assert "inner" in names


@pytest.mark.guest_only("mounts")
def test_a_build_loop_has_its_disk_to_itself(tmp_path):
    script = """mkdir disk && mount -t tmpfs -o size=9m none disk
        for n in 1 2 3 4; do
            { cat /bin/dash; head -c 4M /dev/zero; } >disk/program && chmod +x disk/program
            disk/program -c : && rm disk/program
        done
        cp -p /bin/dash disk/old && disk/old -c :
        until umount disk 2>/dev/null; do sleep 0.1; done"""
    ktape("record", "-e", "cpu", "sh", "-ec", script, cwd=tmp_path)


def test_two_programs_of_one_name_keep_their_own_names(tmp_path):
    script = (
        f"for p in {workload('pt-busy')} /bin/dash; do cp $p program; ./program -c '{SPIN}'; rm program; done"
    )
    ktape("record", "-e", "cpu,process:exec", "-F", "999", "sh", "-c", script, cwd=tmp_path)
    events = show(tmp_path / "trace.ktape")
    first, second = (
        {f["function"] for e in named(events, "cpu:sample") if e["pid"] == start["pid"] for f in e["stack"]}
        for start in named(events, "process:exec")
        if start["args"]["filename"] == "./program"
    )
    assert "inner" in first
    assert second and "inner" not in second


@pytest.mark.parametrize(
    "words",
    [["record", "-o", "-"], ["record", "-o", "/proc/self/fd/1"], ["profile", "-o", "-"]],
    ids=" ".join,
)
def test_a_command_cannot_write_into_a_recording_on_standard_output(tmp_path, words):
    done = ktape(*words, "echo", "its own words", text=False)
    assert b"its own words\n" in done.stderr
    (tmp_path / "piped").write_bytes(done.stdout)
    assert ktape("show", tmp_path / "piped").stderr == ""
    assert done.stdout.count(b"its own words\n") == 0


def test_a_recording_is_refused_where_standard_error_goes_too():
    done = run("sh", "-c", '"$0" record -o - echo hello 2>&1', KTAPE, status=2)
    assert done.stdout.startswith("ktape: the command's standard error would be written into")


@pytest.mark.parametrize(
    ("command", "how"),
    [
        *((command, how) for command in ("trace", "strace") for how in ("SIGINT", "SIGTERM", "SIGHUP")),
        ("trace", "limit"),
        ("record", "SIGTERM"),
    ],
)
def test_a_stalled_reader_does_not_keep_ktape_attached(command, how):
    words = ["--duration-limit", "1"] * (how == "limit") + ["-o", "-"] * (command == "record")
    with started(*CHATTY) as target:
        with started(KTAPE, command, *words, "-p", target.pid, stdout=PIPE, stderr=PIPE) as tracer:
            if how != "limit":
                wait_until(lambda: is_full(tracer.stdout if command == "record" else tracer.stderr))
                wait_until(lambda: is_blocked_writing(tracer.pid))
                tracer.send_signal(signal.Signals[how])
            assert tracer.wait(PATIENCE) == 0
        assert target.poll() is None


def test_a_stalled_reader_with_a_command_that_ignores_the_signal():
    script = "trap '' INT; " + CHATTY[2]
    with started(KTAPE, "trace", "-o", "-", "sh", "-c", script, stdout=PIPE, stderr=PIPE) as tracer:
        wait_until(lambda: is_full(tracer.stdout) and is_blocked_writing(tracer.pid))
        tracer.send_signal(signal.SIGINT)
        status = tracer.wait(PATIENCE)
        said = next(line for line in tracer.stderr if "still runs" in line)
        end_the_command(said)
    assert status == 128 + signal.SIGINT
    assert "has stopped reading" in said


def test_a_reader_that_is_only_slow_gets_everything():
    with started(
        KTAPE, "trace", "--json", "-e", "getppid", workload("storm"), "null", 5000, stderr=PIPE
    ) as t:
        wait_until(lambda: is_full(t.stderr))
        time.sleep(1)
        assert len(named(parse(t.stderr.read()), "syscall:getppid")) == 5000


def test_a_signal_ends_the_wait_for_a_pipe_command_that_never_reads(tmp_path):
    with started("sleep", "1000") as target:
        reader = "|echo $$ >reader; exec sleep 1000"
        with started(KTAPE, "strace", "-o", reader, "-p", target.pid, cwd=tmp_path, stderr=PIPE) as tracer:
            assert "attached" in tracer.stderr.readline()
            tracer.terminate()
            assert tracer.wait(PATIENCE) == 0
    os.kill(int((tmp_path / "reader").read_text()), signal.SIGKILL)


@pytest.mark.parametrize(
    "line",
    ['"$0" trace "$@" 2>&1 | head -1', '"$0" strace "$@" 2>&1 | head -1', '"$0" strace -o "|head -1" "$@"'],
)
def test_behind_a_closed_pipe_the_status_is_the_commands(tmp_path, line):
    script = "i=0; while [ $((i += 1)) -lt 10 ]; do sleep 0.05; done; : >ended; exit 7"
    run("bash", "-o", "pipefail", "-c", line, KTAPE, "sh", "-c", script, cwd=tmp_path, status=7)
    assert (tmp_path / "ended").exists()


def test_ktape_says_when_it_leaves_before_its_command(tmp_path):
    with started(
        KTAPE, "record", "--duration-limit", "0.1", "sleep", 1000, cwd=tmp_path, stderr=PIPE
    ) as tracer:
        assert tracer.wait(PATIENCE) == 0
        assert tracer.stderr.readline().startswith("ktape: recorded")
        end_the_command(tracer.stderr.readline())


@pytest.mark.parametrize("trap", ["''", "-"])
def test_a_ring_leaves_the_commands_signals_as_they_were(tmp_path, trap):
    def signals(*before):
        script = f'trap {trap} USR2; exec "$@" grep -E "^Sig(Ign|Blk)" /proc/self/status'
        return run("sh", "-c", script, "sh", *before, cwd=tmp_path).stdout

    assert signals(KTAPE, "record", "--ring", "1M") == signals()


@pytest.mark.parametrize(
    "words", [["record"], ["trace", "--json", "-o", "events"], ["trace", "--json"]], ids=" ".join
)
def test_nothing_is_missed_after_ktape_says_that_it_has_begun(tmp_path, words):
    script = "import os, sys; print(flush=True); sys.stdin.read(); os.getppid()"
    with started(sys.executable, "-c", script, stdin=PIPE, stdout=PIPE) as target:
        target.stdout.readline()
        with started(KTAPE, *words, "-e", "getppid", "-p", target.pid, cwd=tmp_path, stderr=PIPE) as tracer:
            said = tracer.stderr.readline()
            target.communicate()
            rest = tracer.stderr.read()
    if words[-1] == "--json":
        assert parse(said)[0]["args"] == {"text": "tracing has begun"}
    else:
        assert said == "ktape: tracing has begun\n"
        rest = (
            (tmp_path / "events").read_text()
            if "-o" in words
            else ktape("show", "--json", cwd=tmp_path).stdout
        )
    assert [event["event"] for event in parse(rest)] == ["syscall:getppid"]
