"""Runs ktape with little memory and time, for input that is meant to exhaust them."""

import resource

from harness import ktape


def capped(*words, megabytes=256, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    return ktape(*words, preexec_fn=cap, **options)
