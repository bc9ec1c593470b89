"""Profiles of other things than CPU samples: page faults, and waits."""

import re

import pytest
from harness import ROOT, ktape, named, run, trace, workload

PHASES = workload("phases")
SOURCE = (ROOT / "tests/workloads/stacks/phases.c").read_text().splitlines()
PAGES = 300


@pytest.mark.every_kernel
def test_page_faults_show_where_memory_is_first_touched():
    line = next(number for number, text in enumerate(SOURCE, 1) if "the first touch" in text)
    table = ktape(
        "profile", "-e", "memory:fault", "--lines", "--buffer-size", "32M", PHASES, 0, 0, 0, PAGES
    ).stdout
    assert re.fullmatch(
        rf" *[\d.]+% +{PAGES} +[\d.]+% +{PAGES}  fill  \(phases.c:{line}\)", table.splitlines()[3]
    )


@pytest.mark.arm64
def test_a_fault_has_its_own_stack(tmp_path):
    events, _ = trace(tmp_path, "-k", "-e", "memory:fault", "--buffer-size", "32M", PHASES, 0, 0, 0, 10)
    biases = []
    for fault in named(events, "memory:fault"):
        leaf = next((frame for frame in fault["stack"] if not frame.get("kernel")), {})
        if fault["args"]["user"] and leaf.get("file") == str(PHASES) and leaf["function"]:
            biases.append(int(str(fault["args"]["ip"]), 0) - int(str(leaf["offset"]), 0))
    assert len(biases) >= 10 and len(set(biases)) == 1


@pytest.mark.host_only("none of this depends on the kernel")
def test_pprof_weighs_page_faults_as_go_reads_it(tmp_path):
    ktape("record", "-k", "-e", "memory:fault", PHASES, 0, 0, 0, PAGES, cwd=tmp_path)
    ktape("export", "-f", "pprof", "-e", "memory:fault", "-o", "faults.pb.gz", cwd=tmp_path)
    top = run("/usr/bin/go", "tool", "pprof", "-symbolize=none", "-top", tmp_path / "faults.pb.gz").stdout
    assert "Type: events" in top and re.search(rf" {PAGES} +[\d.]+%  fill\n", top)


@pytest.mark.host_only("none of this depends on the kernel")
def test_a_table_of_waits_opens_with_the_programs_functions():
    table = ktape("profile", "--off-cpu", PHASES, 0, 0, 300, 0).stdout.splitlines()
    assert {line.split()[-2] for line in table[3:5]} == {"take_turn", "back_off"}


@pytest.mark.host_only("what it guards is the order of loading and attaching")
def test_a_tracepoint_has_stacks_too():
    table = ktape(
        "profile", "-e", "tp:exceptions:page_fault_user", "--buffer-size", "32M", PHASES, 0, 0, 0, PAGES
    ).stdout
    assert re.fullmatch(rf" *[\d.]+% +{PAGES} +[\d.]+% +{PAGES}  fill  \(phases\)", table.splitlines()[3])
