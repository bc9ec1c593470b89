"""Java's frames, in a JVM that was started with no option for them. jcmd is the judge."""

import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from harness import ARM64, GUEST, ktape, named, run, show, started, workload
from languages import (
    DEBIAN_JAVA,
    HZ,
    RECORD,
    SOURCES,
    SPIN_AND_SLEEP,
    VERSIONS,
    Phases,
    assert_chain,
    frames_of,
    java_home,
    notes,
    record_attached,
    record_emulated_chain,
)

pytestmark = pytest.mark.host_only("the recorder reads a JVM alike on any kernel")
each_version = pytest.mark.parametrize("version", VERSIONS["java"])
CHAIN = ["Chain.inner", "Chain.middle", "Chain.outer"]
CALLERS = {
    "Chain$Step.take": {"Chain.inner"},
    "Chain$Leap.take": {"Chain.inner"},
    "Chain.pause": {"Chain.inner", "Chain.run"},
    "Chain.inner": {"Chain.middle"},
    "Chain.middle": {"Chain.outer"},
    "Chain.outer": {"Chain.work", "Chain.run"},
    "Chain.work": {"Chain.run"},
    "Chain.run": {"Chain.main", "Chain.throughC"},
    "Chain.throughC": {"Chain.main"},
}
DUMPED_FRAME = re.compile(r"\tat ([^(]+)\([^:)]*:?(\d*)\)")
# A small heap is collected all the time.
MODES = {"plain": ["-Xmx32m"], "interpreted": ["-Xint"], "not-inlined": ["-XX:-Inline"]}


@pytest.fixture(scope="module")
def classes(tmp_path_factory) -> Path:
    if ARM64 and GUEST:
        return workload("Chain.class").parent
    directory, include = tmp_path_factory.mktemp("java"), java_home("17") / "include"
    run("javac", "--release", "11", "-d", directory, SOURCES / "Chain.java")
    flags = ["-O2", "-shared", "-fPIC", f"-I{include}", f"-I{include}/linux"]
    run("gcc", *flags, "-o", directory / "chain.so", SOURCES / "chain_jni.c")
    return directory


def chain(version: str, classes: Path, *options: str) -> list:
    return [java_home(version) / "bin/java", *options, "-cp", classes, "Chain", *SPIN_AND_SLEEP]


def own_frames(event: dict) -> list[str]:
    return [name for name, _, _ in frames_of(event, "jvm") if name in CALLERS or name == "Chain.main"]


def holds(event: dict) -> bool:
    names = [name for name in own_frames(event) if not name.endswith(".take")]
    native = [frame["function"] for frame in event["stack"]]
    return names[:3] == CHAIN and names[-1] == "Chain.main" and "JavaMain" in native


def assert_no_wrong_caller(events: list[dict]) -> None:
    calls = {pair for event in events if "stack" in event for pair in pairwise(own_frames(event))}
    assert calls and {(callee, caller) for callee, caller in calls if caller not in CALLERS[callee]} == set()


@each_version
@pytest.mark.parametrize("mode", MODES)
def test_samples_waits_calls_and_why_show_the_chain(tmp_path, classes, version, mode):
    ktape(*RECORD, *chain(version, classes, *MODES[mode]), cwd=tmp_path)
    events = assert_chain(tmp_path, holds)
    assert_no_wrong_caller(events)
    inlined = {f["function"] for sample in Phases(events).busy for f in sample["stack"] if f.get("inlined")}
    assert bool(inlined & set(CHAIN)) == (mode == "plain")


@pytest.mark.arm64_only("the test above takes a guest too long")
def test_the_chain_on_arm64(tmp_path, classes):
    command = chain(DEBIAN_JAVA, classes, *MODES["plain"])
    assert_no_wrong_caller(record_emulated_chain(tmp_path, command, holds))


@each_version
def test_a_warm_jvm_has_the_frames_that_jcmd_prints(tmp_path, classes, version):
    command = [*chain(version, classes), classes / "chain.so", "wait"]
    with started(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as target:
        record_attached(tmp_path, target)
        dump = run(java_home(version) / "bin/jcmd", target.pid, "Thread.print").stdout
        ktape(
            "record", "-e", "wait", "--duration-limit", "100ms", "-o", "now", "-p", target.pid, cwd=tmp_path
        )
    assert_no_wrong_caller(assert_chain(tmp_path, holds))
    main = next(thread for thread in dump.split("\n\n") if thread.startswith('"main"'))
    wanted = [(name, int(line or 0)) for name, line in DUMPED_FRAME.findall(main)]
    wait = next(wait for wait in show(tmp_path / "now") if own_frames(wait))
    frames = [frame for frame in frames_of(wait, "jvm") if frame[1]]
    assert [(name, line) for name, _, line in frames] == wanted
    assert {source for name, source, _ in frames if name.startswith("Chain.")} == {"Chain.java"}
    across = ["Chain.run", "call_back", "Java_Chain_throughC", "Chain.throughC"]
    assert [f["function"] for f in wait["stack"] if f["function"] in across] == across


@each_version
def test_nearly_all_stacks_of_the_compiler_are_whole_and_named(tmp_path, version):
    javac = [java_home(version) / "bin/javac", "-d", tmp_path, SOURCES / "Chain.java"]
    ktape("record", "-e", "cpu", "-F", HZ, *javac, cwd=tmp_path)
    events = show(tmp_path / "trace.ktape")
    samples = [sample for sample in named(events, "cpu:sample") if frames_of(sample, "jvm")]
    whole = [s for s in samples if "cut" not in s and all(name for name, _, _ in frames_of(s, "jvm"))]
    assert len(samples) > 50 and len(whole) >= 0.9 * len(samples)
    assert notes(events) == []
