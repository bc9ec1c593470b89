"""What the benchmarks share. Each takes turns between its contenders, and reports medians."""

import os
import re
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# perf and bpftrace mount tracefs where it is not. Behind these words, the machine never sees that.
PRIVATE_MOUNTS = ["unshare", "--mount"]
KTAPE = ROOT / "build/ktape"
WORKLOADS = ROOT / "build/workloads"
GUEST = os.environ.get("KTAPE_GUEST")  # the guest's kernel, or None on the host
TRIAL_ROUNDS = 20_000
Command = Sequence[str | Path | int]


@dataclass
class Run:
    stdout: str
    stderr: str
    seconds: float
    cpu_seconds: float  # with the children that it waited for
    peak_mb: float  # of the largest of those processes


def prepare() -> None:
    """Installs the peers, and builds ktape and the workloads."""
    for command in ("scripts/install-packages test bench", "scripts/build", "make -s -C tests/workloads"):
        subprocess.run(command.split(), cwd=ROOT, check=True)


def run_in_guest(kernel: str, script: str, seconds: int) -> None:
    """There the script finds GUEST set."""
    command = ["scripts/guest-run", kernel, f"KTAPE_GUEST={kernel} {script}"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"TIMEOUT": str(seconds)}, check=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def threads_cpu_ns(pid: int) -> int:
    """Of those that are alive."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))


def run(command: Command, keep_output: bool = True) -> Run:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.monotonic()
        words = [str(word) for word in command]
        process = subprocess.Popen(words, stdout=out if keep_output else subprocess.DEVNULL, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        stdout, stderr = (file.read().decode(errors="replace") for file in (out, err))
    if status:
        raise SystemExit(f"{' '.join(words)} failed: {stderr}")
    return Run(stdout, stderr, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def record_count(path: Path, command: Command) -> int:
    """Records the default events, and returns how many there were."""
    done = run([KTAPE, "record", "-o", path, *command])
    count = re.search(r"recorded (\d+) events", done.stderr)
    if not count:
        raise SystemExit(done.stderr)
    return int(count[1])


def record_storm(path: Path, mode: str, events: int) -> int:
    """Likewise, for about that many."""
    per_round = record_count(path, [WORKLOADS / "storm", mode, TRIAL_ROUNDS]) / TRIAL_ROUNDS
    return record_count(path, [WORKLOADS / "storm", mode, round(events / per_round)])


def medians(contenders: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    samples = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in contenders}


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
