"""Go's stacks where a thread changes from one to another. Go's own profile is the judge."""

import re
from collections import Counter
from pathlib import Path

import pytest
from harness import ktape, named, run, show
from languages import DEBIAN_GO, HZ, VERSIONS, go_program, notes

pytestmark = pytest.mark.host_only("the walkers run alike on any kernel, as Python's shows")
# For each way, a function that is on the other stack or leads there.
WAYS = {
    "cgo": "runtime.cgocall",
    "callback": "main.countInGo",
    "systemstack": "runtime.systemstack",
    "vdso": "time.Since",
    "morestack": "runtime.copystack",
}


def callers(names: list[str], way: str) -> tuple[str, ...]:
    """The program's own functions behind the way's, with a recursion as one."""
    behind = names[names.index(WAYS[way]) + 1 :]
    return tuple(dict.fromkeys(name for name in behind if name.startswith(("main.", "runtime.main"))))


def own_profile(path: Path) -> list[list[str]]:
    traces = run("go", "tool", "pprof", "-traces", "-symbolize=none", path).stdout
    return [re.findall(r"^.{10}   (\S+)", trace, re.MULTILINE) for trace in re.split(r"-+\+-+\n", traces)[1:]]


def samples_of(directory: Path, *command) -> list[dict]:
    ktape("record", "-e", "cpu", "-F", HZ, *command, cwd=directory)
    events = show(directory / "trace.ktape")
    assert notes(events) == []
    return named(events, "cpu:sample")


@pytest.mark.parametrize("version", VERSIONS["go"])
@pytest.mark.parametrize("way", WAYS)
def test_callers_are_those_of_pprof(tmp_path, version, way):
    samples = samples_of(tmp_path, go_program(version, cgo=True, source="switches"), way, "own.pprof")
    stacks = [[frame["function"] or "" for frame in s["stack"]] for s in samples if "cut" not in s]
    assert len(stacks) >= 0.95 * len(samples)
    ours = Counter(callers(names, way) for names in stacks if WAYS[way] in names)
    theirs = {callers(names, way) for names in own_profile(tmp_path / "own.pprof") if WAYS[way] in names}
    ((chain, count),) = ours.most_common(1)
    assert chain and count >= 0.9 * ours.total()
    assert chain in theirs
    roots = {names[-1] for names in stacks if names and WAYS[way] in names}
    assert roots <= {"runtime.goexit", "runtime.mcall", "runtime.mstart", "runtime.rt0_go"}
    if way == "callback":
        assert all("call_go" in names for names in stacks if WAYS[way] in names and "main.repeat" in names)


@pytest.mark.arm64_only("a guest is too slow to run pprof")
def test_callers_on_arm64(tmp_path):
    program = go_program(DEBIAN_GO, cgo=True, source="switches")
    samples = samples_of(tmp_path, "sh", "-ec", "; ".join(f"{program} {way}" for way in WAYS))
    stacks = [([frame["function"] or "" for frame in s["stack"]], "cut" not in s) for s in samples]
    for way, function in WAYS.items():
        # The runtime also changes stacks for its own ends.
        mark = "runtime.callers.func1" if way == "systemstack" else function
        found = [(names, whole) for names, whole in stacks if mark in names and function in names]
        wanted = "main.descend" if way == "morestack" else "main.repeat"
        right = [names for names, whole in found if whole and wanted in callers(names, way)]
        assert right and len(right) >= 0.8 * len(found), way
        assert {names[-1] for names in right} == {"runtime.goexit"}


def test_nearly_all_stacks_of_gofmt_are_whole(tmp_path):
    sources = Path(run("go", "env", "GOROOT").stdout.strip(), "src/net/http").resolve()
    samples = samples_of(tmp_path, "gofmt", "-l", sources)
    assert len(samples) > 50 and sum("cut" in sample for sample in samples) <= 0.05 * len(samples)
