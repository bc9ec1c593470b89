"""Sleeps in an interpreter that another one runs."""

import importlib
import sys

interpreters = importlib.import_module(
    "_interpreters" if sys.version_info >= (3, 13) else "_xxsubinterpreters"
)


def launch():
    other = interpreters.create()
    interpreters.run_string(other, "import time\ndef nap(): time.sleep(0.1)\nnap()")
    interpreters.destroy(other)


launch()
