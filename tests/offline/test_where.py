"""What expressions mean, on events that are made to order."""

import pytest
import tapes
from harness import ROOT, parse, sanitized
from tapes import BEGAN_EARLIER, UNFINISHED, UNREADABLE, Count, Cut, Event, Fd, Name, call, lost

MS = 1_000_000
EVENTS = {
    "a": call(
        "openat", 1, 2 * MS, Fd(3, "/etc/passwd"), args={"filename": "/etc/passwd", "how": {"mode": 0o644}}
    ),
    "b": call("openat", 2, 90_000 * MS, errno=2, args={"filename": 'it\'s "b"\n'}, comm="other"),
    "c": call(
        "read", 3, 10, 100, args={"fd": Fd(4, "/var/log/x"), "buf": Cut("GET /"), "count": Count(4096)}
    ),
    "d": call("read", 4, 5, 7, args={"fd": Fd(5, "pipe:[1]"), "buf": UNREADABLE, "count": Count(7)}, tid=11),
    "e": call("kill", 5, 3 * MS, args={"pid": -1, "sig": Name("SIGHUP")}, flags=BEGAN_EARLIER),
    "f": call("execve", 6, 1, None, args={"argv": ["sh", "-c"]}, flags=UNFINISHED),
    "g": Event("usdt:gc:done", 7, args={"share": 0.25, "size": Count(2**64 - 1), "full": True}),
}


@pytest.fixture(scope="module")
def tape(tmp_path_factory):
    return tapes.write(
        tmp_path_factory.mktemp("where") / "t.ktape", [*EVENTS.values(), lost(8, 1, "syscall", 3)]
    )


@pytest.mark.parametrize(
    ("where", "letters"),
    [
        ('ret < 0 && filename ~ "it*"', "b"),
        ("ret<0 AND errno=ENOENT", "b"),
        ("errno == 2 or ret_path = '/etc/passwd'", "ab"),
        ("errno", "b"),
        ("not errno && filename", "a"),
        ("errno == 0 && filename", "a"),
        ("errno != EIO", "b"),
        ("errno in (EIO, enoent)", "b"),
        ("errno ~ 'ENO*'", "b"),
        ("count not in [7, 8]", "c"),
        ("count >= 4k", "c"),
        ("4KiB <= count", "c"),
        ("count < 1m", "cd"),
        ("not (count > 100)", "d"),
        ("not not (count > 100 || filename ~ /etc/*)", "ac"),
        ("count > 5 || count < 0 && fd == 4", "cd"),
        ("ret < count", "c"),
        ("bytes > 50", "c"),
        ("(count & 0x1000) == 4096", "c"),
        ("count & (1|2)", "d"),
        ("dur == 1m30s", "be"),
        ("dur > 1m && dur < 1d", "be"),
        ("dur <= 0.002s", "acdf"),
        ("filename == 'it\\'s \"b\"\\n'", "b"),
        ("filename != '/etc/passwd'", "b"),
        ("fd_path ~ '/[u-w]??/*'", "c"),
        ("fd_path !~ '*log*'", "d"),
        ("any_path == '/etc/passwd' || any_path ~ 'pipe*'", "ad"),
        ("buf ~ 'GET*'", "cd"),
        ("buf ~ 'PUT*'", "d"),
        ("not buf ~ 'GET*'", "d"),
        ("buf ~ '*needle*'", "cd"),
        ("buf == 'x' && count > 10", ""),
        ("how.mode == 0644 && how->mode == 420", "a"),
        ("pid == -1", ""),
        ("args.pid == -1 && sig == SIGHUP", "e"),
        ("tid == 11 || comm == other", "bd"),
        ("argv == '-c' && argv[0] == sh && argv.1 != sh", "f"),
        ("ret is null && unfinished", "f"),
        ("event == read || event ~ 'usdt:*'", "cdg"),
        ("share > 0.2 && share < 1 && size > 0x8000000000000000 && full == true", "g"),
    ],
)
def test_meaning(where, letters, tape):
    """What cannot be judged is kept: the buffers of c and d, and the length of e."""
    events = parse(sanitized("show", "--json", tape, "--where", where).stdout)
    times = {tapes.START + event.ts: letter for letter, event in EVENTS.items()} | {tapes.START + 8: "!"}
    assert "".join(sorted(times[event["ts"]] for event in events)) == "!" + letters


@pytest.mark.parametrize(
    ("where", "said"),
    [
        (
            "ret < 0 && filname ~ 'a'",
            "column 12: no chosen event has a field 'filname'; did you mean filename",
        ),
        ("mode == 1", "did you mean how.mode"),
        ("duration > 1", "did you mean dur"),
        ("errno == ENOETN", "column 10: errno is a number, and has no value 'ENOETN'; did you mean ENOENT"),
        ("dur > 10xs", "column 7: '10xs' is no number"),
        ("count ~ '1*'", "count is a number, and ~ is for text"),
        ("filename > 3", "filename is text"),
        ("how == 1", "name a member, as in how.mode"),
        ("ret == -2 && event != 'usdt:*'", "test its errno"),
        ("ret <", "column 6: expected a value, but the expression ends"),
        ("ret 0", "column 5: expected a comparison"),
        ("(ret < 0", "expected '&&', '||' or ')'"),
        ("ret < 0)", "column 8: this ')' closes nothing"),
        ("filename == 'a", "column 13: this quote is never closed"),
        ("filename ~ \u201c/etc/*\u201d", "column 12: this has curly quotes"),
        ("comm ==\u00a0cat", "column 8: this has no-break spaces"),
        ("filename =~ 'a'", "no regular expressions"),
        ("1 < 2", "expected a field's name"),
        ("", "expected a field's name"),
        pytest.param("(" * 10_000, "at most 32 deep", id="deep"),
        pytest.param("ret||" * 300 + "ret", "at most 256 tests", id="many"),
        pytest.param("comm == " + "x" * 20_000, "at most 16384 bytes", id="long"),
    ],
)
def test_a_mistake_gets_its_place_and_cause(where, said, tape):
    assert said in sanitized("show", tape, "--where", where, status=2).stderr


def test_flags_go_by_name():
    def flags(where):
        done = sanitized("show", "--json", "-e", "openat", ROOT / "tests/fixtures/v1.ktape", "--where", where)
        return {event["args"]["flags"] for event in parse(done.stdout) if event["event"] != "lost"}

    creates, lists = "O_WRONLY|O_CREAT|O_TRUNC", "O_RDONLY|O_NONBLOCK|O_CLOEXEC|O_DIRECTORY"
    assert flags("flags & O_CREAT") == flags("flags & creat") == flags("!(flags & O_RDONLY)") == {creates}
    assert flags("flags == O_CLOEXEC|O_RDONLY") == {"O_RDONLY|O_CLOEXEC"}
    assert flags("flags & (O_TRUNC|O_DIRECTORY)") == flags("flags ~ '*|*|*'") == {creates, lists}
    assert flags("(flags & 3) == O_WRONLY") == {creates}


def test_options_that_stand_for_expressions_add_up(tape):
    words = ["--where", "filename", "--where", "comm != x", "--failure", "--duration", "1m"]
    assert [event["event"] for event in parse(sanitized("show", "--json", tape, *words).stdout)] == [
        "lost",
        "syscall:openat",
    ]


def test_other_readers_take_a_filter(tape):
    exported = sanitized("export", "--format", "jsonl", tape, "--where", "count > 7").stdout
    assert [event["event"] for event in parse(exported)] == ["lost", "syscall:read"]
    report = sanitized("report", tape, "--where", "count > 7").stdout
    assert "read" in report and "openat" not in report


@pytest.mark.parametrize("test", ["== 0.1", "<= 0.1", ">= 0.1", "in (0.1, 0.3)"])
def test_a_fraction_is_rounded_as_the_field_was(test, tmp_path):
    tape = tapes.write(tmp_path / "t.ktape", [Event("usdt:gc:done", 1, args={"share": 0.1})])
    assert len(parse(sanitized("show", "--json", "--where", f"share {test}", tape).stdout)) == 1
