"""The names that ktape lists, and the selectors of its help and manual."""

import re

from harness import ROOT, ktape

RUNS = 30_000
OPTIONS = ["-max_len=512"]


def seeds(directory):
    names = re.findall(r"^\S+", ktape("list").stdout, re.MULTILINE)
    yield from (",!".join(names[at : at + 3]).encode() for at in range(0, len(names), 30))
    text = ktape("trace", "--help").stdout + "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    for quoted, bare, probe in re.findall(r"-e '(.+?)'|-e (\S+)|`((?:usdt|uprobe|kprobe):.+?)`", text):
        yield (quoted or bare or probe).encode()
