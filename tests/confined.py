"""Runs ktape with little memory and time, for input that is meant to exhaust them."""

import resource

from harness import ktape


def capped(*words, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    return ktape(*words, preexec_fn=cap, **options)
