"""The tour's two commands find and explain PostgreSQL's slowest query."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import KTAPE, ROOT, run, started, wait_until

pytestmark = pytest.mark.host_only("a server is too slow to start in a guest")
AS_POSTGRES = {"user": "postgres", "cwd": "/"}
SLOW = "SELECT pg_sleep(0.4), 'slowest'"


@pytest.fixture
def server():
    """Its pid, and a client's command. It listens only on a socket in its own directory."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    with tempfile.TemporaryDirectory() as directory:
        shutil.chown(directory, "postgres")
        run(programs / "initdb", "--no-sync", "-A", "trust", "-D", directory, **AS_POSTGRES)
        words = [programs / "postgres", "-D", directory, "-k", directory, "-h", "", "-F"]
        with started(*words, stderr=subprocess.DEVNULL, **AS_POSTGRES) as process:
            client = [programs / "psql", "-X", "-h", directory, "-U", "postgres"]
            wait_until(lambda: run(*client, "-c", "", status=None).returncode == 0)
            yield process.pid, client
            process.send_signal(signal.SIGQUIT)
            process.wait()


def test_the_slowest_query_with_its_text_and_its_cause(server, tmp_path):
    pid, client = server
    tour = (ROOT / "docs/tour.md").read_text().replace("\\\n", "")
    record, explain = re.findall(r"^\$ (ktape .*postgresql.*)", tour, re.MULTILINE)
    (tmp_path / "queries").write_text(
        f"SELECT 1;\nSELECT 1 / 0;\n\\! sleep 0.6\n{SLOW};\nSELECT pg_sleep(0.01);\n"
    )
    # The trace lasts as long as the client, in place of the tour's limit.
    record = re.sub(r"--duration-limit \S+ -p \d+", f"-p {pid}", record)
    record += f" -- {' '.join(map(str, client))} -f queries"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": f"{KTAPE.parent}:{os.environ['PATH']}"}}
    run("sh", "-c", record, **options)
    said = run("sh", "-c", explain, **options).stdout
    assert SLOW in said and "1 / 0" not in said and "epoll_wait" in said
