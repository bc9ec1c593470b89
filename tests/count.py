#!/usr/bin/python3
"""Adds up the results of scripts/test. A run that should have traced, but passed no live test, fails."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

OUTCOMES = {"failure": "failed", "error": "failed", "skipped": "skipped"}


def main():
    counts, live = Counter(), 0
    for path in Path(sys.argv[1]).rglob("*.xml"):
        for case in ElementTree.parse(path).iter("testcase"):
            outcome = next((OUTCOMES[child.tag] for child in case if child.tag in OUTCOMES), "passed")
            if any(child.get("type") == "pytest.xfail" for child in case):
                outcome = "expected"
            counts[outcome] += 1
            live += outcome == "passed" and path.stem in ("host", "scenes", "guest")
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped", end="")
    print(f", {counts['expected']} failed as expected")
    if not live and set(sys.argv[2:]) - {"unit", "offline", "replay", "fuzz", "package"}:
        sys.exit("no live test ran")
    sys.exit(counts["failed"] > 0)


main()
