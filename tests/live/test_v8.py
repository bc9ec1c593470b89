"""JavaScript's frames, in a Node that was started with no option for them. Its own profile is the judge."""

import json
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from harness import ktape, named, show, started
from languages import (
    DEBIAN_NODE,
    HZ,
    RECORD,
    SOURCES,
    SPIN_AND_SLEEP,
    VERSIONS,
    Phases,
    assert_chain,
    frames_of,
    program_of,
    record_attached,
    record_emulated_chain,
)

pytestmark = pytest.mark.host_only("the recorder reads V8 alike on any kernel")
each_version = pytest.mark.parametrize("version", VERSIONS["node"])
SCRIPT = SOURCES / "chain.js"
CHAIN = ["inner", "middle", "young", "outer"]
CALLERS = {
    "pause": {"inner", "(anonymous)"},
    "Größe": {"young"},
    "inner": {"middle"},
    "middle": {"young"},
    "young": {"outer"},
    "outer": {"work", "(anonymous)"},
    "work": {"(anonymous)"},
}
MODES = {"plain": [], "interpreted": ["--jitless"], "baseline": ["--always-sparkplug", "--no-opt"]}


def own_frames(event: dict) -> list[tuple[str, int]]:
    return [(name, line) for name, source, line in frames_of(event, "v8js") if source == str(SCRIPT)]


def holds(event: dict) -> bool:
    names = [name for name, _ in own_frames(event)]
    native = [frame["function"] for frame in event["stack"]]
    return names[:4] == CHAIN and names[-1] == "(anonymous)" and "node::Start" in native


def assert_no_wrong_caller(events: list[dict]) -> None:
    """A frame without a name may stand between two."""
    stacks = [[(name, source) for name, source, _ in frames_of(event, "v8js")] for event in events]
    calls = {(a[0], b[0]) for stack in stacks for a, b in pairwise(stack) if a[1] == b[1] == str(SCRIPT)}
    assert calls and {(callee, caller) for callee, caller in calls if caller not in CALLERS[callee]} == set()


@each_version
@pytest.mark.parametrize("mode", MODES)
def test_samples_waits_calls_and_why_show_the_chain(tmp_path, version, mode):
    ktape(*RECORD, program_of("node", version), *MODES[mode], SCRIPT, *SPIN_AND_SLEEP, cwd=tmp_path)
    events = assert_chain(tmp_path, holds)
    assert_no_wrong_caller(events)
    lines = enumerate(SCRIPT.read_text().splitlines(), 1)
    marks = {found[1]: number for number, line in lines if (found := re.search(r" at: (\w+)", line))}
    wanted = [marks[mark] for mark in ("sleep", "middle", "young", "outer", "top")]
    assert [line for _, line in own_frames(Phases(events).sleep)] == wanted


@pytest.mark.arm64_only("the test above takes a guest too long")
def test_the_chain_on_arm64(tmp_path):
    command = [program_of("node", DEBIAN_NODE), SCRIPT, *SPIN_AND_SLEEP]
    assert_no_wrong_caller(record_emulated_chain(tmp_path, command, holds))


@each_version
def test_a_warm_process_shows_the_chain(tmp_path, version):
    command = [program_of("node", version), SCRIPT, *SPIN_AND_SLEEP, "wait"]
    with started(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as target:
        record_attached(tmp_path, target)
    assert_no_wrong_caller(assert_chain(tmp_path, holds))


def profiled_chains(path: Path) -> set[tuple]:
    """Each stack of a .cpuprofile, as the names and scripts of its functions."""
    nodes = {node["id"]: node for node in json.loads(path.read_text())["nodes"]}
    parents = {child: node["id"] for node in nodes.values() for child in node.get("children", [])}

    def chain(number: int) -> tuple:
        frame = nodes[number]["callFrame"]
        own = (frame["functionName"] or "(anonymous)", frame["url"].removeprefix("file://"))
        return (own,) * bool(frame["url"]) + (chain(parents[number]) if number in parents else ())

    return {chain(number) for number in nodes}


@each_version
def test_whole_chains_are_those_of_cpu_prof(tmp_path, version):
    node = [program_of("node", version), "--cpu-prof", "--cpu-prof-name=own.json"]
    ktape("record", "-e", "cpu", "-F", HZ, *node, SCRIPT, *SPIN_AND_SLEEP, cwd=tmp_path)
    samples = [s for s in named(show(tmp_path / "trace.ktape"), "cpu:sample") if own_frames(s)]
    theirs = profiled_chains(tmp_path / "own.json")
    ours = [tuple((name, source) for name, source, _ in frames_of(s, "v8js")) for s in samples]
    assert len(ours) > 50 and sum(chain in theirs for chain in ours) >= 0.9 * len(ours)
