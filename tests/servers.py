"""Real servers on loopback, loads for them, and a recording that is attached to them for a while."""

import contextlib
import http.client
import os
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from harness import KTAPE, PATIENCE, ROOT, run, started, wait_until, workload

SOURCES = ROOT / "tests/workloads/servers"
PYTHON = "/usr/bin/python3"
AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
LOAD_CLIENTS, LOAD_GAP, LOAD_REQUESTS_MAX = 4, 0.01, 20_000


@dataclass
class Server:
    pid: int
    port: int

    def pids(self):
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        return [self.pid, *map(int, children)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def announcing(*command, **options):
    """A server that prints its port."""
    with started(*command, stdout=subprocess.PIPE, **options) as process:
        yield Server(process.pid, int(process.stdout.readline()))


@contextlib.contextmanager
def listening(port, *command, **options):
    with started(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield Server(process.pid, port)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(PATIENCE)


def upstream(*backlog):
    return announcing(PYTHON, SOURCES / "upstream.py", *backlog)


def asyncio_server(directory, upstream_port):
    return announcing(PYTHON, SOURCES / "server.py", upstream_port)


def node_server(directory, upstream_port):
    environment = os.environ | {"UV_THREADPOOL_SIZE": "1"}
    return announcing("node", "--expose-gc", SOURCES / "server.js", upstream_port, env=environment)


def go_server(directory, upstream_port):
    return announcing(workload("go_server"), upstream_port, cwd=directory)


def java_server(directory, upstream_port):
    return announcing("java", "-XX:+UseG1GC", "-cp", workload(""), "Server", upstream_port)


def nginx(directory, upstream_port, tls=False):
    """A proxy. Below /impatient it gives up after 300 ms, and /own it answers itself."""
    port, passing = free_port(), f"proxy_pass http://127.0.0.1:{upstream_port};"
    listen = f"listen 127.0.0.1:{port};"
    if tls:
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", directory / "key"]
        run("openssl", "req", "-x509", *key, "-subj", "/CN=localhost", "-out", directory / "certificate")
        listen = f"""listen 127.0.0.1:{port} ssl; ssl_protocols TLSv1.3;
            ssl_certificate {directory}/certificate; ssl_certificate_key {directory}/key;"""
    (directory / "nginx.conf").write_text(
        f"""daemon off; pid {directory}/pid; events {{}}
        http {{ access_log off; server {{ {listen}
            location / {{ {passing} }}
            location /own {{ return 200 ok; }}
            location /impatient {{ {passing} proxy_read_timeout 300ms; }} }} }}"""
    )
    return listening(port, "nginx", "-e", "stderr", "-c", directory / "nginx.conf")


def redis(directory):
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--enable-debug-command", "local"]
    return listening(port, "redis-server", *options, "--dir", directory)


@contextlib.contextmanager
def postgres():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    # It refuses to run as root, and nobody else may enter the tests' own directories.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as directory:
        shutil.chown(directory, "nobody")
        run(*AS_NOBODY, programs / "initdb", "--no-sync", "-A", "trust", "-D", directory, cwd=directory)
        port = free_port()
        options = ["-D", directory, "-h", "127.0.0.1", "-p", port, "-k", ""]
        with listening(port, *AS_NOBODY, programs / "postgres", *options, cwd=directory) as server:
            wait_until(lambda: run("pg_isready", "-h", "127.0.0.1", "-p", port, status=None).returncode == 0)
            yield server


class HttpClient:
    def __init__(self, port, tls=False):
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            self.connection = http.client.HTTPSConnection(
                "127.0.0.1", port, timeout=PATIENCE, context=context
            )
        else:
            self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)

    def ask(self, path):
        self.connection.request("GET", path)
        self.connection.getresponse().read()

    def close(self):
        self.connection.close()


class RedisClient:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)

    def ask(self, command):
        self.socket.sendall(command.encode() + b"\r\n")
        answer = self.socket.recv(4096)
        assert answer and not answer.startswith(b"-"), answer

    def close(self):
        self.socket.close()


class PostgresClient:
    """Speaks the protocol's simple queries."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.send(b"", b"\0\3\0\0user\0nobody\0database\0postgres\0\0")

    def send(self, kind, body):
        self.socket.sendall(kind + (4 + len(body)).to_bytes(4, "big") + body)
        answer = b""
        while answer[-6:-1] != b"Z\0\0\0\5":
            more = self.socket.recv(65536)
            assert more, answer
            answer += more
        assert b"SERROR" not in answer, answer

    def ask(self, query):
        self.send(b"Q", query.encode() + b"\0")

    def close(self):
        self.socket.close()


def ask_once(connect, question):
    with contextlib.closing(connect()) as client:
        client.ask(question)


@contextlib.contextmanager
def load(connect, question):
    """Some clients that keep asking, each on a connection that is older than any recording made meanwhile."""
    over = threading.Event()

    def keep_asking(client):
        with contextlib.closing(client):
            for _ in range(LOAD_REQUESTS_MAX):
                if over.wait(LOAD_GAP):
                    break
                client.ask(question)

    clients = [connect() for _ in range(LOAD_CLIENTS)]
    for client in clients:
        client.ask(question)
    threads = [threading.Thread(target=keep_asking, args=[client]) for client in clients]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        over.set()
        for thread in threads:
            thread.join()


def has_begun(recorder):
    """False if one of its processes had ended, as a server's children do at any time."""
    for line in recorder.stderr:
        if "tracing has begun" in line:
            return True
    assert "there is no running process" in line, line
    return False


@contextlib.contextmanager
def recorded(recording, *servers, options=()):
    while True:
        pids = ",".join(str(pid) for server in servers for pid in server.pids())
        with started(
            KTAPE, "record", "-o", recording, *options, "-p", pids, stderr=subprocess.PIPE
        ) as recorder:
            if not has_begun(recorder):
                continue
            time.sleep(0.1)
            yield
            time.sleep(0.1)
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait(PATIENCE) == 0, recorder.stderr.read()
            return
