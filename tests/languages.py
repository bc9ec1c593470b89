"""The runtimes that the tests run, and what their programs in workloads/languages have in common."""

import functools
import json
import os
import re
import signal
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from consumers import conda_tool
from debian_releases import LIBRARIES, debian_root, launcher, script
from harness import ARM64, GUEST, KTAPE, PATIENCE, ROOT, functions, ktape, named, run, show, started
from layout_rows import go_environment

SOURCES = ROOT / "tests/workloads/languages"
HZ, SPIN, SLEEP = (99, 1.0, 0.5) if GUEST else (499, 0.4, 0.2)
SPIN_AND_SLEEP = [SPIN, SLEEP]
# What `why` needs, and of the syscalls those that sleep.
RECORD = [
    "record",
    "-k",
    "-F",
    HZ,
    "-e",
    "process,sched,wait,cpu,clock_nanosleep,nanosleep,pselect6,ppoll,futex",
]
DEBIAN_PYTHON, DEBIAN_JAVA = "3.11", "17"
DEBIAN_NODE = "18" if ARM64 else "20"
DEBIAN_GO, NEW_GO = "1.19", "1.26"
INSTALLED = {
    ("python", DEBIAN_PYTHON): "/usr/bin/python3",
    ("perl", "5.36"): "/usr/bin/perl",
    ("php", "8.2"): "/usr/bin/php",
    ("ruby", "3.1"): "/usr/bin/ruby",
    ("node", DEBIAN_NODE): "/usr/bin/node",
    ("go", DEBIAN_GO): "/usr/bin/go",
}
DOTNET = ["env", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"]
PERL_RELEASES = {"5.40": "trixie", "5.42": "forky"}


def versions(usual: str, others: str) -> list[str]:
    """The tests take few versions of each runtime. Under scripts/test-runtimes they take all."""
    return usual.split() + others.split() * ("KTAPE_ALL_RUNTIMES" in os.environ)


VERSIONS = {
    "python": versions("3.11 3.12 3.13", "3.9 3.10 3.13t 3.14 3.14t 3.15"),
    "perl": versions("5.36", "5.32 5.40 5.42 5.44"),
    "php": versions("8.2", "8.1 8.4 8.5"),
    "ruby": versions("3.1", "3.2 3.3 3.3-debian 3.4 4.0"),
    "go": versions("1.19 1.26", "1.18 1.20 1.21 1.22 1.23 1.24 1.25"),
    "node": versions(DEBIAN_NODE, "20 22 24 26" if ARM64 else "18 22 24 26"),
    "dotnet": versions("10", "8 9"),
    "java": versions("17", "11 21 25"),
}


def debian_program(runtime: str, version: str) -> Path | None:
    """For the versions that conda-forge lacks, and for a stripped Ruby."""
    if runtime == "perl" and version in PERL_RELEASES:
        root = debian_root(PERL_RELEASES[version], "perl")
        return launcher(
            root, "perl", *(f"-I{root}/{part}/perl/{version}" for part in (LIBRARIES, "usr/share"))
        )
    if (runtime, version) == ("php", "8.4"):
        root = debian_root("trixie", "php8.4-cli", "php8.4-dev")
        headers = next(root.glob("usr/include/php/*"))
        script(root / "php-config8.4", f"echo -I{headers} -I{headers}/main -I{headers}/TSRM -I{headers}/Zend")
        return launcher(root, "php8.4", "-n")
    if (runtime, version) == ("ruby", "3.3-debian"):
        return launcher(debian_root("trixie", "ruby3.3"), "ruby3.3", "--disable-gems")
    return None


@functools.cache
def program_of(runtime: str, version: str) -> Path:
    if (runtime, version) in INSTALLED:
        return Path(INSTALLED[runtime, version])
    package = (
        "python-freethreading"
        if version.endswith("t")
        else {"go": "go-nocgo", "node": "nodejs"}.get(runtime, runtime)
    )
    wanted = f"{package}={version.rstrip('t')}"
    return debian_program(runtime, version) or conda_tool(f"{runtime}-{version}", wanted) / "bin" / runtime


def java_home(version: str) -> Path:
    if version == DEBIAN_JAVA:
        return next(Path("/usr/lib/jvm").glob(f"java-{version}-openjdk-*"))
    return conda_tool(f"java-{version}", f"openjdk={version}") / "lib/jvm"


def dotnet_home(version: str) -> Path:
    if version == "10":
        return conda_tool("dotnet", "dotnet-sdk=10") / "lib/dotnet"
    return conda_tool(f"dotnet-{version}", f"dotnet-runtime={version}") / "lib/dotnet"


def csharp_compiler(version: str) -> list:
    """For programs that run on that version."""
    home, libraries = dotnet_home("10"), next(dotnet_home(version).glob("shared/Microsoft.NETCore.App/*"))
    used = [f"-r:{libraries}/System.{name}.dll" for name in ("Private.CoreLib", "Runtime", "Console")]
    return [*DOTNET, home / "dotnet", next(home.glob("sdk/*/Roslyn/bincore/csc.dll")), "-optimize", *used]


def python(version):
    return program_of("python", version)


@functools.cache
def go_program(version, *flags, cgo=False, source="chain.go"):
    name = re.sub(r"\W+", "-", " ".join([source, version, *flags]))
    program, env = ROOT / "build/workloads" / name, go_environment(cgo) | {"CC": "gcc"}
    if GUEST and ARM64:
        return program  # workloads/languages/rules.mk has built it
    directory, target = (SOURCES, source) if source.endswith(".go") else (SOURCES / source, ".")
    command = [program_of("go", version), "build", "-buildvcs=false", *flags, "-o", program, target]
    run(*command, cwd=directory, env=env, timeout=900)
    return program


def notes(events):
    return [event["args"]["text"] for event in named(events, "note")]


class Phases:
    """A program's spinning and its sleep, told apart without a look at any stack."""

    def __init__(self, events):
        samples = named(events, "cpu:sample")
        self.tid = Counter(sample["tid"] for sample in samples).most_common(1)[0][0]
        own = [event for event in events if event.get("tid") == self.tid]
        waits = [wait for wait in named(own, "wait:blocked") if wait["args"]["state"] == "S"]
        self.sleep = min(waits, key=lambda wait: abs(wait["dur"] - SLEEP * 1e9))
        self.before = [event for event in own if event["ts"] < self.sleep["ts"]]
        start = self.before_running(events, 0.8 * SPIN * 1e9)
        self.busy = [sample for sample in named(self.before, "cpu:sample") if sample["ts"] > start]
        assert len(self.busy) >= 10

    def before_running(self, events, length):
        """The time from which the thread was on a CPU for that long until it slept.

        A sandbox's kernel may withhold the switches away from its own tasks. So a thread counts as off its
        CPU only from a switch out up to a switch in that is there.
        """
        until, came_in = self.sleep["ts"], None
        for switch in reversed([switch for switch in named(events, "sched:switch") if switch["ts"] < until]):
            if switch["args"]["next_tid"] == self.tid:
                if switch["ts"] < until - length:
                    break
                came_in = switch["ts"]
            elif switch["tid"] == self.tid and came_in:
                length += came_in - switch["ts"]
                came_in = None
        return until - length

    @property
    def call(self):
        return [event for event in self.before if event["event"].startswith("syscall:")][-1]

    def share(self, holds):
        return sum("stack" not in s.get("cut", []) and holds(s) for s in self.busy) / len(self.busy)


def frames_of(event: dict, runtime: str) -> list[tuple]:
    frames = [frame for frame in event.get("stack", []) if frame.get("runtime") == runtime]
    return [(frame["function"], frame.get("source"), frame.get("line")) for frame in frames]


def record_attached(directory: Path, target: subprocess.Popen) -> None:
    """The target prints a line when it is warm, goes on when it gets one, and prints another at its end."""
    target.stdout.readline()
    with started(KTAPE, *RECORD, "-p", target.pid, cwd=directory, stderr=subprocess.PIPE) as tracer:
        tracer.stderr.readline()
        print(file=target.stdin, flush=True)
        target.stdout.readline()
        tracer.send_signal(signal.SIGINT)
        tracer.communicate(timeout=PATIENCE)


def record_emulated_chain(directory: Path, command: list, holds: Callable[[dict], bool]) -> list[dict]:
    """Under emulation much of the time goes to reading the clock and to compiling, outside the chain."""
    ktape("record", "-F", HZ, "-e", "sched,wait,cpu", *command, cwd=directory)
    events = show(directory / "trace.ktape")
    phases = Phases(events)
    assert not notes(events), notes(events)
    assert phases.share(lambda _: True) >= 0.95
    assert phases.share(holds) > 0.5 and holds(phases.sleep)
    return events


def assert_chain(directory: Path, holds: Callable[[dict], bool]) -> list[dict]:
    """The recording has a chain on its busy samples, its sleep, that one's syscall, and `why`."""
    events = show(directory / "trace.ktape")
    phases = Phases(events)
    assert notes(events) == []
    assert phases.share(holds) >= 0.95
    assert holds(phases.sleep) and holds(phases.call)
    answer = json.loads(ktape("why", "--json", "--tid", phases.tid, cwd=directory).stdout)
    links = [link for cause in answer["subjects"][0]["causes"] for link in cause.get("chain", [])]
    assert functions(phases.sleep) in map(functions, links)
    return events
