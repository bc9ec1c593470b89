"""A short run of each fuzz target, over its seeds and every input that once showed a fault."""

import re

import pytest
from fuzz.fuzzing import NAMES, build, fuzz, maker
from harness import PATIENCE


@pytest.fixture(scope="module", autouse=True)
def targets():
    build(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_short_run_finds_no_fault(name, tmp_path):
    runs = maker(name).RUNS
    options = {"capture_output": True, "text": True, "errors": "replace", "timeout": 2 * PATIENCE}
    done = fuzz(name, tmp_path, "-seed=1", f"-runs={runs}", **options)
    assert done.returncode == 0, done.stderr[-8000:]
    seeded, ended = map(int, re.findall(r"(?:INITED|DONE) +cov: \d+ ft: (\d+)", done.stderr))
    assert ended > seeded, "no changed input got any further than the seeds"
