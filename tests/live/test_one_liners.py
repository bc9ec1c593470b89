"""Each command of docs/one-liners.md finds what one program is known to do. That program is their target."""

import os
import re
import shlex

import pytest
from harness import ACCESS, KTAPE, ROOT, run

PROGRAM = """
import ctypes, os, socket, subprocess, time
ctypes.CDLL(None).getenv(b"PLANTED")
os.access("/etc/planted", os.F_OK)
try: open("/etc/planted")
except OSError: pass
subprocess.run(["true", "planted"])
with open("written", "w") as file: file.write("x"); file.flush(); os.fsync(file.fileno())
os.read(os.open("/dev/zero", os.O_RDONLY), 3 << 20)
os.mkfifo("slow")
with subprocess.Popen(["sh", "-c", "exec >slow; sleep 0.1; echo"]): open("slow").read()
socket.getaddrinfo("127.0.0.1", 1)
server = socket.create_server(("127.0.0.1", 0))
with socket.create_connection(server.getsockname()) as client:
    accepted = server.accept()[0]
    time.sleep(0.2)
    accepted.close()
"""
# For each of a tool's commands.
EXPECTED = {
    "opensnoop": [
        r'filename: "written".* = \d+</.*/written>',
        r'\A[^\n]*("/etc/[^\n]*ENOENT[^\n]*\n[^\n]*)*\Z',
    ],
    "execsnoop": [r'argv: \["true", "planted"\]\S* .*= 0'],
    "syscount": [r"^ +1 \|.*\|  syscall:fsync$", r" m?s \|#+\|  \d+ +python3$", rf"syscall:{ACCESS} +ENOENT"],
    "biolatency": [r"^device=\S+  count \d+, p50 "],
    "runqlat": [r"^-- 0.000 s to 1.000 s\nevent=runqueue:wait  count \d+, p50 "],
    "tcpconnect": [r"\A[^\n]*python3.*new_state: SYN_SENT.*127.0.0.1[^\n]*\n\Z"],
    "tcplife": ["recorded", r"127.0.0.1 +\d+ +[2-9]\d\d\.\d"],
    "funclatency": [r"^event=uprobe:getaddrinfo  count 2, p50 "],
    "fileslower": [r"read\(fd: \d+</.*/slow>"],
    "offcputime": [r"^ +1 +\S+ ms .* python3\n( {15}.*\n)* {15}\S*clock_nanosleep"],
    "argdist": [r"2,097,152 \.\. 4,194,304 +1 ", r"^ +1 \|.*\|  PLANTED$", r"^ +1 +3.0 MiB .* python3$"],
}


def commands_by_tool():
    sections = (ROOT / "docs/one-liners.md").read_text().replace("\\\n", "").split("\n## ")[1:]
    return {section.split()[0]: re.findall(r"^ktape .*", section, re.MULTILINE) for section in sections}


@pytest.mark.parametrize("tool", commands_by_tool())
def test_it_finds_what_was_planted(tool, tmp_path):
    if tool == "biolatency" and not os.major(tmp_path.stat().st_dev):
        pytest.skip("the temporary directory is on no block device")
    target = shlex.join(["--", "/usr/bin/python3", "-c", PROGRAM])
    environment = os.environ | {"PATH": f"{KTAPE.parent}:{os.environ['PATH']}"}
    for command, pattern in zip(commands_by_tool()[tool], EXPECTED[tool], strict=True):
        (tmp_path / "slow").unlink(missing_ok=True)
        command = re.sub(r"(-a|-p 4007)$", lambda _: target, command)
        assert " -a" not in command
        done = run("bash", "-c", command, cwd=tmp_path, env=environment)
        assert re.search(pattern, done.stdout + done.stderr, re.MULTILINE), done.stdout + done.stderr
