"""Which live tests run where. scripts/test sets the variables."""

import os

import pytest
from harness import GUEST
from machine import allows_bpf


def runs_here(item):
    marks = {mark.name for mark in item.iter_markers()}
    if "many_cpus" in marks or "KTAPE_MANY_CPUS" in os.environ:
        return "many_cpus" in marks and "KTAPE_MANY_CPUS" in os.environ
    if not GUEST:
        return "guest_only" not in marks
    if "host_only" in marks:
        return False
    if "KTAPE_ALL" in os.environ or "every_kernel" in marks:
        return True
    return "guest_only" in marks and "KTAPE_LEADING" in os.environ


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    items[:] = [item for item in items if runs_here(item)]


@pytest.fixture(scope="session", autouse=True)
def bpf_is_allowed():
    if not GUEST and not allows_bpf():
        pytest.skip("this machine refuses BPF, so only the guests trace")
