"""What the commands that read a recording share: filters, seeking, progress, and a reader that leaves."""

import os
import pty
import re
import select
import subprocess

import pytest
import tapes
from harness import SANITIZED, parse, run, sanitized, started, wait_until
from tapes import START, Event, call, lost

MS = 1_000_000
EVENTS = [
    call("read", 1 * MS, 10),
    call("write", 2 * MS, 10, tid=11, pid=10),
    Event("process:exit", 3 * MS, tid=20),
    lost(4 * MS, 10, "syscall", 3),
    call("wait4", 0, 5 * MS),
]


@pytest.fixture(scope="module")
def long_tape(tmp_path_factory):
    """A hundred chunks of a millisecond each."""
    path = tmp_path_factory.mktemp("reading") / "long.ktape"
    calls = [[call("getpid", i * MS + j * 2000 + 1, 5) for j in range(500)] for i in range(100)]
    path.write_bytes(tapes.chunk([]) + b"".join(map(tapes.chunk, calls)) + tapes.chunk([], last=True))
    return path


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("-e read,process", "read exit lost"),
        ("-e !read -e !w*4", "write exit lost"),
        ("-e lost", "lost"),
        ("--pid 10", "read write lost wait4"),
        ("--tid 11", "write lost"),
        ("--from 1.5 --to 3500us", "write exit wait4"),
        ("--from 0.0045s", "wait4"),
        ("-e syscall --pid 10 --to 1500us", "read wait4"),
    ],
)
def test_filters_keep_loss_and_spans_that_overlap(tmp_path, words, names):
    done = sanitized("show", "--json", tapes.write(tmp_path / "t", EVENTS), *words.split())
    assert [event["event"].split(":")[-1] for event in parse(done.stdout)] == names.split()
    assert ("events were lost: 3 syscall" in done.stderr) == ("lost" in names)
    assert names != "lost" or "matches" not in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("-e raed", 0, "no event that was read matches 'raed'"),
        ("--pid 99", 0, "is of that process"),
        ("--from 1m", 0, "count from the start"),
        ("--from 2 --to 1", 2, "--to must come after --from"),
    ],
)
def test_a_filter_that_finds_nothing_says_so(tmp_path, words, status, message):
    assert (
        message
        in sanitized("show", tapes.write(tmp_path / "t", EVENTS), *words.split(), status=status).stderr
    )


def test_a_range_reads_only_its_chunks(long_tape, tmp_path):
    words = ["show", "--json", "--from", "50", "--to", "52"]
    tracing = ["strace", "-o", tmp_path / "log", "-P", long_tape, "-e", "read,pread64"]
    # LeakSanitizer cannot work under ptrace.
    done = run(*tracing, SANITIZED, *words, long_tape, env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})
    assert [event["ts"] - START for event in parse(done.stdout)] == list(range(50 * MS + 1, 52 * MS, 2000))
    bytes_read = sum(map(int, re.findall(r"= (\d+)$", (tmp_path / "log").read_text(), re.MULTILINE)))
    assert 0 < bytes_read < long_tape.stat().st_size / 20
    assert sanitized(*words, "-", input=long_tape.read_bytes(), text=False).stdout.decode() == done.stdout


@pytest.mark.parametrize(
    "words",
    [["show"], ["export", "-f", "jsonl"], ["export", "-f", "perfetto"], ["sql", "SELECT * FROM events"]],
)
def test_a_closed_pipe_ends_quietly(long_tape, words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(SANITIZED, words[0], long_tape, *words[1:], **pipes) as process:
        assert process.stdout.buffer.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


class Terminal:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        self.options = {"stderr": self.theirs, "env": os.environ | {"TERM": "xterm"}}
        self.text = ""

    def shows(self, pattern):
        while select.select([self.ours], [], [], 0)[0]:
            self.text += os.read(self.ours, 65536).decode()
        return re.search(pattern, self.text)


def test_progress_is_drawn_and_then_erased(long_tape, tmp_path):
    terminal = Terminal()
    os.mkfifo(tmp_path / "slow.jsonl")
    words = ["export", long_tape, "-f", "jsonl", "-o", tmp_path / "slow.jsonl"]
    with (
        started(SANITIZED, *words, **terminal.options) as process,
        open(tmp_path / "slow.jsonl", "rb") as out,
    ):
        wait_until(lambda: out.read(50_000) and terminal.shows(r"ktape: reading, \d+% after \d+ s"))
        out.read()
        assert process.wait() == 0
    wait_until(lambda: terminal.shows("\r\033\\[K$"))
    assert "\n" not in terminal.text


def test_a_query_shows_progress_after_it_has_read(long_tape):
    terminal = Terminal()
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    with started(SANITIZED, "sql", long_tape, endless, stdout=terminal.theirs, **terminal.options):
        assert wait_until(lambda: terminal.shows(r"ktape: sorting and joining for \d+ s"))


@pytest.mark.parametrize("form", ["folded", "pprof"])
def test_a_profile_with_nothing_in_it_leaves_the_output_alone(long_tape, form, tmp_path):
    (tmp_path / "old").write_text("precious")
    for name in ("old", "new"):
        done = sanitized("export", long_tape, "--format", form, "-o", tmp_path / name, status=1)
        assert "no CPU samples" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


READERS = {
    "show": ["show", "--json"],
    "export": ["export", "--format", "jsonl"],
    "sql": ["sql", "--json", "SELECT tid FROM events WHERE tid IS NOT NULL"],
}


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    ("words", "tids"),
    [
        (["-p", "10,20"], [10, 11, 20, 10]),
        (["-t", "11", "-t", "20"], [11, 20]),
        (["-p", "20", "-t", "11"], [11, 20]),
        (["-t", "11,20", "--from", "2.5ms", "--to", "4"], [20]),
    ],
)
def test_readers_share_their_options(command, words, tids, tmp_path):
    tape = tapes.write(tmp_path / "t.ktape", EVENTS)
    name, *rest = READERS[command]
    for file in ([tape], ["-i", tape]):
        rows = parse(sanitized(name, *file, *words, *rest).stdout)
        assert [row["tid"] for row in rows if row.get("tid")] == tids
    assert "give " in sanitized(name, tape, "-i", tape, *rest, status=2).stderr


def test_the_summary_has_the_standard_error_of_the_mean(tmp_path):
    calls = [call("read", i * 10 * MS, dur * MS) for i, dur in enumerate([1, 2, 6])]
    # The squares of these do not fit in 64 bits.
    calls += [call("poll", 0, 3_600_000 * MS + i) for i in range(3)]
    table = sanitized("show", "--summary", tapes.write(tmp_path / "t", calls)).stdout
    assert re.findall(r"^ +(\w+) +3 .* (\S+)%$", table, re.M) == [("poll", "0.00"), ("read", "50.92")]
