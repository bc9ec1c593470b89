"""ktape works as it is installed: away from its source, with no compiler, and without root."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import GUEST, KTAPE, ROOT, named, parse, run

BASIC = ["bpf", "perfmon"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A package, unpacked, and what `meson install` leaves. The clone that made them is gone."""
    if not (ROOT / ".git").exists():
        pytest.skip("this copy of the source is no git repository, so it cannot be cloned")
    folder = tmp_path_factory.mktemp("installed")
    clone = folder / "clone"
    run("git", "clone", "-q", ROOT.as_uri(), clone)
    shutil.copy(run(clone / "scripts/package", timeout=900).stdout.strip(), folder / "ktape.deb")
    run("meson", "install", "-C", clone / "build", "--destdir", folder / "meson")
    run("dpkg-deb", "-x", folder / "ktape.deb", folder / "package")
    shutil.rmtree(clone)
    return folder


def packages_needed(package):
    names = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "-f", package, "Depends").stdout)
    unwanted = ["recommends", "suggests", "conflicts", "breaks", "replaces", "enhances"]
    tree = run("apt-cache", "depends", "--recurse", *(f"--no-{kind}" for kind in unwanted), *names).stdout
    return set(re.findall(r"^\w[^:\s]*", tree, re.MULTILINE))


@pytest.mark.host_only("builds ktape")
@pytest.mark.parametrize("way", ["package", "meson"])
def test_it_records_and_explains_with_no_other_program(way, installed, tmp_path):
    program = installed / way / "usr/bin/ktape"
    watched = [shutil.which("strace"), "-f", "-z", "-o", "calls", "-e", "execve,openat"]
    alone = {"cwd": tmp_path, "env": {"PATH": str(program.parent)}}
    run(*watched, "ktape", "record", "/bin/sleep", "0.2", **alone)
    assert "slept" in run("ktape", "why", **alone).stdout
    calls = (tmp_path / "calls").read_text()
    assert re.findall(r'execve\("([^"]*)', calls) == [str(program), "/bin/sleep"]
    assert "/usr/include" not in calls and str(ROOT) not in calls


@pytest.mark.host_only("builds ktape")
def test_the_package_depends_on_each_library_and_on_no_compiler(installed):
    run("apt-get", "install", "--simulate", installed / "ktape.deb")
    needed = packages_needed(installed / "ktape.deb")
    libraries = re.findall(r"(\S+) =>", run("ldd", installed / "package/usr/bin/ktape").stdout)
    assert libraries
    for library in libraries:
        owners = re.findall(r"^[^:]+", run("dpkg", "-S", f"*/{library}").stdout, re.MULTILINE)
        assert needed.intersection(owners), library
    assert not [name for name in needed if re.match(r"(gcc(-\d+)?$|clang|llvm|linux-headers|.*-dev$)", name)]


@pytest.mark.host_only("builds ktape")
def test_the_package_has_manual_pages_completion_and_the_unit(installed):
    share = installed / "package/usr/share"
    for source in ROOT.glob("src/cli/commands/cmd_*.c"):
        command = source.stem.removeprefix("cmd_")
        page = run("man", "--warnings", "-l", share / f"man/man1/ktape-{command}.1.gz")
        assert f"ktape {command}" in page.stdout and not page.stderr
    for path in ("bash-completion/completions/ktape", "zsh/vendor-completions/_ktape", "doc/ktape/copyright"):
        assert (share / path).stat().st_size
    assert len(list(installed.glob("package/**/systemd/system/ktape-agent.service"))) == 1


@pytest.fixture
def as_nobody():
    """Runs ktape as a user who holds just the given capabilities, in a folder that this user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        program = shutil.copy(KTAPE, folder)

        def start(capabilities, *words, **options):
            held = ",".join(f"+{name}" for name in capabilities) or "-all"
            user = ["--reuid=65534", "--regid=65534", "--clear-groups"]
            grant = [f"--inh-caps={held}", f"--ambient-caps={held}"]
            return run("setpriv", *user, *grant, program, *words, cwd=folder, **options)

        yield start


def test_the_basic_capabilities_trace_syscalls_or_name_what_is_missing(as_nobody):
    done = as_nobody(BASIC, "trace", "--json", "-e", "close", "cat", "/etc/passwd", status=None)
    if GUEST == "6.1":
        assert done.returncode and "CAP_SYS_ADMIN" in done.stderr and done.stderr.count("\n") == 1
    else:
        closed = named(parse(done.stderr), "syscall:close")
        assert "/etc/passwd" in [event["args"].get("fd_path") for event in closed]


def test_the_documented_capabilities_do_all_that_root_does(as_nobody):
    table = re.findall(r"^\| `CAP_.*?\|", (ROOT / "docs/install.md").read_text(), re.MULTILINE)
    documented = [name.lower() for name in re.findall(r"CAP_(\w+)", "".join(table))]
    assert as_nobody(documented, "doctor").stdout == run(KTAPE, "doctor").stdout
    as_nobody(documented, "record", "sleep", "0.5")
    assert "clock_nanosleep" in as_nobody([], "why", "--all").stdout


def test_doctor_without_privilege_names_the_remedy(as_nobody):
    lines = as_nobody([], "doctor").stdout.splitlines()
    assert "ok       syscall without BPF" in lines
    assert "ok       reading recordings" in lines
    assert any(line.startswith("missing  privilege") and "sudo" in line for line in lines)
