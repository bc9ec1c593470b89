"""What the tests share: where the programs are, and ways to run ktape and read its events."""

import contextlib
import json
import os
import platform
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# perf and bpftrace mount tracefs where it is not. Behind these words, the machine never sees that.
PRIVATE_MOUNTS = ["unshare", "--mount"]
KTAPE = Path(os.environ.get("KTAPE", ROOT / "build/ktape"))
# For commands that only read. The variable serves to try them without that second build.
SANITIZED = Path(os.environ.get("KTAPE", ROOT / "build-sanitized/ktape"))
SANITIZER_OPTIONS = {"UBSAN_OPTIONS": "halt_on_error=1:exitcode=99", "ASAN_OPTIONS": "exitcode=99"}
GUEST = os.environ.get("KTAPE_GUEST")  # the guest's kernel, or None on the host
ARM64 = platform.machine() == "aarch64"
# The syscalls that libc makes for these functions.
ACCESS, PAUSE, POLL = ("faccessat", "ppoll", "ppoll") if ARM64 else ("access", "pause", "poll")
# As /proc/PID/syscall has them.
SYS_FUTEX, SYS_WRITE = ("98", "64") if ARM64 else ("202", "1")
PATIENCE = 240 if GUEST else 60  # seconds; only a hang should reach it

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
# Before a command: stops its tracer again and again, so that small rings are sure to fill and be emptied.
WHILE_STOPPED = [
    "bash",
    "-c",
    """kill -STOP $PPID; "$@" &
    while sleep 0.02; kill -CONT $PPID; kill -0 $! 2>/dev/null; do kill -STOP $PPID; done""",
    "bash",
]

# A shell's background job, or nohup, ignores these, and ktape and its targets would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


def workload(name):
    return ROOT / "build/workloads" / name


def run(*command, status=0, **options):
    """Runs a command to its end, and checks its status unless that is None."""
    options = {"capture_output": True, "text": True, "timeout": PATIENCE, **options}
    done = subprocess.run([str(word) for word in command], **options)
    assert status is None or done.returncode == status, f"{command} gave {done.returncode}: {done.stderr}"
    return done


def ktape(*words, **options):
    return run(KTAPE, *words, **options)


def sanitized(*words, **options):
    options["env"] = options.get("env", os.environ) | SANITIZER_OPTIONS
    return run(SANITIZED, *words, **options)


def parse(text):
    return [json.loads(line) for line in text.split("\n") if line]


def show(recording, *words):
    return parse(ktape("show", "--json", *words, recording).stdout)


def trace(directory, *words, **options):
    """Runs `ktape trace` in `directory`; returns its events and what the command printed."""
    done = ktape("trace", "--json", "-o", directory / "events.json", *words, cwd=directory, **options)
    return parse((directory / "events.json").read_text()), done.stdout


def named(events, *names):
    return [event for event in events if event["event"] in names and not event.get("unfinished")]


def functions(event):
    return [frame["function"] for frame in event.get("stack") or []]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1 if GUEST else 0.02)
    return result


@contextlib.contextmanager
def started(*command, **options):
    """A process that is killed, if need be, when the block ends."""
    with subprocess.Popen([str(word) for word in command], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()
