""".NET's frames, in a process that was started plainly. Its own stack trace is the judge."""

import json
import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from harness import KTAPE, functions, ktape, named, run, show, started
from languages import (
    DOTNET,
    HZ,
    RECORD,
    SOURCES,
    SPIN_AND_SLEEP,
    VERSIONS,
    Phases,
    assert_chain,
    csharp_compiler,
    dotnet_home,
    frames_of,
    notes,
    record_attached,
)

pytestmark = [
    pytest.mark.host_only("the recorder reads .NET alike on any kernel"),
    pytest.mark.x86_only("ktape does not know .NET's unwind codes for arm64"),
]
CHAIN = ["Chain.inner", "Chain.Nested`1.middle", "Chain.outer"]
CALLERS = {
    "Chain.pause": {"Chain.inner", "Chain.run"},
    "Chain.inner": {"Chain.Nested`1.middle"},
    "Chain.Nested`1.middle": {"Chain.outer"},
    "Chain.outer": {"Chain.work", "Chain.run"},
    "Chain.work": {"Chain.run"},
    "Chain.run": {"Chain.Main"},
}
MODES = {"plain": [], "optimized": ["DOTNET_TieredCompilation=0"], "all-compiled": ["DOTNET_ReadyToRun=0"]}


def compile_chain(directory: Path, version: str, *tracer) -> list:
    """Returns the command that runs it."""
    libraries = next(dotnet_home(version).glob("shared/Microsoft.NETCore.App/*"))
    framework = {"name": "Microsoft.NETCore.App", "version": libraries.name}
    (directory / "chain.runtimeconfig.json").write_text(
        json.dumps({"runtimeOptions": {"framework": framework}})
    )
    run(
        *tracer, *csharp_compiler(version), f"-out:{directory}/chain.dll", SOURCES / "Chain.cs", cwd=directory
    )
    return [*DOTNET, dotnet_home(version) / "dotnet", directory / "chain.dll", *SPIN_AND_SLEEP]


@pytest.fixture(scope="module", params=VERSIONS["dotnet"])
def built(tmp_path_factory, request) -> tuple[Path, list]:
    directory = tmp_path_factory.mktemp("dotnet")
    return directory, compile_chain(directory, request.param, KTAPE, "record", "-e", "cpu", "-F", HZ)


def own_frames(event: dict) -> list[str]:
    return [name for name, _, _ in frames_of(event, "dotnet") if name in CALLERS or name == "Chain.Main"]


def holds(event: dict) -> bool:
    names = own_frames(event)
    return names[:3] == CHAIN and names[-1] == "Chain.Main" and "__libc_start_main" in functions(event)


def assert_no_wrong_caller(events: list[dict]) -> None:
    calls = {pair for event in events for pair in pairwise(own_frames(event))}
    assert calls and {(callee, caller) for callee, caller in calls if caller not in CALLERS[callee]} == set()


@pytest.mark.parametrize("mode", MODES)
def test_samples_waits_calls_and_why_show_the_chain(tmp_path, built, mode):
    ktape(*RECORD, "env", *MODES[mode], *built[1], cwd=tmp_path)
    assert_no_wrong_caller(assert_chain(tmp_path, holds))


def test_a_warm_process_has_the_frames_of_its_own_stack_trace(tmp_path, built):
    with started(*built[1], tmp_path / "own", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as target:
        record_attached(tmp_path, target)
    events = assert_chain(tmp_path, holds)
    assert_no_wrong_caller(events)
    wanted = [line.split() for line in (tmp_path / "own").read_text().splitlines()]
    ours = [name.split(".")[-2:] for name, _, _ in frames_of(Phases(events).sleep, "dotnet")]
    assert ["List`1", "ForEach"] in wanted and ours[-len(wanted) :] == wanted


def is_nameless(frame: dict) -> bool:
    return not frame["function"] and (frame["file"] or "").endswith((".dll", "doublemapper"))


def test_nearly_all_stacks_of_the_compiler_are_whole_and_named(built):
    events = show(built[0] / "trace.ktape")
    samples = [sample for sample in named(events, "cpu:sample") if frames_of(sample, "dotnet")]
    whole = [s for s in samples if "cut" not in s and not any(map(is_nameless, s["stack"]))]
    assert len(samples) > 50 and len(whole) >= 0.9 * len(samples)
    assert notes(events) == []


def test_a_build_that_cannot_be_read_is_told_its_variable_and_then_named(tmp_path, built):
    """A copy of the runtime has lost its version and its contracts. Tier 0 keeps frame pointers."""
    _, command = built
    home, own = command[len(DOTNET)].parent, tmp_path / "dotnet"
    shutil.copytree(home, own, ignore=shutil.ignore_patterns("sdk*", "packs", "templates", "*AspNet*"))
    (library,) = own.glob("shared/*/*/libcoreclr.so")
    library.write_bytes(library.read_bytes().replace(b"DNCCDAC", b"unknown").replace(b"@(#)Ver", b"unknown"))
    command = [own / "dotnet" if word == home / "dotnet" else word for word in command]
    ktape(*RECORD, *command, cwd=tmp_path)
    (note,) = notes(show(tmp_path / "trace.ktape"))
    assert note.endswith("DOTNET_PerfMapEnabled=1")
    ktape(*RECORD, "env", "DOTNET_PerfMapEnabled=1", "DOTNET_TC_CallCounting=0", *command, cwd=tmp_path)
    events = show(tmp_path / "trace.ktape")
    sleep = Phases(events).sleep
    for name in "perf-{}.map", "perfinfo-{}.map", "jit-{}.dump":
        Path("/tmp", name.format(sleep["pid"])).unlink(missing_ok=True)
    found = [re.search(r"::(inner|middle|outer)\(", name or "") for name in functions(sleep)]
    assert [each[1] for each in found if each] == ["inner", "middle", "outer"] and notes(events) == []
