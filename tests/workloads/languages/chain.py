"""Spins, then sleeps, at the end of a known chain of calls. Each `at:` names the frame on its line."""

import sys
import time


def inner(item):
    if item == "sleep":
        time.sleep(float(sys.argv[2]))  # at: sleep
    until = time.process_time() + float(sys.argv[1])
    while item == "spin" and time.process_time() < until:  # at: clock
        for _ in range(20000): pass  # at: spin  # fmt: skip  # noqa: E701
    return 0


class Größe:
    def middle(self):
        return sorted(["spin", "sleep"], key=inner)  # at: middle


def outer():
    yield Größe().middle()  # at: outer


if __name__ == "__main__":
    for _ in outer():  # at: top
        pass
