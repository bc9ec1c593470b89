"""Each offset that a walker uses is the one that scripts/add-layout finds in an installed runtime."""

import pytest
from languages import VERSIONS, program_of
from layout_rows import ARM64, arm64_root, measure, read_rows

# That Ruby is unpacked without its headers, and CPython describes itself from 3.13 on.
UNMEASURED = {"ruby": ("3.3-debian",), "python": ("3.13", "3.14", "3.15")}
MEASURED = [
    (runtime, version)
    for runtime in ("python", "perl", "php", "ruby", "go")
    for version in VERSIONS[runtime]
    if not version.startswith(UNMEASURED.get(runtime, ()))
]


@pytest.mark.parametrize(("runtime", "version"), MEASURED)
def test_a_row_is_as_measured(runtime: str, version: str):
    number, row = measure(runtime, program_of(runtime, version))
    assert read_rows(runtime)[number] == row


@pytest.mark.parametrize("program", ["python3", "perl", "php8.2", "ruby"])
def test_a_row_for_arm64_is_as_measured(program: str):
    runtime = program.rstrip("0123456789.")
    number, row = measure(runtime, arm64_root() / "usr/bin" / program, ARM64)
    assert read_rows(runtime)[number] == row


@pytest.mark.parametrize("version", [v for v in VERSIONS["go"] if (1, int(v[2:]), ARM64) in read_rows("go")])
def test_a_row_of_go_for_arm64_is_as_measured(version: str):
    number, row = measure("go", program_of("go", version), ARM64)
    assert read_rows("go")[number] == row


def test_cpython_has_the_same_rows_on_each_processor():
    rows = read_rows("python")
    assert all(row == rows[major, minor, ARM64] for (major, minor, _), row in rows.items())
