"""Blocks in a function of its own in each of two threads, a forked child and a deep recursion."""

import os
import sys
import threading
import time


def in_first_thread():
    time.sleep(0.1)


def in_second_thread():
    time.sleep(0.1)


def in_child():
    time.sleep(0.1)


def descend(depth):
    return descend(depth - 1) if depth else time.sleep(0.1)


if not os.fork():
    in_child()
    os._exit(0)
threads = [threading.Thread(target=target) for target in (in_first_thread, in_second_thread)]
for thread in threads:
    thread.start()
sys.setrecursionlimit(5000)
descend(500)
descend(2000)
os.wait()
