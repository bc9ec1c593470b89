"""Each of strace's flags means the same to `ktape strace`. strace is the judge where it can be."""

import re
import signal
import subprocess

import pytest
from harness import KTAPE, PATIENCE, ktape, run, started, wait_until, workload

pytestmark = pytest.mark.host_only("no kernel changes how flags are read")
SCRIPT = "echo é$WORD >file; read line <file; true 2>/dev/null <missing; trap : USR1; kill -USR1 $$; exit 3"


def shape(text):
    return re.sub(r"\d+", "N", re.sub(r"0x[0-9a-f]+", "X", re.sub(r" +", " ", text)))


@pytest.mark.parametrize(
    "flags",
    [
        "-z",
        "-Z",
        "-e status=failed",
        "-P file",
        "-y -P file",
        "-x -e write",
        "-s 1 -e write",
        "-qq -e kill",
        "-f -e kill",
    ]
    + ["-t", "-tt", "-ttt", "-r", "-T", "-tt -r -T", "-e signal=none", "-e signal=!usr1", "-e trace=none"]
    + [
        "--trace=openat --signal=10",
        "-E WORD=word -E HOME -e write,execve",
        "-c -S name",
        "-C -w -S name -e close",
        "-X raw -e openat,mmap,fcntl -e signal=none",
        "-X verbose -e openat,mmap -e signal=none",
        "-n -e close,kill -e signal=none -qq",
        "-Y -e getpid,kill",
        "--seccomp-bpf -f -e kill",
        "-f --decode-pids=comm -e kill",
        "-e read,write -e read=0 -e write=all -s 2",
        "-e write --write=!1",
        "-e openat,close,read -e raw=read,close",
        "-e execve,newfstatat,rt_sigaction -e verbose=!execve,rt_sigaction",
        "-e newfstatat,prlimit64,execve -e abbrev=!execve",
        "-e kill --quiet=exit",
        "-e kill -e quiet=attach",
        "-e write --decode-fds=path",
        "-e write --decode-fds=socket",
        "-e write --strings-in-hex=non-ascii-chars",
        "-e write --strings-in-hex=all",
        "-e write --strings-in-hex",
        "-e write --string-limit=1",
        "-e write -s 9999999",
    ],
)
@pytest.mark.usefixtures("backend")
def test_output_has_straces_shape(flags, tmp_path):
    def output(*tracer):
        (tmp_path / "file").touch()
        run(*tracer, "-o", "log", *flags.split(), "sh", "-c", SCRIPT, cwd=tmp_path, status=3)
        text = (tmp_path / "log").read_text()
        return re.sub(r"getrandom\(.*", "", shape(re.sub(r"(?m)^ *(?=\d+\.\d\d )", "", text)))

    assert output(KTAPE, "strace") == output("strace")


def test_results_start_in_straces_column():
    words = ["-e", "close,exit_group", "-a", "30", "true"]
    assert ktape("strace", *words).stderr == run("strace", *words).stderr


@pytest.mark.usefixtures("backend")
def test_children_are_followed_only_with_f():
    words = ["-e", "execve", "-e", "signal=none", "sh", "-c", "/bin/true; exit"]
    assert '/bin/true", [' not in ktape("strace", *words).stderr
    text = ktape("strace", "-f", *words).stderr
    assert re.search(r'strace: Process (\d+) attached\n\[pid +\1\] execve\("/bin/true"', text)


@pytest.mark.usefixtures("backend")
def test_it_answers_to_the_name_strace_and_dies_the_commands_death(tmp_path):
    (tmp_path / "strace").symlink_to(KTAPE)
    done = run(tmp_path / "strace", "-e", "none", "sh", "-c", "kill $$", status=-signal.SIGTERM)
    assert shape(done.stderr) == shape(run("strace", "-e", "none", "sh", "-c", "kill $$", status=None).stderr)


@pytest.mark.usefixtures("backend")
def test_it_waits_for_the_last_child(tmp_path):
    ktape(
        "strace",
        "-f",
        "-o",
        "log",
        "-e",
        "exit_group",
        "sh",
        "-c",
        "(sleep 0.2; exit 9) >&- 2>&- &",
        cwd=tmp_path,
    )
    assert "+++ exited with 9 +++" in (tmp_path / "log").read_text()


@pytest.mark.usefixtures("backend")
def test_user_and_pipe(tmp_path):
    done = ktape("strace", "-u", "nobody", "-o", "|cat >piped", "-e", "geteuid", "id", "-un", cwd=tmp_path)
    assert done.stdout == "nobody\n"
    assert "= 65534" in (tmp_path / "piped").read_text()


@pytest.mark.usefixtures("backend")
def test_a_blocked_call_is_shown_and_left_on_detaching(tmp_path):
    log = tmp_path / "log"
    with started("cat", stdin=subprocess.PIPE) as target:
        wait_until(lambda: open(f"/proc/{target.pid}/syscall").read().startswith("0 0x0 "))
        with started(KTAPE, "strace", "-o", log, "-p", target.pid, stderr=subprocess.PIPE) as tracer:
            wait_until(lambda: log.exists() and log.read_text() == "read(0, ")
            tracer.send_signal(signal.SIGINT)
            said = tracer.communicate(timeout=PATIENCE)[1]
    assert log.read_text() == "read(0,  <detached ...>\n"
    assert said == f"strace: Process {target.pid} attached\nstrace: Process {target.pid} detached\n"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--backend bpf -e inject=read:error=EIO true", "need the target stopped"),
        ("-e inject=read true", "needs something to do"),
        ("-e inject=read:error=EWHAT true", "invalid error 'EWHAT'"),
        ("-e inject=read:retval=1:when=0 true", "invalid when '0'"),
        ("-e inject=read:retval=1:syscall=kill true", "invalid syscall 'kill'"),
        ("-e inject=read:poke_exit=@arg2=abc true", "invalid poke_exit '@arg2=abc'"),
        ("-e inject=read:poke_enter=@arg8=00 true", "invalid poke_enter"),
        ("--fault=read:retval=1 true", "but not retval="),
        ("-b execve true", "-b (--detach-on)"),
        ("-e opnat true", "invalid system call 'opnat'; try openat"),
        ("-e /( true", "no extended regular expression"),
        ("-e signal=nosuch true", "invalid signal"),
        ("-S size -c true", "-S takes"),
        ("-X loud true", "-X takes raw, abbrev or verbose"),
        ("-e read=stdin true", "invalid descriptor 'stdin'"),
        ("--quiet=please true", "invalid quiet 'please'"),
        ("--decode-fds=inode true", "invalid decode-fds 'inode'"),
        ("-j true", "no option -j"),
        ("no-such-command", "command not found"),
    ],
)
def test_refusals_exit_with_1(words, said):
    assert said in ktape("strace", *words.split(), status=1).stderr


@pytest.mark.usefixtures("backend")
def test_addresses_of_calls_are_straces():
    words = ["setarch", "-R", "strace", "-i", "-n", "-qq", "-e", "close,exit_group", "true"]
    theirs = run(*words).stderr
    assert re.match(r"\[   3\] \[[0-9a-f]{16}\] close", theirs)
    assert run(*words[:2], KTAPE, *words[2:]).stderr == theirs


@pytest.mark.usefixtures("backend")
def test_a_path_that_the_kernel_could_not_read_is_not_the_one_asked_for():
    words = [*"-o /dev/stdout -qq -P /missing/file -e chdir,openat2".split(), workload("decoders"), "edges"]
    theirs, ours = (shape(run(*tracer, *words).stdout) for tracer in (["strace"], [KTAPE, "strace"]))
    assert theirs.count("openatN(") == 3
    assert ours == theirs


def test_the_pid_can_always_be_shown():
    text = ktape("strace", "--always-show-pid", "-e", "exit_group", "true").stderr
    assert shape(text) == "N exit_group(N) = ?\nN +++ exited with N +++\n"
