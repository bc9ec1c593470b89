"""Live tests run on the host and in each guest, unless a marker says where and why not."""

import pytest
from harness import GUEST, ktape


def pytest_collection_modifyitems(config, items):
    elsewhere = "host_only" if GUEST else "guest_only"
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(elsewhere)])
    items[:] = [item for item in items if not item.get_closest_marker(elsewhere)]


@pytest.fixture(scope="session", autouse=True)
def bpf_is_allowed():
    if not GUEST:
        done = ktape("trace", "-e", "process:exit", "true", status=None)
        if "privilege" in done.stderr or "BTF" in done.stderr:
            pytest.skip(f"this machine refuses BPF, so only the guests trace: {done.stderr}")
