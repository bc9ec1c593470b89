"""Each fixture reads the same on both processors. The build for arm64 runs under QEMU's user mode."""

import pytest
from harness import ROOT, run, sanitized

FIXTURES = sorted(ROOT.glob("tests/fixtures/*.ktape"))
QUERY = "SELECT event, count(*), avg(dur), percentile(dur, 33.3) FROM events GROUP BY 1"
COMMANDS = {
    "show": ["show"],
    "json": ["show", "--json"],
    "summary": ["show", "-s"],
    "flags": ["show", "-e", "openat", "--where", "flags & O_DIRECTORY"],
    "count": ["count", "--by", "event,comm", "--hist", "dur", "-i"],
    "why": ["why"],
    "report": ["report"],
    "profile": ["profile", "-i"],
    "perfetto": ["export", "--format", "perfetto", "-o", "-"],
    "pprof": ["export", "--format", "pprof", "-o", "-"],
}


@pytest.fixture(scope="module")
def on_arm64():
    tools = run(ROOT / "scripts/cross-tools", "arm64").stdout.strip()
    return lambda *words: run(f"{tools}/bin/run", ROOT / "build-arm64/ktape", *words, text=False).stdout


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
class TestBothAgree:
    @pytest.mark.parametrize("name", COMMANDS)
    def test_command(self, name, path, on_arm64):
        here = sanitized(*COMMANDS[name], path, text=False).stdout
        assert here and on_arm64(*COMMANDS[name], path) == here

    def test_sql(self, path, on_arm64):
        assert on_arm64("sql", path, QUERY) == sanitized("sql", path, QUERY, text=False).stdout


def test_a_flag_has_the_value_of_the_processor_that_recorded():
    """O_DIRECTORY on arm64 is O_DIRECT on x86-64."""
    for path in FIXTURES:
        lines = sanitized(*COMMANDS["flags"], path).stdout.splitlines()
        opens = [line for line in lines if "openat(" in line]
        assert opens and all("DIRECTORY" in line for line in opens)
