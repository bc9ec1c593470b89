"""ktape count on recordings, and SQL's histogram()."""

import json
import random
import re
from collections import Counter

import pytest
import tapes
from harness import parse, sanitized
from tapes import BEGAN_EARLIER, START, UNFINISHED, UNREADABLE, Count, Cut, Event, Fd, call, lost

MS = 1_000_000


def count(directory, events, *words):
    return parse(sanitized("count", "--json", *words, tapes.write(directory / "t.ktape", events)).stdout)


def read(ts, size, path="/etc/passwd", **more):
    return call("read", ts, 10, size, args={"fd": Fd(3, path), "count": Count(size)}, **more)


def test_a_row_has_its_keys_count_sum_and_histogram(tmp_path):
    events = [read(i, 4096, comm="cat") for i in range(12)] + [read(20, 1, "/x"), call("getpid", 21, 1)]
    assert count(
        tmp_path, events, "-e", "read", "--by", "comm,fd_path", "--sum", "ret", "--hist", "count"
    ) == [
        {
            "by": {"comm": "cat", "fd_path": "/etc/passwd"},
            "count": 12,
            "sum": 49152,
            "hist": [{"from": 4096, "to": 8192, "count": 12}],
        },
        {
            "by": {"comm": "work", "fd_path": "/x"},
            "count": 1,
            "sum": 1,
            "hist": [{"from": 1, "to": 2, "count": 1}],
        },
    ]
    assert count(tmp_path, events) == [
        {"by": {"event": "syscall:read"}, "count": 13},
        {"by": {"event": "syscall:getpid"}, "count": 1},
    ]


def octave(number):
    if number < 0:
        low, high = octave(~number)
        return -high, -low
    return (1 << number.bit_length() >> 1, 1 << number.bit_length())


def test_histograms_and_percentiles_of_any_number(tmp_path):
    pick = random.Random(1)
    numbers = [pick.getrandbits(pick.randrange(1, 63)) * pick.choice([1, 1, -1]) for _ in range(2000)]
    numbers += [-(2**63), 2**63 - 1, 0, -1]
    events = [Event("usdt:a:b", i, args={"n": number}) for i, number in enumerate(numbers)]
    (row,) = count(tmp_path, events, "--hist", "n", "--sum", "n")
    wanted = [
        {"from": low, "to": high, "count": n}
        for (low, high), n in sorted(Counter(map(octave, numbers)).items())
    ]
    assert (row["hist"], row["sum"]) == (wanted, sum(numbers))
    query = "SELECT histogram(args->>'n') AS h FROM events"
    assert json.loads(parse(sanitized("sql", "--json", tmp_path / "t.ktape", query).stdout)[0]["h"]) == wanted

    text = sanitized("count", "--hist", "n", tmp_path / "t.ktape").stdout
    for percent, shown in re.findall(r"p(\d+) (-?[\d,]*\d)", text):
        exact = sorted(numbers)[-(-len(numbers) * int(percent) // 100) - 1]
        assert abs(int(shown.replace(",", "")) - exact) <= abs(exact) / 16
    assert "p99" in text and "|" + "#" * 40 + "|" in text


def test_options_may_follow_a_bare_recording(tmp_path):
    tape = tapes.write(tmp_path / "t.ktape", [read(1, 1)])
    assert parse(sanitized("count", tape, "--by", "comm", "--json").stdout) == [
        {"by": {"comm": "work"}, "count": 1}
    ]


def test_sums_do_not_wrap(tmp_path):
    events = [Event("usdt:a:b", i, args={"n": Count(2**64 - 1)}) for i in range(3)]
    (row,) = count(tmp_path, events, "--sum", "n", "--hist", "n")
    assert (row["sum"], row["hist"]) == (3 * (2**64 - 1), [{"from": 2**63, "to": 2**64, "count": 3}])


def test_what_is_amiss_is_marked(tmp_path):
    texts = ["a", Cut("a"), UNREADABLE, "\udcff"]
    events = [call("write", i, 10, args={"buf": text}) for i, text in enumerate(texts)]
    events += [
        call("sync", 5, 10, flags=BEGAN_EARLIER),
        call("sync", 6, 10, flags=UNFINISHED),
        lost(20, 1, "syscall", 4),
    ]
    assert count(tmp_path, events, "--by", "buf", "--sum", "dur") == [
        {"by": {"buf": None}, "count": 1, "sum": 10, "unreadable": ["buf"]},
        {"by": {"buf": "a"}, "count": 1, "sum": 10},
        {"by": {"buf": "a"}, "count": 1, "sum": 10, "cut": ["buf"]},
        {"by": {"buf": "\ufffd"}, "count": 1, "sum": 10, "hex": {"buf": "ff"}},
        {"by": {"buf": None}, "count": 1, "sum": 0, "unmeasured": 1},
        {"by": {}, "count": 0, "sum": 0, "lost": 4},
    ]
    done = sanitized("count", "--by", "buf", "--where", "buf ~ 'ab*'", tmp_path / "t.ktape")
    assert (
        "Lost, and not counted above: 4" in done.stdout
        and "2 of the counted events may not match" in done.stderr
    )


def test_a_targets_text_cannot_act_on_the_terminal(tmp_path):
    tape = tapes.write(tmp_path / "t.ktape", [read(1, 1, "\x1b[2J\n", comm="\x07")])
    for words in ([], ["--hist", "ret"]):
        text = sanitized("count", "--by", "comm,fd_path", *words, tape).stdout
        assert "[2J" in text and not re.search("[\x1b\x07]", text)


def test_keys_past_the_limit_share_a_row(tmp_path):
    rows = count(tmp_path, [read(i, i % 10) for i in range(100)], "--by", "ret", "--max-keys", 3)
    assert rows == [
        *({"by": {"ret": i}, "count": 10} for i in range(3)),
        {"by": {}, "count": 70, "other": True},
    ]
    assert (
        "past the limit of 3"
        in sanitized("count", "--by", "ret", "--max-keys", 3, tmp_path / "t.ktape").stdout
    )


def test_intervals_count_from_the_start(tmp_path):
    rows = count(tmp_path, [read(ms * MS, 1) for ms in (1, 9, 10, 45)], "--interval", "10ms")
    assert [((row["ts"] - START) // MS, row["count"]) for row in rows] == [(0, 2), (10, 1), (40, 1)]


def test_a_stack_is_a_key(tmp_path):
    events = [read(i, 1, stack=stack) for i, stack in enumerate([["a", "main"], ["b", "..."], ["a", "main"]])]
    rows = count(tmp_path, events, "--by", "stack")
    assert [
        ([frame["function"] for frame in row["by"]["stack"]], row["count"], row.get("cut")) for row in rows
    ] == [
        (["a", "main"], 2, None),
        (["b"], 1, ["stack"]),
    ]


def test_waits_for_a_cpu_come_from_switches(tmp_path):
    events = [tapes.state(0, 10, "S"), tapes.waking(100, 0, 10), tapes.switch(130, 0, "R", 10)]
    events += [tapes.switch(200, 10, "R", 20), tapes.switch(700, 20, "S", 10)]
    assert count(tmp_path, events, "-e", "runqueue", "--by", "preempted", "--sum", "dur") == [
        {"by": {"preempted": True}, "count": 1, "sum": 500},
        {"by": {"preempted": False}, "count": 1, "sum": 30},
    ]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--by", "cont"], "--by: no chosen event has a field 'cont'; did you mean count"),
        (["--sum", "fd_path"], "one whole number"),
        (["--by", "a,b,c,d,e,f,g,h,i"], "at most 8"),
        (["--interval", "0"], "at least 1ms"),
        (["-a"], "for a live target"),
    ],
)
def test_wrong_usage(words, said, tmp_path):
    done = sanitized("count", *words, "-i", tapes.write(tmp_path / "t.ktape", [read(1, 1)]), status=2)
    assert said in done.stderr and not done.stdout
