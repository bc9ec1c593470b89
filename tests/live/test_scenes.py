"""Real servers under load, each made slow in a known way: why must put that cause first, or admit doubt."""

import contextlib
import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest
import servers
from harness import ktape, run
from servers import HttpClient, PostgresClient, RedisClient, ask_once, load, recorded

host_only = pytest.mark.host_only("a guest is too slow for a planted cause to stand out")
STAGGER = 0.05  # seconds between the questions of a scene
USUAL_COUNT = 30
RIGHT_SHARE_MIN = 0.9


@dataclass
class Cause:
    """What the first cause must be. Each text must be among the functions, names and objects of its chain."""

    kind: str | None  # or any
    texts: tuple = ()
    threads: int = 1  # in the chain, at least

    def fits(self, cause):
        chain = json.dumps(cause["chain"])
        return (
            self.kind in (None, "/".join(filter(None, [cause["kind"], cause.get("doing")])))
            and all(text in chain for text in self.texts)
            and len({step["tid"] for step in cause["chain"]}) >= self.threads
        )


@dataclass
class Scene:
    server: str  # a fixture
    questions: list  # each on a connection of its own, while those before it are under way
    judged: str  # the slowest request whose first bytes have this
    cause: Cause
    usual: str = "/quick"  # what the load asks
    traces_upstream: bool = True


UPSTREAM_SLEEPS = Cause("timer", ("slow_upstream",), threads=2)
# Its threads may outnumber the CPUs, and wait for them more than they run.
COLLECTION = Cause(None, ('"label": "gc"',))
LUA_SPIN = """EVAL "local function now() local t = redis.call('TIME') return t[1] + t[2] / 1e6 end \
local stop = now() + 0.4 while now() < stop do end" 0"""
PG_SPIN = "DO $$ BEGIN WHILE clock_timestamp() < statement_timestamp() + '0.4s' LOOP {} END LOOP; END $$"
# The server looks for a deadlock after a second, with a signal.
PG_HOLD = "BEGIN; UPDATE account SET n = 1; SELECT pg_sleep(1.3); COMMIT"
PG = {"server": "postgres", "usual": "SELECT n FROM account"}
REDIS = {"server": "redis", "usual": "GET key", "judged": "GET key"}

SCENES = {
    "nginx_slow_upstream": Scene("nginx", ["/slow"], "/slow", UPSTREAM_SLEEPS),
    "nginx_untraced_upstream": Scene("nginx", ["/slow"], "/slow", Cause("network"), traces_upstream=False),
    "nginx_upstream_timeout": Scene("nginx", ["/impatient-slow"], "/impatient", UPSTREAM_SLEEPS),
    "nginx_tls_slow_upstream": Scene("nginx_tls", ["/slow"], "", UPSTREAM_SLEEPS),
    "nginx_upstream_accept_queue": Scene(
        "nginx_narrow",
        ["/slow", "/queued"],
        "/queued",
        Cause("busy/timer", ("slow_upstream",), 2),
        usual="/own",
    ),
    "nginx_full_accept_queue": Scene(
        "nginx_narrow",
        ["/slow", "/a", "/b", "/over"],
        "/over",
        Cause("network", ("syn_retry",)),
        usual="/own",
    ),
    "postgres_row_lock": Scene(
        questions=[PG_HOLD, "UPDATE account SET n = 2"],
        judged="UPDATE account SET n = 2",
        cause=Cause("timer", threads=2),
        **PG,
    ),
    "postgres_busy_query": Scene(
        questions=[PG_SPIN.format("")], judged="DO $$", cause=Cause("running"), **PG
    ),
    "postgres_slow_fsync": Scene(
        questions=[PG_SPIN.format("INSERT INTO journal VALUES (1); COMMIT;")],
        judged="DO $$",
        cause=Cause("disk", ("fdatasync", "pg_wal")),
        **PG,
    ),
    "redis_blocked_by_script": Scene(questions=[LUA_SPIN], cause=Cause("busy/running", ("eval",)), **REDIS),
    "redis_blocked_by_sleep": Scene(
        questions=["DEBUG SLEEP 0.4"], cause=Cause("busy/timer", ("debugCommand",)), **REDIS
    ),
    "go_slow_upstream": Scene("go", ["/slow"], "/slow", UPSTREAM_SLEEPS),
    "go_slow_upstream_dialled": Scene("go", ["/dial"], "/dial", UPSTREAM_SLEEPS),
    "go_slow_fsync": Scene("go", ["/flush"], "/flush", Cause("disk", ("fsync", "journal"))),
    "go_busy_handler": Scene("go", ["/hog"], "/hog", Cause("running", ("main.hog",))),
    "go_exhausted_pool": Scene(
        "go", ["/pooled-slow", "/pooled"], "/pooled ", Cause("busy/timer", ("slow_upstream",), 2)
    ),
    "node_slow_upstream": Scene("node", ["/slow"], "/slow", UPSTREAM_SLEEPS),
    "node_blocked_loop": Scene("node", ["/hog"], "/quick", Cause("busy/running")),
    "node_collection": Scene("node", ["/collect"], "/collect", COLLECTION),
    "node_job": Scene("node", ["/hash"], "/hash", Cause("running", ("PBKDF2",), 2)),
    "node_exhausted_pool": Scene(
        "node", ["/hash", "/random"], "/random", Cause("busy/running", ("PBKDF2",), 2)
    ),
    "asyncio_slow_upstream": Scene("asyncio", ["/slow"], "/slow", UPSTREAM_SLEEPS),
    "asyncio_one_slow_of_three": Scene("asyncio", ["/fan"], "/fan", UPSTREAM_SLEEPS),
    "asyncio_blocked_loop": Scene("asyncio", ["/hog"], "/quick", Cause("busy/timer", ('"hog"',))),
    "asyncio_job": Scene("asyncio", ["/job"], "/job", Cause("timer", ("slow_job",), 2)),
    "asyncio_exhausted_pool": Scene(
        "asyncio", ["/job", "/job"], "/quick", Cause("busy/timer", ("slow_job",), 2)
    ),
    "asyncio_timer": Scene("asyncio", ["/timer"], "/timer", Cause("timer", ('"stack": null',))),
    "java_slow_upstream": Scene("java", ["/slow"], "/slow", UPSTREAM_SLEEPS),
    "java_exhausted_pool": Scene("java", ["/nap", "/nap"], "/quick", Cause("busy/timer", ("Server.nap",))),
    "java_monitor": Scene(
        "java", ["/hold", "/ledger"], "/ledger", Cause("timer", ('"monitor"', "Server.holdLedger"), 2)
    ),
    "java_collection": Scene("java", ["/collect"], "/collect", COLLECTION),
}


@dataclass
class Stage:
    server: servers.Server
    connect: Callable
    upstream: servers.Server | None = None


@contextlib.contextmanager
def proxy(start, directory, *backlog, **options):
    with servers.upstream(*backlog) as upstream, start(directory, upstream.port, **options) as server:
        yield Stage(server, partial(HttpClient, server.port, **options), upstream)


@contextlib.contextmanager
def postgres(directory):
    with servers.postgres() as server:
        connect = partial(PostgresClient, server.port)
        ask_once(connect, "CREATE TABLE account AS SELECT 0 AS n; CREATE TABLE journal (n int)")
        yield Stage(server, connect)


@contextlib.contextmanager
def redis(directory):
    with servers.redis(directory) as server:
        yield Stage(server, partial(RedisClient, server.port))


STAGES = {
    "nginx": partial(proxy, servers.nginx),
    "nginx_tls": partial(proxy, servers.nginx, tls=True),
    "nginx_narrow": lambda directory: proxy(servers.nginx, directory, 1),
    "postgres": postgres,
    "redis": redis,
    "go": partial(proxy, servers.go_server),
    "node": partial(proxy, servers.node_server),
    "asyncio": partial(proxy, servers.asyncio_server),
    "java": partial(proxy, servers.java_server),
}


def play(scene, stage, recording):
    traced = [stage.server, *filter(None, [scene.traces_upstream and stage.upstream])]
    with load(stage.connect, scene.usual), recorded(recording, *traced), ThreadPoolExecutor(8) as pool:
        # Causes are ranked against the median request, which must not be one that the scene held up.
        with contextlib.closing(stage.connect()) as client:
            for _ in range(USUAL_COUNT):
                client.ask(scene.usual)
        asked = []
        for question in scene.questions:
            asked.append(pool.submit(ask_once, stage.connect, question))
            time.sleep(STAGGER)
        for future in asked:
            future.result()


def verdict(scene, stage, recording):
    """'right', 'doubt' or 'wrong', and the answer."""
    words = ["why", recording, "--port", stage.server.port, "--slowest", 20]
    subjects = json.loads(ktape(*words, "--json").stdout)["subjects"]
    subject = next(subject for subject in subjects if scene.judged in subject["first_bytes"])
    assert sum(cause["dur"] for cause in subject["causes"]) == subject["dur"]
    first = subject["causes"][0]
    doubts = first["kind"] in ("unclear", "unknown", "lost") or first["inferred"]
    return "right" if scene.cause.fits(first) else "doubt" if doubts else "wrong", first


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """Plays a scene when it is first asked for. Only one server runs at a time."""
    known, running = {}, {}

    def verdict_of(name):
        scene = SCENES[name]
        if name not in known:
            if scene.server not in running:
                stack.close()
                running.clear()
                running[scene.server] = stack.enter_context(
                    STAGES[scene.server](tmp_path_factory.mktemp(scene.server))
                )
            recording = tmp_path_factory.getbasetemp() / f"{name}.ktape"
            play(scene, running[scene.server], recording)
            known[name] = verdict(scene, running[scene.server], recording)
        return known[name]

    with contextlib.ExitStack() as stack:
        yield verdict_of


@host_only
@pytest.mark.parametrize("name", SCENES)
def test_the_planted_cause_comes_first_or_the_answer_admits_doubt(verdicts, name):
    outcome, first = verdicts(name)
    assert outcome != "wrong", first


@host_only
def test_the_score(verdicts):
    missed = [name for name in SCENES if verdicts(name)[0] != "right"]
    print(f"\n{len(SCENES) - len(missed)} of {len(SCENES)} scenes are right; not {missed}")
    assert len(missed) <= (1 - RIGHT_SHARE_MIN) * len(SCENES)


@pytest.mark.guest_only("it makes a cgroup")
def test_a_cpu_quota(tmp_path):
    cgroups = Path("/sys/fs/cgroup")
    if not os.path.ismount(cgroups):
        run("mount", "-t", "cgroup2", "none", cgroups)
    (cgroups / "cgroup.subtree_control").write_text("+cpu")
    cgroup = cgroups / "quota"
    cgroup.mkdir()
    spin = LUA_SPIN.replace("0.4", "2")
    scene = Scene("redis", [spin], "EVAL", Cause("cpu"), usual="GET key")
    try:
        with redis(tmp_path) as stage:
            (cgroup / "cgroup.procs").write_text(str(stage.server.pid))
            (cgroup / "cpu.max").write_text("10000 100000")
            play(scene, stage, tmp_path / "trace.ktape")
    finally:
        cgroup.rmdir()
    outcome, first = verdict(scene, stage, tmp_path / "trace.ktape")
    assert outcome == "right", first
