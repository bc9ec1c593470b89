"""Help fits a screen and has examples, and the shells complete from it."""

import os
import pty
import re
import subprocess

import pytest
from harness import KTAPE, ROOT, ktape, run, sanitized, started, wait_until

COMMANDS = sorted(path.stem.removeprefix("cmd_") for path in ROOT.glob("src/cli/commands/cmd_*.c"))
CASES = [
    ("rec", "record"),
    ("show --js", "--json"),
    ("trace -e close,unlinka", "unlinkat"),
    ("trace -e process:ren", "rename"),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_screen_and_has_examples(command):
    text = sanitized(command, "--help").stdout
    assert text.count("\n") <= 45 and max(map(len, text.split("\n"))) <= 110
    assert f"ktape {command}" in text.partition("Examples:")[2]
    assert re.search(rf"^  {command} ", ktape("--help").stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("words", "said"),
    [(["recrod"], "try ktape record"), (["show", "--jsno"], "try --json"), (["trace"], "nothing to trace")],
)
def test_wrong_usage_points_to_the_right_one(words, said):
    assert said in sanitized(*words, status=2).stderr


@pytest.mark.parametrize(("typed", "wanted"), CASES)
def test_bash_completes(typed, wanted):
    script = """. packaging/completion.bash
        COMP_LINE="$0 $1" COMP_POINT=1000; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _ktape "$0" "${COMP_WORDS[-1]##*:}"; echo "${COMPREPLY[@]}" """
    assert run("bash", "-c", script, KTAPE, typed, cwd=ROOT).stdout.strip().removeprefix("close,") == wanted


@pytest.mark.parametrize(("typed", "wanted"), CASES)
def test_zsh_completes(typed, wanted, tmp_path):
    (tmp_path / "_ktape").write_bytes((ROOT / "packaging/completion.zsh").read_bytes())
    (tmp_path / ".zshrc").write_text(
        f"fpath+={tmp_path} path+={KTAPE.parent}; autoload compinit; compinit -uD"
    )
    master, slave = pty.openpty()
    streams = {"stdin": slave, "stdout": slave, "stderr": subprocess.STDOUT}
    environment = os.environ | {"ZDOTDIR": str(tmp_path), "TERM": "dumb"}
    with started("zsh", "-i", **streams, env=environment, start_new_session=True):
        # Control-A goes to the start of the line, to print what it has become.
        os.write(master, f"bindkey -e\nktape {typed}\t\x01echo >{tmp_path}/line \n".encode())
        line = wait_until(lambda: (tmp_path / "line").exists() and (tmp_path / "line").read_text())
    os.close(master)
    os.close(slave)
    assert line.strip().endswith(wanted)
