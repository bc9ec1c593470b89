"""`ktape trace` takes perf trace's flags, and prints its lines."""

import os
import pty
import re

import pytest
from harness import KTAPE, ktape, run, trace

pytestmark = pytest.mark.host_only("no kernel changes how flags are read")


def test_lines_name_the_file_in_every_call(tmp_path):
    path = tmp_path / "b"
    lines = ktape("trace", "-e", "openat,newfstatat,dup2,mmap,close", "touch", path).stderr.splitlines()
    assert all(
        re.fullmatch(r" +\d+\.\d{3} \( *\d+\.\d{3} ms\): touch/\d+ \w+\(.*\) = .+", line) for line in lines
    )
    text = "\n".join(lines)
    assert f'filename: "{path}", flags: WRONLY|CREAT|NOCTTY|NONBLOCK, mode: 0666) = 3<{path}>' in text
    assert re.search(r"mmap\(.*fd: 3</etc/ld.so.cache>", text)
    assert not re.search(r"fd: \d+[,)]", text)


def test_open_ends_with_a_hint():
    assert "try -e openat" in ktape("trace", "-e", "open", "true").stderr


def test_failure_and_duration_filter():
    assert all("= -1 E" in line for line in ktape("trace", "--failure", "true").stderr.strip().split("\n"))
    text = ktape("trace", "--duration", "100", "-e", "close,clock_nanosleep", "sleep", "0.15").stderr
    assert "clock_nanosleep(" in text and "close(" not in text


@pytest.mark.parametrize(("flag", "has_events"), [("-s", False), ("-S", True)])
def test_summary(flag, has_events):
    text = ktape("trace", flag, "-e", "write", "sh", "-c", "echo; echo; echo").stderr
    assert re.search(r"\n   write +3 +0 ", text)
    assert ("write(fd: 1" in text) == has_events


def test_time_is_the_clocks_reading():
    before = float(open("/proc/uptime").read().split()[0])
    assert float(ktape("trace", "-T", "-e", "exit_group", "true").stderr.split()[0]) / 1000 > before / 2


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    master, slave = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    run(KTAPE, "trace", "-e", "exit_group", "true", capture_output=False, stderr=slave, env=environment)
    assert (b"\033[" in os.read(master, 4096)) == coloured
    os.close(master)
    os.close(slave)


def test_status_is_the_commands():
    ktape("trace", "-e", "exit_group", "sh", "-c", "exit 42", status=42)


def test_habits_from_perf_and_strace(tmp_path):
    events, _ = trace(tmp_path, "-f", "-g", "-e", "execve", "--", "sh", "-c", "/bin/true; /bin/true")
    assert len({event["pid"] for event in events}) == 3 and all("stack" in event for event in events)
