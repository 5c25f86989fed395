"""Shared by the examples, which show with it that a sibling module reaches the workers."""

import os


def report() -> None:
    group = os.environ["RAY_NODE_TYPE_NAME"]
    print(f"running in group {group}, from {__file__}", flush=True)
