"""What scripts/package builds. Each is built once, when a test first asks for it."""

import functools
from pathlib import Path

import pytest
from harness import ROOT, run


@pytest.fixture(scope="session")
def package():
    @functools.cache
    def build(*words):
        return Path(run(ROOT / "scripts/package", *words, timeout=1800).stdout.removesuffix("\n"))

    return build


@pytest.fixture(scope="module", params=["amd64", "arm64"])
def architecture(request):
    return request.param


@pytest.fixture(scope="session")
def build_service():
    """Builds tests/workloads/agent/service.c so that it needs no library."""

    def build(architecture, path):
        compiler = "gcc"
        if architecture != "amd64":
            tools = run(ROOT / "scripts/cross-tools", architecture, timeout=900).stdout.strip()
            compiler = f"{tools}/bin/gcc"
        run(compiler, "-O2", "-static", "-o", path, ROOT / "tests/workloads/agent/service.c")

    return build
