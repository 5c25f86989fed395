"""Fits a line by data-parallel gradient descent, and carries on from its last checkpoint."""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

import ray

STEPS, SHARDS, RATE = 100, 2, 0.5
CHECKPOINT = Path(sys.argv[1], "line.json")


@ray.remote
def gradient(slope, offset, seed):
    """Over one batch of points on y = 3x + 1."""
    time.sleep(0.05)  # As if the model were large.
    draw = random.Random(seed).uniform
    points = [draw(-1, 1) for _ in range(1000)]
    errors = [(slope * x + offset - (3 * x + 1), x) for x in points]
    return sum(e * x for e, x in errors) / len(errors), sum(e for e, _ in errors) / len(errors)


def save(state):
    """By a rename, so that a crash leaves the old checkpoint or the new one."""
    draft = CHECKPOINT.with_suffix(".draft")
    draft.write_text(json.dumps(state))
    draft.replace(CHECKPOINT)
    print(f"saved step {state['step']}")


ray.init()
# `heliostat suspend`, `stop` and a deadline send SIGTERM, and wait for heliostat/stop-grace.
stops = []
signal.signal(signal.SIGTERM, lambda *_: stops.append(True))

state = {"step": 0, "slope": 0.0, "offset": 0.0}
if CHECKPOINT.exists():
    state = json.loads(CHECKPOINT.read_text())
print(f"attempt {os.environ.get('HELIOSTAT_ATTEMPT', 1)} starts at step {state['step']}")

while state["step"] < STEPS:
    seeds = range(state["step"] * SHARDS, (state["step"] + 1) * SHARDS)
    for by_slope, by_offset in ray.get(
        [gradient.remote(state["slope"], state["offset"], seed) for seed in seeds]
    ):
        state["slope"] -= RATE * by_slope / SHARDS
        state["offset"] -= RATE * by_offset / SHARDS
    state["step"] += 1
    if stops or state["step"] % 10 == 0:
        save(state)
    if stops:
        sys.exit(1)
print(f"y = {state['slope']:.3f}x + {state['offset']:.3f}")
