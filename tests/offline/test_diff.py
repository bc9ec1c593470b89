"""ktape diff, on recordings whose differences are known exactly."""

import json
import random

import pytest
import tapes
from harness import sanitized
from tapes import Event, Fd, call, state, switch, waking

MS = 1_000_000
PERIOD = 10**9 // 99
HOSTILE = "<img id=bad>\x1b[2J"


def recording(path, stacks=(), sleep_ms=100, files=(), comm="work"):
    """A command that runs for its samples, writes to each of `files` for so many ms, and sleeps."""
    events = [state(0, 10, "R", running=True)]
    events += [Event("cpu:sample", at * PERIOD, stack=[*stack, "main"]) for at, stack in enumerate(stacks)]
    now = len(stacks) * PERIOD
    for name, ms in files:
        events.append(call("write", now, ms * MS, 1, args={"fd": Fd(3, name)}))
        now += ms * MS
    end = now + sleep_ms * MS
    events += [switch(now + 1, 10, "S", 0), waking(end - 2, 0, 10, "timer"), switch(end - 1, 0, "R", 10)]
    events.append(call("nanosleep", now, end - now))
    for event in events:
        event.comm = comm
        if "next_comm" in event.args:
            event.args["next_comm"] = comm
    return tapes.write(path, events)


@pytest.fixture
def diff(tmp_path):
    def compare(before, after, *words):
        paths = recording(tmp_path / "a.ktape", **before), recording(tmp_path / "b.ktape", **after)
        text = sanitized("diff", *paths, *words).stdout
        return json.loads(text) if "--json" in words else text

    return compare


def changes(rows, *keys):
    return [(*(row[key] for key in keys), round(row["change"] / MS)) for row in rows]


def test_a_longer_sleep(diff):
    found = diff({"stacks": [["parse"]] * 50}, {"stacks": [["parse"]] * 50, "sleep_ms": 400}, "--json")
    assert found["change"] == found["after"]["dur"] - found["before"]["dur"] == 300 * MS
    assert changes(found["causes"], "kind", "syscall") == [("timer", "nanosleep", 300)]
    assert changes(found["syscalls"], "syscall", "calls_before", "calls_after") == [("nanosleep", 1, 1, 300)]
    assert found["functions"] == found["files"] == found["notes"] == []


def test_functions_come_largest_first_with_their_callers(diff):
    before = [["copy", "load"]] * 30 + [["hash", "index"]] * 60 + [["steady"]] * 100
    after = [["copy", "load"]] * 30 + [["copy", "save"]] * 99 + [["steady"]] * 108
    found = diff({"stacks": before}, {"stacks": after, "comm": "work-v2"}, "--json")
    assert changes(found["functions"], "function", "caller") == [
        ("copy", "save", 1000),
        ("hash", "index", -606),
    ]
    assert changes(found["causes"], "kind", "comm") == [("running", "work", 475)]


def test_a_change_that_is_spread_thin_goes_to_the_caller(diff):
    steady = [["steady"]] * 50
    after = steady + [[f"helper{number}", "validate"] for number in range(60)]
    found = diff({"stacks": steady}, {"stacks": after}, "--json")
    assert changes(found["functions"], "function", "with_callees") == [("validate", True, 606)]


def test_two_samplings_of_one_program_differ_in_nothing(diff):
    """Each draws its samples at random from one distribution, which is more noise than a real clock makes."""
    draw, stacks, alarms = random.Random(20), [[f"f{n}", f"g{n % 4}"] for n in range(30)], 0
    for _ in range(20):
        runs = [{"stacks": draw.choices(stacks, [1 / (n + 1) for n in range(30)], k=400)} for _ in range(2)]
        alarms += "Nothing changed by more than noise" not in diff(*runs)
    assert alarms <= 1
    assert "~ f" in diff(*runs, "--all")


def test_files_keep_their_identity_across_runs(diff):
    def files(number, ms):
        names = [f"pipe:[{number}]", f"/proc/{number}/stat", f"TCP:[10.0.0.1:{number}->10.0.0.2:5432]"]
        return {"files": [*((name, 50) for name in names), (f"TCP:[[::1]:80->[::1]:{number}]", ms)]}

    assert changes(diff(files(40001, 10), files(50002, 90), "--json")["files"], "file") == [
        ("TCP [::1]:80", 80)
    ]


def test_it_fits_one_screen(diff):
    stacks = [[f"std::vector<std::pair<{'long_name, ' * 20}int>>::sort{n}", HOSTILE] for n in range(12)] * 40
    files = [(f"/{'directory/' * 20}{n}", 300) for n in range(12)]
    text = diff({}, {"stacks": stacks, "files": files})
    assert len(text.splitlines()) <= 40 and max(map(len, text.splitlines())) <= 100
    assert "std::vector<std::pair<...>>::sort0" in text and "and 6 smaller" in text and "\x1b" not in text


def test_what_cannot_be_compared_is_said(tmp_path):
    whole = recording(tmp_path / "whole.ktape")
    (tmp_path / "cut.ktape").write_bytes(
        tapes.chunk([call("getpid", 0, MS), tapes.lost(MS, 1, "syscall", 3)])
    )
    found = json.loads(sanitized("diff", whole, tmp_path / "cut.ktape", "--json").stdout)
    assert (
        found["causes"] is None
        and found["after"]["cut"]
        and found["after"]["lost"]
        and not found["before"]["cut"]
    )
    text = sanitized("diff", "-i", whole, "-i", tmp_path / "cut.ktape").stdout
    assert "second recording is cut" in text and "Only the first recording has sched events" in text


def test_the_page_colours_what_changed(diff, browser, tmp_path):
    before = [["steady"]] * 40 + [["gone"]] * 40 + [["shrunk"]] * 90
    diff(
        {"stacks": before},
        {"stacks": [["steady"]] * 44 + [[HOSTILE]] * 80 + [["shrunk"]] * 20},
        "--html",
        tmp_path / "d.html",
    )
    browser.open(tmp_path / "d.html")
    assert browser.texts(".boxes .tint-more") == [r"<img id=bad>\33[2J"] and not browser.texts("#bad")
    assert browser.texts(".boxes .tint-less") == ["shrunk"] and "steady" in browser.texts(".boxes .tint-same")
    browser.click("label", " Widths of before")
    assert browser.texts(".boxes .tint-less") == ["gone", "shrunk"]
    assert [row["change"] for row in browser.rows("functions")] == ["+808.1 ms", "-707.1 ms", "-404.0 ms"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("a.ktape", 2, "two recordings"),
        ("a.ktape -i a.ktape", 2, "both bare or both with -i"),
        ("- -", 2, "only one"),
        ("a.ktape a.ktape --json --html x", 2, "only one"),
        ("a.ktape --html a.ktape", 2, "names the page"),
        ("a.ktape a.ktape --html link", 2, "is the file being read"),
        ("a.ktape missing", 1, "cannot read missing"),
        ("a.ktape a.ktape -p 99", 1, "no events to compare"),
    ],
)
def test_wrong_usage(tmp_path, words, status, message):
    before = recording(tmp_path / "a.ktape").read_bytes()
    (tmp_path / "link").symlink_to("a.ktape")
    assert message in sanitized("diff", *words.split(), cwd=tmp_path, status=status).stderr
    assert (tmp_path / "a.ktape").read_bytes() == before
