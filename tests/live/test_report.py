"""The report's figures, against the recording's own events; and its page, in headless Chromium."""

import html
import json
import math
import os
import re
import shutil
from collections import Counter

import pytest
from harness import ktape, named, run, show, workload

pytestmark = pytest.mark.host_only("it only reads a recording, and needs a browser")

UNITS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
# Each is a legal name for a file, and so for a program.
MARKUP = ["<img src=x>", "\"'><i id=bad>", "&lt;<!--<script>", "\x1b[2J\n"]


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for name in MARKUP:
        shutil.copy(workload("slow"), folder / name)
    script = """
        dd if=/dev/zero of=out bs=1024 count=300 conv=fsync
        cat missing
        sleep 0.01
        for name; do head -c 2K out | "./$name" stage 40 >"$name.out"; done
        exit 3
    """
    path = folder / "trace.ktape"
    words = [
        "-e",
        "syscall,process,sched,wait,cpu,irq",
        "sh",
        "-c",
        script,
        "</title></script><i id=bad>",
        *MARKUP,
    ]
    ktape("record", "-o", path, *words, cwd=folder, status=3, errors="replace")
    return path


@pytest.fixture(scope="module")
def events(recording):
    return show(recording)


@pytest.fixture(scope="module")
def tables(recording):
    """Each table's rows, by its title. A row maps the heads to the cells, and "name" to the last."""
    found = {}
    for block in ktape("report", recording, "--limit", 1000).stdout.split("\n\n"):
        title, *lines = block.splitlines()
        if lines:
            heads = [*lines[0].split()[:-1], "name"]
            cells = (re.split(r"  +", line.strip(), maxsplit=len(heads) - 1) for line in lines[1:])
            found[title] = [dict(zip(heads, row, strict=False)) for row in cells]
    return found


def number(cell):
    return 0 if cell == "-" else int(cell.replace(",", ""))


def assert_time(cell, ns, within=0.0):
    figure, unit = ("0", "ns") if cell == "-" else cell.split()
    assert abs(float(figure) * UNITS[unit] - ns) <= 0.05 * UNITS[unit] + within * ns


def test_syscalls(tables, events):
    calls = [event for event in events if event["event"].startswith("syscall:") and "unfinished" not in event]
    assert {f"syscall:{row['name']}" for row in tables["Syscalls"]} == {call["event"] for call in calls}
    for row in tables["Syscalls"]:
        own = named(calls, f"syscall:{row['name']}")
        times = sorted(call["dur"] for call in own)
        assert number(row["calls"]) == len(own)
        assert number(row["errors"]) == sum("errno" in call for call in own)
        assert_time(row["total"], sum(times))
        assert_time(row["max"], times[-1])
        for percent in (50, 90, 99):
            assert_time(row[f"p{percent}"], times[math.ceil(len(times) * percent / 100) - 1], within=0.016)


def test_io(tables):
    (row,) = (row for row in tables["I/O per file and socket"] if row["name"].endswith("/out"))
    assert (row["writes"], row["written"], row["flushes"]) == ("300", "300.0 KiB", "1")
    assert row["read"] == f"{len(MARKUP) * 2:.1f} KiB"


def test_processes_and_threads(tables, events):
    shell, dd, cat, _, *others = tables["Processes"]
    assert (shell["exit"], dd["exit"], cat["exit"], cat["name"]) == ("3", "0", "1", "cat missing")
    assert len(others) == 2 * len(MARKUP)
    # The command's states are known from the end of its execve.
    switches = named(events[events.index(named(events, "sched:state")[0]) :], "sched:switch")
    for row in tables["Time per thread"]:
        tid = int(re.search(r"\((\d+)\)$", row["name"])[1])
        left = Counter(event["args"]["prev_state"] for event in switches if event["tid"] == tid)
        # Some kernels keep the switches away from certain tasks from BPF, which leaves time unknown.
        if row["unknown"] == "-":
            assert number(row["preempted"]) == left["R"]
            assert number(row["waits"]) <= left["S"] + left["D"]
    assert sum(row["unknown"] == "-" for row in tables["Time per thread"]) > len(MARKUP)
    assert tables["Scheduling delay"][0]["name"] == "all threads"


def test_interrupts_and_stacks(tables, events):
    spans = [event for event in events if event["event"].startswith("irq:") and "dur" in event]
    assert sum(number(row["count"]) for row in tables["Interrupts"]) == len(spans) > 0
    assert tables["Hottest stacks"][0]["name"].startswith("burn < ")


def test_no_two_stacks_read_alike(recording):
    text = ktape("report", recording, "--limit", 1000).stdout
    table = text.split("Stacks that waited longest\n")[1].split("\n\n")[0]
    stacks = [" ".join(stack.split()) for stack in re.split(r"(?m)^.*\d%  ", table)[1:]]
    assert len(set(stacks)) == len(stacks) > 1


def test_the_terminal_gets_no_control_characters(recording):
    for command in ("report", "why"):
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", ktape(command, recording).stdout)


def test_a_page_never_replaces_a_recording(recording, tmp_path):
    before = recording.read_bytes()
    (tmp_path / "link.html").symlink_to(recording)
    assert (
        "is the file being read"
        in ktape("report", recording, "--html", tmp_path / "link.html", status=2).stderr
    )
    assert "names the page" in ktape("report", "--html", recording, status=2).stderr
    assert recording.read_bytes() == before


LOOK = """
const all = (selector) => [...document.querySelectorAll(selector)];
const burn = all("#on-cpu svg").find((box) => box.querySelector("text").textContent == "burn");
const widths = [burn.getAttribute("width")];
burn.dispatchEvent(new MouseEvent("click"));
widths.push(burn.getAttribute("width"));
const seen = {
    widths: widths.map(parseFloat),
    frames: all("#off-cpu svg text").map((label) => label.textContent),
    title: document.title,
    injected: all("#bad, img").length,
    requests: performance.getEntriesByType("resource").length,
    sections: all("section").map((section) => section.id),
    links: all("nav a").map((link) => link.hash.slice(1)),
    files: all("#io td:first-child").map((cell) => cell.textContent),
    chain: all("#why li").map((item) => item.textContent),
    tallest: all("#latency .columns").map(
        (chart) => Math.max(...[...chart.children].map((bar) => bar.offsetHeight))),
    overflows: document.documentElement.scrollWidth > innerWidth,
};
document.body.textContent = JSON.stringify(seen);
"""


@pytest.fixture(scope="module")
def seen(recording):
    """What a script that is put behind the page finds in it."""
    browser = shutil.which("chromium") or pytest.skip("chromium is not installed")
    page = recording.with_suffix(".html")
    ktape("report", recording, "--html", page)
    page.write_text(f"{page.read_text()}<script>{{{LOOK}}}</script>")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update", "--window-size=1200,900"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    dom = run(
        browser, *flags, f"--user-data-dir={page.parent / 'profile'}", "--dump-dom", page.as_uri()
    ).stdout
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))


def test_the_page_has_every_section_and_loads_nothing(seen):
    wanted = {
        "why",
        "latency",
        "flames",
        "threads",
        "syscalls",
        "io",
        "processes",
        "delay",
        "interrupts",
        "stacks",
        "loss",
    }
    assert wanted <= set(seen["sections"]) >= set(seen["links"])
    assert any("wait4(child " in step for step in seen["chain"])
    assert min(seen["tallest"]) > 50
    assert not seen["requests"]
    assert not seen["overflows"]


def test_a_click_zooms_the_flame_graph(seen):
    before, after = seen["widths"]
    assert 5 < before < 50
    assert after == 100


def test_a_targets_text_stays_text_in_the_page(seen):
    assert not seen["injected"]
    assert seen["title"].startswith("ktape: sh -c ")
    names = {path.rsplit("/", 1)[-1] for path in seen["files"]}
    assert {f"{name}.out" for name in (*MARKUP[:-1], r"\33[2J\n")} <= names
