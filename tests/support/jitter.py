"""Pauses processes at random, as a busy machine does, so that races show in minutes.

It touches only its own process namespace, which must be that of `offline` or the test cluster.
"""

import contextlib
import os
import random
import select
import signal
import socket
import sys
import time
from pathlib import Path

TICK = 0.02
PAUSES = [0.02, 0.05, 0.1, 0.2, 0.4, 1]
# For each tick, by state. A process that something else has stopped must stay so.
CHANCES = {"R": 0.03, "S": 0.012}


def candidates():
    """The newest processes, since most races are at a start, and a few others."""
    pids = sorted({int(name) for name in os.listdir("/proc") if name.isdigit()} - {1, os.getpid()})
    return {*pids[-6:], *random.choices(pids, k=3)}


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def jitter():
    """Until its input is closed."""
    paused = {}  # When each process goes on.
    while not select.select([sys.stdin], [], [], TICK)[0]:
        now = time.monotonic()
        resume(paused, now)
        for pid in candidates() - paused.keys():
            with contextlib.suppress(OSError):
                if random.random() < CHANCES.get(state_of(pid), 0):
                    paused[pid] = now + random.choice(PAUSES)
                    os.kill(pid, signal.SIGSTOP)
    resume(paused, float("inf"))


def resume(paused, now):
    for pid in [pid for pid, until in paused.items() if until <= now]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)
        del paused[pid]


if __name__ == "__main__":
    if socket.gethostname() not in ("offline", "test-node"):
        sys.exit("jitter runs only inside tools/offline or tools/test-cluster")
    jitter()
