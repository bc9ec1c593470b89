"""Which live tests run where. scripts/test sets the variables."""

import os

import pytest
from harness import ARM64, GUEST
from machine import allows_bpf

PTRACE_ONLY = GUEST == "5.10"
ON_BOTH = not GUEST or ARM64 or PTRACE_ONLY or "KTAPE_ALL" in os.environ


def runs_here(item):
    marks = {mark.name for mark in item.iter_markers()}
    if ("x86_only" if ARM64 else "arm64_only") in marks:
        return False
    if PTRACE_ONLY:
        by_ptrace = hasattr(item, "callspec") and item.callspec.params.get("backend") == "ptrace"
        return (by_ptrace or "without_bpf" in marks) and "host_only" not in marks
    if "many_cpus" in marks or "KTAPE_MANY_CPUS" in os.environ:
        return "many_cpus" in marks and "KTAPE_MANY_CPUS" in os.environ
    if ARM64 and GUEST and marks & {"arm64", "arm64_only"}:
        return True
    if not GUEST:
        return "guest_only" not in marks
    if "host_only" in marks:
        return False
    if "KTAPE_ALL" in os.environ or ("every_kernel" in marks and not ARM64):
        return True
    return "guest_only" in marks and "KTAPE_LEADING" in os.environ


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    items[:] = [item for item in items if runs_here(item)]


@pytest.fixture(scope="module", params=["bpf", "ptrace"] if ON_BOTH else ["bpf"])
def backend(request):
    """Runs a test on each back end. Of the guests, the one that has no other runs it by ptrace."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KTAPE_BACKEND", request.param)
        yield request.param


@pytest.fixture(autouse=True)
def default_backend(request, monkeypatch):
    """`backend` lasts for its module, and must not reach the tests there that do not ask for it."""
    if "backend" not in request.fixturenames:
        monkeypatch.delenv("KTAPE_BACKEND", raising=False)


@pytest.fixture(scope="session", autouse=True)
def bpf_is_allowed():
    if not GUEST and not allows_bpf():
        pytest.skip("this machine refuses BPF, so only the guests trace")
