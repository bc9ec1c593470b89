"""Runs each cmocka program of this directory, as built with the sanitizers."""

import os
from pathlib import Path

import pytest
from harness import ROOT, run


@pytest.mark.parametrize("name", sorted(path.stem for path in Path(__file__).parent.glob("test_*.c")))
def test_program(name, tmp_path):
    options = {"UBSAN_OPTIONS": "halt_on_error=1", "V1_RECORDING": str(ROOT / "tests/fixtures/v1.ktape")}
    done = run(ROOT / "build-sanitized" / name, cwd=tmp_path, env=os.environ | options, status=None)
    assert done.returncode == 0, done.stdout + done.stderr
