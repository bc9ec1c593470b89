"""ktape top, as tables and in a terminal."""

import os
import re
import subprocess

import pytest
from harness import KTAPE, ktape, run, started, wait_until

# Each thread names itself after what it does, and the first prints once all have begun.
THREADS = """
import ctypes, os, socket, threading, time
def name(text): ctypes.CDLL(None).prctl(15, text)
def piped(): name(b"piped"); os.read(os.open("fifo", os.O_RDWR), 1)
def listens(): name(b"listens"); socket.create_server(("127.0.0.1", 0)).accept()
def locked(): name(b"locked\\x1b[2J"); threading.Event().wait()
def writes():
    name(b"writes")
    fd = os.open("/dev/null", os.O_WRONLY)
    while True: os.write(fd, bytes(1 << 20)); os.access("nowhere", 0); time.sleep(0.01)
os.mkfifo("fifo")
for work in (piped, listens, locked, writes): threading.Thread(target=work).start()
time.sleep(0.1); print(flush=True); name(b"leader"); time.sleep(1000)
"""


@pytest.fixture
def target(tmp_path):
    with started("/usr/bin/python3", "-c", THREADS, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process.pid


def last_table(*words):
    """By name: the six figures, and what it is doing."""
    table = ktape("top", "--interval", "0.4", *words).stdout.split("\n\n")[-2]
    rows = [re.fullmatch(r"[ \d]* (\S+) +((?:\S+ +){6})(.*)", line) for line in table.split("\n")[2:]]
    return {row[1]: (row[2].split(), row[3]) for row in rows}


def test_a_table_says_what_each_thread_is_blocked_on(target, tmp_path):
    rows = last_table("--duration-limit", "1.1", "-p", target)
    assert rows["piped"] == (["0"] * 6, f"blocked in read {tmp_path}/fifo")
    assert re.fullmatch(r"blocked in accept4 TCP:\[127.0.0.1:\d+\]", rows["listens"][1])
    assert re.fullmatch(r"blocked in futex 0x\w+", rows["locked\\33[2J"][1])
    _, _, calls, errors, read, written = rows["writes"][0]
    # In each turn it writes a MiB, and one call fails.
    assert read == "0" and abs(float(written.removesuffix("M")) - float(errors)) <= 3
    assert float(calls) >= 2.5 * float(errors) > 0


@pytest.mark.arm64
def test_a_process_that_is_gone_has_its_last_name_and_its_bytes():
    """Being static, it reads no library, and so just as much as it writes."""
    script = "busybox dd if=/dev/zero of=/dev/null bs=1M count=500 status=none; :"
    rows = last_table("--interval", "100", "sh", "-c", script)
    _, _, calls, _, read, written = rows["busybox"][0]
    assert read == written != "0" and calls != "0"


def test_threads_that_share_a_cpu_run_and_wait():
    script = "timeout 1.1 yes >/dev/null & timeout 1.1 cat /dev/zero >/dev/null; wait"
    rows = last_table("taskset", "-c", min(os.sched_getaffinity(0)), "sh", "-c", script)
    for name in ("yes", "cat"):
        (running, waiting, *_), doing = rows[name]
        assert int(running) > 0 and int(waiting) > 25 and doing in ("running", "waiting for a CPU")


def test_rows_for_processes(target):
    (row,) = last_table("--by", "process", "--duration-limit", "0.7", "-p", target).items()
    assert row[0] == "leader" and re.match(r"\d/5 ", row[1][1])


@pytest.mark.guest_only("watches the whole machine")
def test_with_no_target_it_watches_the_machine():
    with started("sleep", "1000"):
        text = ktape("top", "--limit", "0", "--duration-limit", "4").stdout
    assert re.search(r" sleep .* blocked in clock_nanosleep", text) and "kthreadd" in text


class Terminal:
    def __init__(self, socket):
        self.tmux = ["tmux", "-f", "/dev/null", "-S", socket]

    def do(self, *words):
        return run(*self.tmux, *words).stdout

    def wait_for(self, pattern):
        """The screen's lines, once they match."""
        return wait_until(
            lambda: re.search(pattern, text := self.do("capture-pane", "-p"), re.M) and text.split("\n")[:-1]
        )

    def press(self, *keys):
        self.do("send-keys", *keys)


@pytest.fixture
def terminal(target, tmp_path):
    made = Terminal(tmp_path / "tmux")
    command = f"{KTAPE} top -d 0.3 -p {target}; echo status $? $(stty -a | grep -o ' echo '); cat"
    made.do("new-session", "-d", "-x", 80, "-y", 24, command, ";", "set", "status", "off")
    yield made
    made.do("kill-server")


@pytest.mark.host_only("a guest has no pseudo-terminals")
def test_the_screen(terminal):
    lines = terminal.wait_for(r"piped .* read .*fifo$")
    assert (
        len(lines) == 24
        and lines[1].split()[:3] == ["TID", "NAME", "RUN%"]
        and lines[-1].startswith("q quit")
    )

    terminal.press("o")
    assert " writes " in terminal.wait_for("sorted by write")[2]
    terminal.press("g")
    assert "leader" in terminal.wait_for(r"^ +PID NAME")[2]
    terminal.press("g")
    terminal.wait_for("^CGROUP")
    terminal.press("g", "p")
    paused = terminal.wait_for(r"^PAUSED.*\n +TID")

    terminal.do("resize-window", "-x", 140, "-y", 12)
    lines = terminal.wait_for(r"PID +TID(.*\n){10}q quit")
    assert lines[0] == paused[0] and any(re.search("piped .* blocked in read /", line) for line in lines)
    terminal.do("resize-window", "-x", 10, "-y", 2)
    terminal.do("resize-window", "-x", 80, "-y", 24)
    terminal.press("p")
    terminal.wait_for(r"^At .*\n +TID(.*\n){22}q quit")

    terminal.press("Enter")
    terminal.wait_for(r"^Stacks of writes \d+/\d+\n[\d.]+% blocked$")
    terminal.press("Escape")
    terminal.wait_for("NAME")
    terminal.press("q")
    terminal.wait_for("^status 0 echo")
