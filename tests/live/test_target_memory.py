"""What ktape reads of a process's memory may have been replaced since the stack was taken, or be anything."""

import os
import re
from pathlib import Path

import pytest
from harness import SANITIZER_OPTIONS, functions, ktape, named, run, show
from languages import SOURCES, VERSIONS, csharp_compiler, java_home, program_of

pytestmark = pytest.mark.host_only("the recorder reads memory alike on any kernel")
ROUNDS = 300
SEEDS = range(int(os.environ.get("KTAPE_TWIST_SEEDS", 1)))


def churn(runtime: str, version: str, directory: Path) -> list:
    if runtime == "node":
        return [program_of("node", version), "--allow-natives-syntax", "--expose-gc", SOURCES / "churn.js"]
    run("javac", "--release", "11", "-d", directory, SOURCES / "Churn.java")
    return [java_home(version) / "bin/java", "-Xbatch", "-XX:+UseSerialGC", "-cp", directory, "Churn"]


@pytest.mark.parametrize(("runtime", "version"), [(r, v) for r in ("java", "node") for v in VERSIONS[r]])
def test_code_that_took_the_place_of_other_code_does_not_lend_it_its_name(tmp_path, runtime, version):
    calls = "access,stat,newfstatat,statx"
    ktape("record", "-k", "-e", calls, *churn(runtime, version, tmp_path), ROUNDS, cwd=tmp_path)
    looks = [
        (found[1], re.findall(r"made(\d+)", " ".join(filter(None, functions(event)))))
        for event in show(tmp_path / "trace.ktape")
        if (found := re.search(r"/absent/(\d+)", str(event["args"])))
    ]
    assert len(looks) == 2 * ROUNDS + 1
    assert [(number, names) for number, names in looks if set(names) - {number}] == []
    assert looks[-1][1]


@pytest.fixture(scope="module")
def twister(tmp_path_factory) -> Path:
    library = tmp_path_factory.mktemp("twist") / "twist.so"
    run("gcc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, SOURCES / "twist_memory.c")
    return library


def busy_program(runtime: str, directory: Path) -> list:
    """Each runs much code, and is another from one moment to the next."""
    if runtime == "jvm":
        return ["javac", "-d", directory, SOURCES / "Chain.java"]
    if runtime == "v8js":
        return [program_of("node", VERSIONS["node"][-1]), SOURCES / "chain.js", 0.5, 0]
    return [*csharp_compiler("10"), f"-out:{directory}/chain.dll", SOURCES / "Chain.cs"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("runtime", ["jvm", "v8js", "dotnet"])
def test_damaged_memory_does_no_harm(tmp_path, twister, runtime, seed):
    twist = {"LD_PRELOAD": str(twister), "TWIST_SEED": str(seed), "TWIST_PAGES": str(1 + seed % 4)}
    checks = SANITIZER_OPTIONS | {"ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0"}
    command = ["env", "-u", "LD_PRELOAD", *busy_program(runtime, tmp_path)]
    ktape("record", "-e", "cpu", "-F", 2000, *command, cwd=tmp_path, env=os.environ | twist | checks)
    assert len(named(show(tmp_path / "trace.ktape"), "cpu:sample")) > 100
