"""ktape record -e pt, against a model of the PMU that plays back what the oracle made."""

import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest
from harness import KTAPE, PATIENCE, ktape, named, run, show, started, wait_until
from pt_oracle import path, perf_data
from pt_oracle.checks import assert_exact, assert_honest, reasons
from pt_oracle.machine import Machine, Setup

FAKE = KTAPE.with_name("ktape-fake-pmu")
CPUS = range(os.sysconf("SC_NPROCESSORS_CONF"))
SLOWER = 1000
UNTIL_DONE = "until [ -e done ]; do sleep 0.05; done"
FORMATS = {
    "pt": 0,
    "cyc": 1,
    "mtc": 9,
    "tsc": 10,
    "noretcomp": 11,
    "branch": 13,
    "mtc_period": "14-17",
    "psb_period": "24-27",
}
SKYLAKE = {"type": 8, "max_nonturbo_ratio": 20, "tsc_art_ratio": "100:2", "caps/mtc": 1, "caps/psb_cyc": 1}
SKYLAKE |= {"caps/mtc_periods": "249", "caps/psb_periods": "3f"}
SKYLAKE |= {f"format/{name}": f"config:{bits}" for name, bits in FORMATS.items()}

plays_back = pytest.mark.host_only("single-stepping takes too long under emulation")


class Pmu:
    def __init__(self, directory):
        self.directory = directory
        self.options = {"cwd": directory, "env": os.environ | {"FAKE_PMU": str(directory)}}
        self.describe(SKYLAKE)

    def describe(self, files):
        for name, text in files.items():
            (self.directory / "sysfs" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / "sysfs" / name).write_text(f"{text}\n")

    def load(self, first_pid=None, **setup):
        threads = path.subject()
        if first_pid:
            rename = {threads[0].pid: first_pid}
            threads = [
                replace(t, pid=rename.get(t.pid, t.pid), tid=rename.get(t.tid, t.tid)) for t in threads
            ]
        made = Machine(
            threads, Setup(cpus=min(len(CPUS), 2), compress=False, prelude_tsc=perf_data.FIRST_TSC, **setup)
        )
        made.write(self.directory / "perf.data")
        return made

    def record(self, *words):
        return run(FAKE, "record", *words, **self.options)

    def attach(self, pid):
        with started(FAKE, "record", "-e", "pt", "-p", pid, **self.options) as recorder:
            wait_until((self.directory / "done").exists)
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait(PATIENCE) == 0

    def log(self):
        return [line.split() for line in (self.directory / "log").read_text().splitlines()]

    def events(self, name="trace.ktape"):
        """With their times taken back from CLOCK_MONOTONIC to the oracle's."""
        began = next(int(line[1]) for line in self.log() if line[0] == "begin")
        events = show(self.directory / name)
        for event in events:
            start, end = ((ns - began) // SLOWER for ns in (event["ts"], event["ts"] + event.get("dur", 0)))
            event |= {"ts": perf_data.to_ns(perf_data.FIRST_TSC) + start, "dur": end - start}
        return events


@pytest.fixture
def pmu(tmp_path):
    return Pmu(tmp_path)


def test_without_pt_it_says_so_and_runs_nothing(tmp_path):
    if Path("/sys/bus/event_source/devices/intel_pt").exists():
        pytest.skip("this machine has Intel PT")
    done = ktape("record", "-e", "pt", "touch", "ran", cwd=tmp_path, status=None)
    assert done.returncode and "no Intel PT" in done.stderr and "ktape profile" in done.stderr
    assert not list(tmp_path.iterdir())


@plays_back
def test_a_command_is_recorded_on_the_monotonic_clock(pmu):
    made = pmu.load(buffers="task")
    pmu.record("-e", "pt", "sh", "-c", UNTIL_DONE)
    assert_exact(made, pmu.events())
    assert {line[3] for line in pmu.log() if line[0] == "open"} == {"task"}


@plays_back
def test_tracking_starts_on_every_cpu_before_pt_and_stops_after_it(pmu):
    with started("sleep", "1000") as target:
        made = pmu.load(target.pid)
        pmu.attach(target.pid)
    order = [("enable", "tracking"), ("enable", "pt"), ("disable", "pt"), ("disable", "tracking")]
    assert [line for line in pmu.log() if line[0].endswith("able")] == [
        [*s, str(c)] for s in order for c in CPUS
    ]
    assert_exact(made, pmu.events())


@plays_back
def test_other_processes_are_not_decoded(pmu):
    pmu.load()
    with started("sleep", "1000") as target:
        pmu.attach(target.pid)
    assert not [event for event in pmu.events() if event["event"].startswith("pt:")]


@plays_back
def test_a_full_buffer_is_reported_and_enabled_again(pmu):
    made = pmu.load(buffers="task")
    (pmu.directory / "burst").touch()
    said = pmu.record("-e", "pt", "--buffer-size", "4K", "sh", "-c", UNTIL_DONE).stderr
    log, events = pmu.log(), pmu.events()
    fulls = [at for at, line in enumerate(log) if line[0] == "full"]
    assert fulls and ["enable", *log[fulls[0]][1:]] in log[fulls[0] :]
    assert [event["args"]["source"] for event in named(events, "lost")] == ["pt"] * len(fulls)
    assert "--buffer-size" in said and "lost" in reasons(events)
    assert 0.4 < assert_honest(made, events) < 1


@plays_back
@pytest.mark.parametrize("size", ["4K", "1M"])
def test_a_trigger_takes_a_snapshot(pmu, size):
    made = pmu.load(buffers="task")
    script = f"{UNTIL_DONE}; mkdir now; until ls trace*1*ktape; do sleep 0.05; done 2>&1"
    pmu.record(
        "-e", "pt,mkdir", "--buffer-size", size, "--ring", "16M", "--trigger", "mkdir", "sh", "-c", script
    )
    events = pmu.events(next(pmu.directory.glob("trace*1*ktape")).name)
    if size == "1M":
        assert_exact(made, events)
    else:
        first = min(event["ts"] for event in events if event["event"].startswith("pt:"))
        assert 0.05 < assert_honest(made, events, since=first) < 0.9
    assert named(pmu.events(), "pt:call") == named(events, "pt:call"), "the last snapshot repeats nothing"
    assert [line for line in pmu.log() if line[:2] == ["disable", "tracking"]] == pmu.log()[-len(CPUS) :]


@pytest.mark.host_only("the kernel has no part in it")
@pytest.mark.parametrize(
    ("changes", "config"),
    [
        ({}, 0x300EE01),
        ({"caps/mtc": 0, "caps/psb_cyc": 0}, 0x2C01),
        ({"caps/mtc_periods": "240", "caps/psb_periods": "7"}, 0x201AE01),
    ],
)
def test_the_configuration_follows_sysfs(pmu, changes, config):
    pmu.describe(changes)
    pmu.record("-e", "pt", "true")
    assert {int(line[4], 16) for line in pmu.log() if line[:2] == ["open", "pt"]} == {config}


@pytest.mark.x86_only("the model of the hardware needs libipt")
@pytest.mark.guest_only("traces the whole machine, or makes a cgroup")
@pytest.mark.parametrize("scope", ["cpu", "cgroup"])
def test_whole_cpus_and_cgroups(pmu, scope):
    if not os.path.ismount("/sys/fs/cgroup"):
        run("mount", "-t", "cgroup2", "none", "/sys/fs/cgroup")
    # The kernel gives a cgroup the perf_event controller only once its parent has handed any down.
    Path("/sys/fs/cgroup/cgroup.subtree_control").write_text("+pids")
    group = Path("/sys/fs/cgroup/pt")
    group.mkdir()
    pmu.record("-e", "pt", "--duration-limit", "100ms", *(["-a"] if scope == "cpu" else ["--cgroup", group]))
    group.rmdir()
    assert [line[1:4] for line in pmu.log() if line[0] == "open"] == [
        [event, str(cpu), scope] for cpu in CPUS for event in ("pt", "tracking")
    ]
