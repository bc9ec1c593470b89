"""Every ktape command in the docs and in --help runs, in a directory that has the files that they name."""

import functools
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import GUEST, KTAPE, PRIVATE_MOUNTS, ROOT, ktape, run, started, workload

PID = re.compile(r"(?:(?<=-p )|(?<=--[pt]id ))\d+")
CGROUP = "system.slice/nginx.service"
# The agent's commands name other hosts, and Intel PT takes hardware. Their own tests use models of those.
# test_postgresql.py has a server for its commands.
ELSEWHERE = re.compile(r"ktape agent|postgresql|-e '?pt\b")
NEEDS_GUEST = re.compile(r"\b(trace|record|profile|count|top)( .*)? (-a|--all|--cgroup)\b|kprobe:")
ENDLESS = re.compile(
    r"(ktape (?:trace|record|profile|count|top)) (?!.* -- )(?=(?:.* )?(?:-a|-p|--cgroup)(?: |$))"
)
SERVER = """import os, socket, time
client, server = socket.socketpair()
while True:
    client.send(b"question"), server.recv(99), server.send(b"answer"), client.recv(99)
    os.fsync(os.open("log", os.O_CREAT | os.O_WRONLY))
    open("Makefile").read(), sum(range(100000)), time.sleep(0.05)
"""
FILES = {
    "Makefile": "all:\n\t@head -c 300000 /dev/urandom | xz >/dev/null; sleep 0.05\n",
    "app.conf": "",
    "query.sql": "SELECT count(*) FROM events;\n",
    "server": f"#!/bin/sh\nexec {workload('probe-host')} ./libgc.so cold\n",
}


@functools.cache
def commands_of(source):
    if source.endswith(".md"):
        blocks = re.findall(r"^```(?:sh|console)\n(.*?)^```", (ROOT / source).read_text(), re.M | re.S)
    else:
        blocks = [ktape(source, "--help").stdout.partition("Examples:")[2]]
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    found = [re.match(r" *(?:\$ )?(?:sudo )?((?:ktape [a-z]|perf record ).*)", line) for line in lines]
    return [line[1] for line in found if line and not ELSEWHERE.search(line[1])]


PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
# test_one_liners.py runs that page.
SOURCES = [page for page in PAGES if page != "docs/one-liners.md"]
SOURCES += sorted(path.stem.removeprefix("cmd_") for path in ROOT.glob("src/cli/commands/cmd_*.c"))


def commands_here(source):
    return [command for command in commands_of(source) if bool(NEEDS_GUEST.search(command)) == bool(GUEST)]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """The directory, and the pid of a server that runs in it."""
    directory = tmp_path_factory.mktemp("stage")
    for name, text in FILES.items():
        (directory / name).write_text(text)
    (directory / "server").chmod(0o755)
    for name in ("libgc.so", "slow", "phases"):
        shutil.copy(workload(name), directory)
    shutil.copy(workload("probe-orders"), directory / "shop")
    server = ["sleep", "1000"] if GUEST else ["/usr/bin/python3", "-c", SERVER]
    with started(*server, cwd=directory) as process:
        if not GUEST:
            add_recordings(directory, process.pid)
        yield directory, process.pid


def add_recordings(directory, pid):
    ktape("record", "-F", 999, "--duration-limit", "2.2s", "-p", pid, cwd=directory)
    for name in ("server.ktape", "web1.ktape", "web2.ktape"):
        shutil.copy(directory / "trace.ktape", directory / name)
    run(*PRIVATE_MOUNTS, "perf", "record", "-N", "-g", "-o", "perf.data", "make", cwd=directory)
    shutil.copy(directory / "perf.data", directory / "device.data")
    shutil.copy("/proc/kallsyms", directory / "kallsyms.txt")
    (directory / "rootfs").symlink_to("/")
    run("sh", "-c", "git init -q && git init -q --bare origin && git remote add origin origin", cwd=directory)


def run_as_written(command, directory, pid):
    """Only what would take long is changed: a trace with no end, or a long one, gets a short one."""
    command = re.sub(r"--duration-limit \S+ ?", "", command).replace("sleep 30", "sleep 1")
    command = ENDLESS.sub(r"\1 --duration-limit 0.4s ", command).replace("/var/log/", "")
    if "strace" in command and PID.search(command):
        command = f"timeout --preserve-status -s INT 3 {command} || (($? == 130))"
    environment = os.environ | {"PATH": f"{KTAPE.parent}:{os.environ['PATH']}", "HOME": str(directory)}
    mounts = PRIVATE_MOUNTS if command.startswith("perf") else []
    run(*mounts, "bash", "-c", PID.sub(str(pid), command), cwd=directory, env=environment)


@pytest.mark.host_only("the guest runs those that need it")
@pytest.mark.parametrize("source", [] if GUEST else filter(commands_here, SOURCES))
def test_commands_run(source, stage, tmp_path):
    directory = shutil.copytree(stage[0], tmp_path / "stage", symlinks=True)
    for command in commands_here(source):
        run_as_written(command, directory, stage[1])
        if re.search("ktape record.*(&&|-p )", command):  # The next example needs more than that recorded.
            shutil.copy(stage[0] / "trace.ktape", directory)


@pytest.mark.guest_only("traces the whole machine, or needs kprobes")
def test_whole_machine_commands_run(stage):
    commands = [command for source in SOURCES for command in commands_here(source)]
    assert commands
    if not os.path.ismount("/sys/fs/cgroup"):
        run("mount", "-t", "cgroup2", "none", "/sys/fs/cgroup")
    Path("/sys/fs/cgroup", CGROUP).mkdir(parents=True, exist_ok=True)
    run("bash", "-c", "modprobe ext4")
    (stage[0] / "Makefile").write_text("all:\n")
    for command in commands:
        run_as_written(command, *stage)


@pytest.mark.host_only("reads only the docs")
@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
