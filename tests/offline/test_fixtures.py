"""A recording of each released version of the format opens whole. Later releases may only add JSON fields."""

import json
import lzma
import re
from collections import Counter

import pytest
from harness import ROOT, parse, sanitized

FIXTURES = sorted(ROOT.glob("tests/fixtures/*.ktape"))
each_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)


def expected(path):
    return parse(lzma.decompress(path.with_suffix(".jsonl.xz").read_bytes()).decode())


def without_additions(value, old):
    if isinstance(value, dict) and isinstance(old, dict):
        return {key: without_additions(value[key], old[key]) for key in value.keys() & old.keys()}
    if isinstance(value, list) and isinstance(old, list) and len(value) == len(old):
        return list(map(without_additions, value, old))
    return value


def test_each_version_has_a_fixture_from_each_processor():
    current = re.search(r"#define FORMAT_VERSION (\d+)", (ROOT / "src/store/format.h").read_text())[1]
    versions = [int.from_bytes(path.read_bytes()[8:10], "little") for path in FIXTURES]
    assert sorted(versions) == sorted(2 * list(range(1, int(current) + 1)))
    assert [path.stem for path in FIXTURES if "arm64" in path.stem] == [
        f"v{n}-arm64" for n in sorted(set(versions))
    ]


@each_fixture
def test_every_event_reads_as_it_did(path):
    done = sanitized("show", "--json", path)
    for now, then in zip(parse(done.stdout), expected(path), strict=True):
        assert without_additions(now, then) == then
    assert "cut" not in done.stderr and "damaged" not in done.stderr


@each_fixture
def test_sql_counts_the_same_events(path):
    rows = parse(sanitized("sql", path, "--json", "SELECT event, count(*) n FROM events GROUP BY 1").stdout)
    assert {row["event"]: row["n"] for row in rows} == Counter(event["event"] for event in expected(path))


@each_fixture
def test_why_finds_the_sleeper(path):
    causes = json.loads(sanitized("why", "--json", path).stdout)["subjects"][0]["causes"]
    slept = [cause for cause in causes if cause["kind"] == "timer" and cause["chain"][-1]["comm"] == "holder"]
    assert slept[0]["dur"] == pytest.approx(300e6, rel=0.05)


@each_fixture
@pytest.mark.parametrize("form", ["perfetto", "ctf", "pprof", "folded", "jsonl"])
def test_it_exports(path, form, tmp_path):
    sanitized("export", path, "--format", form, "-o", tmp_path / "out")
    assert any(file.is_file() and file.stat().st_size for file in tmp_path.rglob("*"))
