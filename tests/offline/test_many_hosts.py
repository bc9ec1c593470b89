"""export --format jsonl -o DIR, as DuckDB reads it."""

import gzip
import resource
import signal

import pytest
import tapes
from consumers import documented, duckdb
from harness import parse, sanitized
from tapes import UNFINISHED, UNREADABLE, Cut, Event, Fd, call, lost

ODD = 'a "b"\\\n\x1bé'
EVENTS = [
    call("read", 1_500_000_001, 10, 5, args={"fd": Fd(3, ODD), "buf": Cut("ab")}, comm="w\udcff"),
    call("read", 2_000_000_000, 30, None, errno=11, args={"fd": Fd(3, ODD), "buf": UNREADABLE}),
    call("read", 2_000_000_100, 70, None, args={"fd": Fd(3, ODD)}, flags=UNFINISHED | tapes.BEGAN_EARLIER),
    call("open", 2_100_000_000, 10, Fd(4, Cut(ODD))),
    *(Event("cpu:sample", 2_200_000_000 + i, stack=[ODD, "..."]) for i in range(2)),
    lost(3_000_000_000, 5, "syscall", 2),
]
[VIEW], [QUERY] = documented("exports.md", "duckdb"), documented("exports.md", "query")


def export(directory, events, *words, host="box", out="fleet", **options):
    tape = tapes.write(directory / "t.ktape", events, host)
    return sanitized("export", tape, "-f", "jsonl", "-o", out, *words, cwd=directory, **options)


def test_duckdb_reads_the_rows_of_ktape_sql(tmp_path):
    export(tmp_path, EVENTS)
    as_numbers = "epoch_ns(time) AS time, unfinished::INT AS unfinished, late::INT AS late"
    theirs = duckdb(tmp_path, VIEW + f"SELECT * REPLACE ({as_numbers}) FROM events")
    ours = parse(sanitized("sql", "--json", tmp_path / "t.ktape", "SELECT * FROM events").stdout)
    shown = parse(sanitized("show", "--json", tmp_path / "t.ktape").stdout)
    assert len(theirs) == len(EVENTS)
    for row, expected, event in zip(theirs, ours, shown, strict=True):
        del expected["stack_id"]
        stack = row.pop("stack")
        assert (stack and parse(stack)[0]) == event.get("stack")
        assert [row[key] and parse(row[key])[0] for key in ("cut", "hex")] == [
            event.get("cut"),
            event.get("hex"),
        ]
        assert row == expected | {"host": "box", "time": expected["ts"] - tapes.START + tapes.WALL}


def test_the_documented_query_across_hosts(tmp_path):
    export(tmp_path, EVENTS, host="007")
    export(tmp_path, EVENTS[:1], host="../a=b c%41")
    export(tmp_path, EVENTS[1:], "--host", "web")
    assert [tuple(row.values())[:4] for row in duckdb(tmp_path, VIEW + QUERY)] == [
        ("007", ODD, 2, 1),
        ("web", ODD, 1, 1),
        ("../a=b c%41", ODD, 1, 0),
    ]


def test_files_are_private_and_replace_only_their_own(tmp_path):
    for events in (EVENTS, EVENTS, EVENTS[-1:]):
        export(tmp_path, events)
    files = sorted((tmp_path / "fleet/host=box").iterdir())
    assert [len(gzip.decompress(file.read_bytes()).splitlines()) for file in files] == [len(EVENTS), 1]
    assert not any(path.stat().st_mode & 0o077 for path in (tmp_path / "fleet").rglob("*"))


def test_a_shorter_export_leaves_nothing_of_the_one_that_it_replaces(tmp_path):
    export(tmp_path, EVENTS)
    (first,) = (tmp_path / "fleet/host=box").iterdir()
    for number in "00001", "00002":
        first.with_name(first.name.replace("00000.", f"{number}.")).write_bytes(first.read_bytes())
    export(tmp_path, EVENTS[:1])
    assert duckdb(tmp_path, VIEW + "SELECT ts FROM events") == [{"ts": EVENTS[0].ts + tapes.START}]


def test_a_file_that_could_not_be_written_whole_is_not_left(tmp_path):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "free some space" in export(tmp_path, EVENTS, status=1, preexec_fn=fill_disk).stderr
    assert list((tmp_path / "fleet/host=box").iterdir()) == []


@pytest.mark.parametrize(
    ("out", "is_directory"), [("a.jsonl", False), ("a.b/", True), (".", True), ("a", True)]
)
def test_the_name_tells_a_file_from_a_directory(tmp_path, out, is_directory):
    export(tmp_path, EVENTS, out=out)
    assert (tmp_path / out / "host=box").is_dir() == is_directory
    assert (
        is_directory
        or (tmp_path / out).read_text() == sanitized("show", "--json", tmp_path / "t.ktape").stdout
    )


def test_mistakes(tmp_path):
    assert "give one with --host" in export(tmp_path, EVENTS, host="", status=2).stderr
    assert "not compressed" in export(tmp_path, EVENTS, out="a.jsonl.gz", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.ktape"]
