"""--where and count in the kernel: the same answers as in user space and in SQL, at no cost to the rings."""

import os
import random
import re
import signal
import subprocess
from collections import Counter

import pytest
from harness import ACCESS, GUEST, KTAPE, ktape, parse, show, started, trace, workload

QUESTIONS = workload("questions")
EVENTS = ["-e", "openat,pread64,lseek,close,prctl"]
MIXED = [QUESTIONS, "mixed", 5, 300]
LONG_NAME = "long-" + "0123456789" * 7
SEED = int(os.environ.get("KTAPE_SEED", "1"))
# The tracer sleeps through the command, and its rings hold 64 KB: all that reaches them is lost.
WHILE_ASLEEP = ["--buffer-size", "64K", "--", "sh", "-c", 'kill -STOP $PPID; "$@"; kill -CONT $PPID', "sh"]

NUMBERS = {
    "ret": [-1, 0, 3, 100, 4096],
    "count": [0, 7, 4096, 65536],
    "pos": [-1, 0, 4096, 2**33],
    "offset": [-5, 0, 3, 2**33],
    "fd": [-1, 3, 7, 999],
}
TEXTS = {
    "filename": ["/etc/*", "*data", "", "/", "*/*/*", "d??[ap]*", LONG_NAME, LONG_NAME + "-?", "x*", "*[!x]"],
    "fd_path": [
        "/etc/*",
        "*/data",
        "/",
        "pipe:*",
        "socket:*",
        "anon_inode:*fd*",
        "/dev/null",
        "*/er/*",
        "*9",
    ],
    "ret_path": ["/etc/passwd", "*data", "*-2"],
    "comm": ["alpha", "alpha*", "*et*", "questions", "name of 15 byte"],
    "errno": ["ENOENT", "EINVAL", "ESPIPE", "EBADF"],
    "whence": ["SEEK_END", "SEEK_SET"],
    "event": ["syscall:lseek", "syscall:p*"],
}
KEYS = ["event", "comm", "errno", "ret", "flags", "count", "offset", "whence", "filename", "ret_path", "fd"]


def column(name):
    return name if name in ("ret", "ret_path", "comm", "errno", "event") else f"args->>'{name}'"


def random_test(pick):
    """As ktape's expression, and as SQL's."""
    kind = pick.random()
    if kind < 0.4:
        name, sign = pick.choice(list(NUMBERS)), pick.choice(["=", "!=", "<", "<=", ">", ">="])
        number = pick.choice(NUMBERS[name])
        return f"{name} {sign} {number}", f"{column(name)} {sign} {number}"
    if kind < 0.85:
        name = pick.choice(list(TEXTS))
        text = pick.choice(TEXTS[name])
        if re.search(r"[*?]", text):
            return f"{name} ~ '{text}'", f"{column(name)} GLOB '{text.replace('[!', '[^')}'"
        sign = pick.choice(["=", "!="])
        return f'{name} {sign} "{text}"', f"{column(name)} {sign} '{text}'"
    if kind < 0.95:
        flag = pick.choice(["O_CREAT", "O_RDONLY", "O_WRONLY", "O_CLOEXEC"])
        return f"flags & {flag}", f"{column('flags')} LIKE '%{flag}%'"
    return "errno", "errno IS NOT NULL"


def random_expression(pick, depth=3):
    if not depth or pick.random() < 0.2:
        return random_test(pick)
    (left, left_sql), (right, right_sql) = (random_expression(pick, depth - 1) for _ in range(2))
    sign, word = pick.choice([("&&", "and"), ("||", "or"), ("||", "or")])
    negation = pick.choice(["", "", "not "])
    return f"{negation}({left} {sign} {right})", f"{negation}({left_sql} {word} {right_sql})"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """The workload's directory, which has a whole recording of it."""
    directory = tmp_path_factory.mktemp("mixed")
    (directory / "deep/er").mkdir(parents=True)
    for name in ("data", "deep/er/data", LONG_NAME, LONG_NAME + "-2"):
        (directory / name).write_text("x" * 5000)
    ktape("record", *EVENTS, *MIXED, cwd=directory)
    return directory


def count(*words, **options):
    done = ktape("count", "--json", *words, **options)
    return parse(done.stdout), done.stderr


def calls_of(events):
    """What is the same in each run."""
    return [
        (event["event"], event["comm"], event.get("ret"), event.get("errno"), event["args"].get("filename"))
        for event in events
        if event["event"] != "note"
    ]


@pytest.mark.parametrize("number", range(8))
def test_the_kernel_user_space_and_sql_agree(number, mixed, tmp_path):
    pick = random.Random(f"{SEED} {number}")
    where, sql = random_expression(pick)
    kept = show(mixed / "trace.ktape", "--where", where)
    judged = ktape("sql", "--json", f"SELECT ts FROM events WHERE unreadable IS NULL AND ({sql})", cwd=mixed)
    assert [event["ts"] for event in kept if "unreadable" not in event] == [
        row["ts"] for row in parse(judged.stdout)
    ]

    ktape("record", "-o", tmp_path / "few.ktape", *EVENTS, "--where", where, *MIXED, cwd=mixed)
    assert calls_of(show(tmp_path / "few.ktape")) == calls_of(kept), where

    words = ["--where", where, "--by", ",".join(pick.sample(KEYS, 4))]
    words += [
        "--sum",
        pick.choice(["ret", "count", "bytes"]),
        "--hist",
        pick.choice(["ret", "offset", "count"]),
    ]
    live, said = count(*words, *EVENTS, *MIXED, cwd=mixed)
    assert sum(row["count"] for row in live) == len(kept), where
    # A recording cannot tell a name that no event matched from a mistake.
    if "openat" in str(kept) and "lseek" in str(kept) and "pread64" in str(kept):
        assert live == count(*words, "-i", "trace.ktape", cwd=mixed)[0], words
    assert "user space" not in said or LONG_NAME in where


def test_user_space_and_sql_agree_on_many_more(mixed):
    pick = random.Random(SEED)
    sizes = set()
    for where, sql in (random_expression(pick) for _ in range(100)):
        kept = [
            event["ts"]
            for event in show(mixed / "trace.ktape", "--where", where)
            if "unreadable" not in event
        ]
        query = f"SELECT ts FROM events WHERE unreadable IS NULL AND ({sql})"
        assert kept == [row["ts"] for row in parse(ktape("sql", "--json", query, cwd=mixed).stdout)], where
        sizes.add(len(kept))
    assert len(sizes) > 30


@pytest.mark.parametrize(
    "where",
    [
        "offset == 7 && whence == SEEK_END",
        pytest.param(
            "fd_path ~ '/dev/n*' && comm == questions && ret == 0 && offset = 7",
            marks=pytest.mark.every_kernel,
        ),
    ],
)
def test_what_a_filter_drops_takes_no_room(where, tmp_path):
    events, _ = trace(
        tmp_path, "-e", "lseek", "--where", where, *WHILE_ASLEEP, QUESTIONS, "seeks", 20000, 2000
    )
    assert [(event["event"], event["args"].get("fd_path")) for event in events] == [
        ("syscall:lseek", "/dev/null")
    ] * 10


@pytest.mark.parametrize("by", ["event", "offset,errno", "fd_path,comm"])
def test_what_is_counted_takes_no_room(by):
    words = ["-e", "lseek", "--where", "whence == SEEK_END", "--by", by]
    rows, said = count(*words, *WHILE_ASLEEP, QUESTIONS, "seeks", 200_000, 4)
    assert (sum(row["count"] for row in rows), said) == (200_000, "")


def test_groups_count_in_the_kernel_what_they_record(tmp_path):
    """The one run is recorded from outside and counted from inside."""
    words = [
        "--where",
        "comm ~ 'provok*' && (order == null || order < 1)",
        "--by",
        "event,comm,access,sig,family",
    ]
    groups = "memory,socket,ipc,signal,process"
    script = "echo >/dev/udp/127.0.0.1/9; trap : USR1; kill -USR1 $$; ipcrm -m $(ipcmk -M 1 | tr -dc 0-9)"
    (tmp_path / "provoker").symlink_to("/bin/bash")
    inner = [KTAPE, "count", "--json", "-e", groups, *words, tmp_path / "provoker", "-c", script]
    done = ktape("record", "-e", "socket,signal,process", *inner, cwd=tmp_path)
    exact = [
        row
        for row in parse(done.stdout)
        if re.match("socket|signal:deliver|process:fork", row["by"]["event"])
    ]
    words = [word.replace(" && (order == null || order < 1)", "").replace(",access", "") for word in words]
    recorded, _ = count(*words, "-e", "socket,signal:deliver,process:fork", "trace.ktape", cwd=tmp_path)
    assert [(row["by"] | {"access": None}, row["count"]) for row in recorded] == [
        (row["by"], row["count"]) for row in exact
    ]
    assert len(exact) >= 4 and "memory:fault" in done.stdout and "user space" not in done.stderr


def test_a_group_is_filtered_before_its_ring(tmp_path):
    program = "for i in range(20): bytearray(40 << 20)"
    words = [
        "-e",
        "memory:fault",
        "--where",
        "address < 4k",
        *WHILE_ASLEEP,
        "/usr/bin/python3",
        "-c",
        program,
    ]
    assert trace(tmp_path, *words)[0] == []


def test_keys_past_the_kernels_maps_are_counted_in_user_space():
    words = ["-e", "lseek", "--where", "whence == SEEK_END", "--by", "offset", "--sum", "offset"]
    rows, _ = count(*words, QUESTIONS, "seeks", 180_000, 60_000)
    *own, other = rows
    assert len(own) == 50_000 and {row["count"] for row in own} == {3}
    assert other == {"by": {}, "count": 30_000, "sum": other["sum"], "other": True}
    assert sum(row["sum"] for row in rows) == 3 * sum(range(60_000))


def test_old_keys_make_room_for_new_ones():
    """The maps fill up, and ktape gets the time to clear them before it is put to sleep."""
    script = f"{QUESTIONS} names 17000; sleep 1.3; kill -STOP $PPID; {QUESTIONS} names 8000; kill -CONT $PPID"
    words = ["-e", ACCESS, "--where", "filename ~ 'absent-*'", "--by", "filename", "--interval", "100ms"]
    rows, said = count(*words, "--buffer-size", "512K", "sh", "-c", script)
    counts = Counter()
    for row in rows:
        counts[row["by"].get("filename")] += row["count"]
    assert counts == {f"absent-{i}": 1 + (i < 8000) for i in range(17000)}, said


def test_intervals_add_up():
    script = f"for i in 1 2 3; do {QUESTIONS} seeks 1000 1; sleep 0.25; done"
    rows, _ = count("-e", "lseek", "--where", "whence == SEEK_END", "--interval", "0.1", "sh", "-c", script)
    times = [row["ts"] for row in rows]
    assert sum(row["count"] for row in rows) == 3000 and len(times) >= 3
    assert times == sorted(set(times)) and all((time - times[0]) % 10**8 == 0 for time in times)


def test_an_interval_is_printed_while_the_target_runs():
    with started("sleep", "1000") as target:
        words = [KTAPE, "count", "--interval", "100ms", "-p", target.pid]
        with started(*words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as counter:
            assert [counter.stdout.readline() for _ in range(2)][1] == "no events\n"
            counter.send_signal(signal.SIGINT)
            assert counter.wait() == 0


def test_a_histogram_of_lengths():
    program = "import time\nfor _ in range(5): time.sleep(0.02)"
    (row,) = count(
        "-e", "clock_nanosleep", "--hist", "dur", "--sum", "dur", "/usr/bin/python3", "-c", program
    )[0]
    assert row["count"] == sum(bucket["count"] for bucket in row["hist"]) == 5
    assert row["hist"][0]["to"] > 20_000_000 and row["sum"] > 10**8 - 10**6


def test_what_the_kernel_cannot_judge_gets_a_note_and_the_same_result(tmp_path):
    events, _ = trace(tmp_path, "-e", "write", "--where", "buf ~ 'b*'", "sh", "-c", "echo a; echo b")
    note, write = events
    assert "syscall:write is filtered in user space" in note["args"]["text"] and write["args"]["buf"] == "b\n"


def test_a_count_by_stack():
    (row,) = count("-e", "lseek", "--by", "stack", QUESTIONS, "seeks", 50, 1)[0]
    assert row["count"] == 50 and "main" in [frame["function"] for frame in row["by"]["stack"]]


def test_waits_for_a_cpu_are_the_schedulers_own(tmp_path):
    """Two loops share a CPU. The kernel's own figures for one are read once it has ended."""
    program = """
import os, subprocess, time
with subprocess.Popen("yes", stdout=subprocess.DEVNULL) as rival:
    loop = subprocess.Popen(["bash", "-c", "for ((i = 0; i < 40000; i++)); do :; done"])
    os.waitid(os.P_PID, loop.pid, os.WEXITED | os.WNOWAIT)
    rival.kill()
time.sleep(0.1)
print(loop.pid, open(f"/proc/{loop.pid}/schedstat").read(), file=open("figures", "w"))
"""
    cpu = min(os.sched_getaffinity(0))
    command = [
        KTAPE,
        "record",
        "-e",
        "sched,process",
        "taskset",
        "-c",
        cpu,
        "/usr/bin/python3",
        "-c",
        program,
    ]
    words = ["-e", "runqueue", "--by", "tid", "--sum", "dur", "--json"]
    live = parse(ktape("count", *words, *command, cwd=tmp_path).stdout)
    recorded = parse(ktape("count", *words, "trace.ktape", cwd=tmp_path).stdout)
    tid, _, waited, turns = map(int, (tmp_path / "figures").read_text().split())
    for rows in (live, recorded):
        (row,) = [row for row in rows if row["by"]["tid"] == tid]
        assert row["count"] == pytest.approx(turns, abs=2) and row["sum"] == pytest.approx(waited, rel=0.1)


def test_a_recording_names_its_filter(tmp_path):
    ktape("record", "--where", "errno == ENOENT", "cat", "nowhere", cwd=tmp_path, status=1)
    assert {event.get("errno") for event in show(tmp_path / "trace.ktape")} - {None} == {"ENOENT"}
    for words in (
        ["show"],
        ["report"],
        ["sql", "SELECT count(*) FROM events"],
        ["count", "-i", "trace.ktape"],
    ):
        assert "matched this filter: errno == ENOENT" in ktape(*words, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (
            ["trace", "-e", "openat", "--where", "ret < 0 && filname ~ 'a'"],
            "column 12: no chosen event has a field",
        ),
        (["trace", "-e", "close", "--where", "filename ~ 'a'"], "no chosen event has a field 'filename'"),
        (["count", "--by", "fd_pth"], "did you mean fd_path"),
        (["count", "-e", "openat", "--hist", "filename"], "one whole number"),
        (["record", "--ring", "1M", "--trigger", "erno == EIO"], "--trigger, column 1"),
    ],
)
def test_a_mistake_is_refused_before_the_command_runs(words, said, tmp_path):
    assert said in ktape(*words, "touch", "ran", status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("trigger", "fires"), [("errno == EISDIR", True), ("dur>1h", False), ("count>1", True)]
)
def test_an_expression_can_be_a_trigger(trigger, fires, tmp_path):
    ktape("record", "--ring", "1M", "-e", "read", "--trigger", trigger, "cat", "/", cwd=tmp_path, status=1)
    assert (tmp_path / "trace.1.ktape").exists() == fires


def test_a_summary_counts_probes():
    said = ktape("trace", "-s", "-e", "uprobe:libc:lseek64", QUESTIONS, "seeks", 25, 1).stderr
    assert re.search(r"^   uprobe:lseek64 +25 +0 +\d", said, re.MULTILINE)


SEEK = "uprobe:libc:lseek64(to=arg1)"


@pytest.mark.every_kernel
def test_a_function_is_filtered_at_its_entry(tmp_path):
    events, _ = trace(
        tmp_path, "-e", SEEK, "--where", "to == 7", *WHILE_ASLEEP, QUESTIONS, "seeks", 3000, 1000
    )
    assert [(event["args"], event.get("ret")) for event in events] == [({"to": 7}, 0)] * 3


def test_a_function_is_counted_at_its_entry():
    rows, said = count(
        "-e", SEEK, "--by", "to,comm", "--where", "to", *WHILE_ASLEEP, QUESTIONS, "seeks", 30_000, 3
    )
    assert (rows, said) == ([{"by": {"to": to, "comm": "questions"}, "count": 10_000} for to in (1, 2)], "")


def test_a_functions_result_is_judged_in_user_space(tmp_path):
    words = ["-e", SEEK, "--where", "to == 7 && ret == 0", *WHILE_ASLEEP, QUESTIONS, "seeks", 3000, 1000]
    note, *calls = trace(tmp_path, *words)[0]
    assert "for the sake of ret" in note["args"]["text"] and len(calls) == 3


@pytest.mark.parametrize(
    "where",
    ["sized ~ 'abc*l'", "sized == ''", "ended ~ '*z' || size > 4k", "label != sized", "not up_to ~ 'abc?'"],
)
def test_a_probes_texts_count_as_in_a_recording(where, tmp_path):
    library = workload("libgc.so")
    fields = "label=str(arg0),sized=str(arg1,arg2),ended=str(arg1),up_to=str(arg1,4),size=arg2"
    probe = f"usdt:{library}:mmtk:text({fields})"
    words = ["-e", probe, "--string-size", 100, workload("probe-host"), library, "texts"]
    ktape("record", *words, cwd=tmp_path)
    question = ["--where", where, "--by", "label,sized,ended", "--sum", "size"]
    live, said = count(*question, *words)
    assert live and live == count(*question, "trace.ktape", cwd=tmp_path)[0] and "user space" not in said


@pytest.mark.guest_only("a kprobe is put into the whole machine")
def test_a_kernel_function_is_filtered():
    words = ["-e", "kprobe:null_lseek", "--where", "offset == 2 && comm == questions", "--by", "orig"]
    assert count(*words, QUESTIONS, "seeks", 300, 3)[0] == [{"by": {"orig": os.SEEK_END}, "count": 100}]


@pytest.mark.every_kernel
@pytest.mark.skipif(
    GUEST not in (None, "6.1", "arm64-6.1"), reason="it is slow, and 6.1 has the strictest verifier"
)
@pytest.mark.arm64
def test_every_part_of_a_query_loads_with_every_group():
    words = [
        "-e",
        "kernel,runqueue,!wait,!io_uring",
        "--where",
        "comm ~ 'quest*' && (fd_path ~ '/dev/*' || !fd)",
    ]
    rows, _ = count(*words, "--by", "event,fd_path", "--hist", "offset", QUESTIONS, "seeks", 300, 3)
    hist = [{"from": low, "to": high, "count": 100} for low, high in ((0, 1), (1, 2), (2, 4))]
    assert {"by": {"event": "syscall:lseek", "fd_path": "/dev/null"}, "count": 300, "hist": hist} in rows
    assert "memory:fault" in [row["by"].get("event") for row in rows]
