"""The expressions of the manual and of the tests."""

import re

from harness import ROOT

RUNS = 2000
OPTIONS = ["-max_len=256"]


def seeds(directory):
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    yield from (text.encode() for text in re.findall(r"--where '(.+?)'", manual))
    tests = (ROOT / "tests/offline/test_where.py").read_text()
    yield from (text.encode() for text in re.findall(r'^ +\("(.+?)", "', tests, re.MULTILINE))
