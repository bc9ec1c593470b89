"""The Debian package: what it holds, and its life in a fresh Debian, with and without systemd."""

import gzip
import os
import re
import shutil
from types import SimpleNamespace

import pytest
from collector import Inbox, functions, make_certificates, samples, totals, weight
from harness import PRIVATE_MOUNTS, ROOT, ktape, run

APT = "DEBIAN_FRONTEND=noninteractive apt-get -qq -o APT::Sandbox::User=root"
UNDER_SYSTEMD = """
set -ex
cd $OUT
state() { echo $(systemctl show --value -p ActiveState -p MainPID -p Result ktape-agent) >$1; }
has_sent() { grep -qs compute *.jsonl && grep -qs hrtimer_nanosleep *.jsonl; }

state installed
sleep infinity | /run/machine$PYTHON -IB /run/machine$RECEIVER . '{"grpcs": 4317}' >ports &
receiver=$!
until [ -s ports ]; do kill -0 $receiver; sleep 2; done
cp service /tmp
/tmp/service 0 60 300 &
systemctl enable --now ktape-agent
until has_sent; do systemctl is-active ktape-agent || { journalctl -u ktape-agent; exit 1; }; sleep 4; done
state running
systemctl stop ktape-agent
state stopped
journalctl --sync && journalctl -o cat -u ktape-agent >journal
kill $! $receiver

# Under emulation an agent that samples would slow all the rest.
echo KTAPE_AGENT_OPTIONS=--samples-per-second=1 >>/etc/default/ktape-agent
systemctl start ktape-agent
state before-upgrade
dpkg --install /ktape.deb
state upgraded
dpkg --purge ktape
state purged
"""


@pytest.fixture(scope="module")
def deb(package, architecture):
    return package(architecture)


def field(deb, name):
    return run("dpkg-deb", "--field", deb, name).stdout.strip()


def test_it_runs_with_what_it_depends_on_and_no_compiler(deb, architecture, tmp_path):
    """apt resolves the dependencies for that processor, and the loader finds every symbol in those."""
    root = tmp_path / "root"
    run(ROOT / "scripts/unpack-packages", root, "bookworm", architecture, deb, timeout=900)
    run("dpkg-deb", "--extract", deb, root)
    emulator = []
    if architecture == "arm64":
        tools = run(ROOT / "scripts/cross-tools", architecture).stdout.strip()
        shutil.copy(f"{tools}/tools/usr/bin/qemu-aarch64-static", root / "qemu")
        emulator = ["/qemu"]
    said = run(
        "chroot", root, *emulator, "/usr/bin/ktape", "--version", env=os.environ | {"LD_BIND_NOW": "1"}
    ).stdout
    assert said == ktape("--version").stdout == f"ktape {field(deb, 'Version')}\n"
    assert field(deb, "Architecture") == architecture
    needed = run("dpkg-query", f"--admindir={root}/.dpkg", "-Wf", "${Package}\n").stdout.split()
    assert ("libipt2" in needed) == (architecture == "amd64")
    assert not [name for name in needed if re.match(r"(gcc(-\d+)?$|clang|llvm|linux-headers|.*-dev$)", name)]


def test_it_has_manual_pages_completion_and_the_unit(deb, tmp_path):
    run("dpkg-deb", "--raw-extract", deb, tmp_path / "all")
    run("md5sum", "--check", "DEBIAN/md5sums", cwd=tmp_path / "all")
    share = tmp_path / "all/usr/share"
    for source in ROOT.glob("src/cli/commands/cmd_*.c"):
        command = source.stem.removeprefix("cmd_")
        page = run("man", "--warnings", "-l", share / f"man/man1/ktape-{command}.1.gz")
        assert f"ktape {command}" in page.stdout and not page.stderr
    assert field(deb, "Version") in gzip.decompress((share / "man/man1/ktape.1.gz").read_bytes()).decode()
    for path in ("bash-completion/completions/ktape", "zsh/vendor-completions/_ktape", "doc/ktape/copyright"):
        assert (share / path).stat().st_size
    assert (share.parent / "lib/systemd/system/ktape-agent.service").exists()


def test_what_meson_installs_needs_no_other_program_nor_the_source(package, tmp_path):
    package("amd64")
    run("meson", "install", "-C", ROOT / "build", "--no-rebuild", "--destdir", tmp_path)
    (program,) = tmp_path.glob("usr/**/bin/ktape")
    watched = [shutil.which("strace"), "-z", "-o", "calls", "-e", "openat"]
    alone = {"cwd": tmp_path, "env": {"PATH": str(program.parent)}}
    run(*watched, "ktape", "record", "/bin/sleep", "0.2", **alone)
    assert "slept" in run("ktape", "why", **alone).stdout
    calls = (tmp_path / "calls").read_text()
    assert "trace.ktape" in calls and "/usr/include" not in calls and str(ROOT) not in calls


@pytest.fixture(scope="module")
def debian(package, tmp_path_factory):
    """A fresh Debian 12 that has the package as /ktape.deb. Its mounts are in namespaces of their own."""
    root = tmp_path_factory.mktemp("debian")
    targets = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    mirror = targets.stdout.split()[0]
    run(*PRIVATE_MOUNTS, "debootstrap", "--variant=minbase", "bookworm", root, mirror, timeout=1800)
    shutil.copy(package("amd64"), root / "ktape.deb")

    def inside(script, **options):
        enter = 'mount -t proc none $0/proc && mount -rt sysfs none $0/sys && exec chroot $0 sh -ec "$1"'
        return run(*PRIVATE_MOUNTS, "sh", "-c", enter, root, script, timeout=900, **options).stdout

    inside(f"{APT} update")
    yield SimpleNamespace(root=root, run=inside)
    shutil.rmtree(root)


def test_apt_installs_and_removes_it_in_a_fresh_debian(debian):
    debian.run(f"{APT} install --no-install-recommends /ktape.deb")
    assert "slept" in debian.run("cd /tmp; ktape record -o nap sleep 0.2; ktape why nap")
    doctor = debian.run("ktape doctor")
    assert re.search(r"^ok +syscall", doctor, re.MULTILINE)
    assert re.search(r"^missing +sending OTLP: .*install libcurl4$", doctor, re.MULTILINE)
    assert debian.run("dpkg --verify ktape") == ""
    debian.run(f"{APT} purge --autoremove ktape")
    assert debian.run("find / -xdev -name '*ktape*' -o -name 'libbpf.so*'") == "/ktape.deb\n"


@pytest.fixture(scope="module")
def service(debian, build_service, tmp_path_factory):
    """What is left of UNDER_SYSTEMD, in a guest that boots that Debian."""
    stubs = run(ROOT / "scripts/install-otlp-stubs", status=None, timeout=900)
    if stubs.returncode == 3:
        pytest.skip(stubs.stderr)
    assert stubs.returncode == 0, stubs.stderr
    out = tmp_path_factory.mktemp("out")
    make_certificates(out)
    build_service("amd64", out / "service")
    inbox = Inbox(SimpleNamespace(directory=out), "ok")
    debian.run(f"{APT} install --no-install-recommends systemd busybox-static && {APT} install /ktape.deb")
    (debian.root / "etc/default/ktape-agent").write_text(
        "OTEL_EXPORTER_OTLP_ENDPOINT=https://127.0.0.1:4317\n"
        "OTEL_EXPORTER_OTLP_CERTIFICATE=/run/out/server.pem\n"
        f"OTEL_EXPORTER_OTLP_HEADERS={inbox.headers}\n"
        "KTAPE_AGENT_OPTIONS=--off-cpu --reporter-interval=2s\n"
    )
    script = f"PYTHON={stubs.stdout.strip()} RECEIVER={ROOT}/tests/otlp_receiver.py{UNDER_SYSTEMD}"
    settings = os.environ | {"ROOT": str(debian.root), "OUT": str(out), "TIMEOUT": "900"}
    done = run(ROOT / "scripts/guest-run", "6.1", script, env=settings, status=None, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    return SimpleNamespace(requests=inbox.requests(), read=lambda name: (out / name).read_text())


def test_the_unit_sends_whole_stacks_from_its_sandbox(service, debian):
    def of_service(kind, chain):
        return [
            sample
            for sample in samples(service.requests, kind)
            if re.search(chain, " ".join(functions(sample)))
            and sample["attributes"]["process.executable.path"] == "/tmp/service"
        ]

    (busy, *_) = of_service("samples/count", "compute serve main")
    assert busy["attributes"]["host.id"] == (debian.root / "etc/machine-id").read_text().strip()
    assert of_service("off_cpu/nanoseconds", "hrtimer_nanosleep .* nap serve main")


def test_the_unit_starts_only_when_enabled_and_stops_cleanly(service):
    assert "inactive" in service.read("installed").split()
    assert "active" in service.read("running").split()
    assert sorted(service.read("stopped").split()) == ["0", "inactive", "success"]
    sent, request_count, *_ = totals(service.read("journal"))
    assert 0 < sent <= weight(samples(service.requests, None)) and request_count <= len(service.requests)


def test_an_upgrade_restarts_the_agent_and_a_purge_ends_it(service, debian):
    assert "active" in service.read("upgraded").split()
    assert service.read("upgraded") != service.read("before-upgrade")
    assert {"0", "inactive"} <= set(service.read("purged").split())
    # The settings are the administrator's own file.
    left = debian.run("find /etc /usr /var/cache -name '*ktape*'")
    assert left == "/etc/default/ktape-agent\n"
