"""The `ray` command, with a `start` that imports Ray once and forks the node's helper processes.

Drivers and workers are still new interpreters. Workers cannot be forked, because Ray's core reads
the ID of its job only once, as it is loaded.

Forking uses Ray's private interfaces, so anything unexpected leads to a plain `ray start`, with a
notice. This file and heliostat_fork.py also load on Python 3.8, which is too old for the others.
"""

from __future__ import annotations

import importlib
import os
import sys
import threading
from typing import Any

from heliostat_fork import THREAD_IS_RUNNING, no_collection, print_notice

TESTED_RAY = {(2, 9), (2, 24), (2, 44), (2, 54), (2, 61)}
# `ray start` needs none of these subcommands, and Ray goes without any that it cannot import.
OTHER_SUBCOMMANDS = (
    "ray.dashboard.modules.job.cli",
    "ray.serve.scripts",
    "ray.util.state.state_cli",
)


def avoid_exporter_race() -> None:
    """Before 2.55, Ray's OpenTelemetry exporter reads the environment on one thread while a new
    worker changes it on another, which now and then kills the worker. The older exporter does not.
    """
    if (switch := "RAY_enable_open_telemetry") not in os.environ:
        os.environ[switch] = "0"
        constants: Any = sys.modules.get("ray._private.ray_constants")
        if constants:
            constants.RAY_ENABLE_OPEN_TELEMETRY = False


def find_obstacle(version: tuple[int, ...]) -> str | None:
    if version not in TESTED_RAY:
        return "it is not tested with Ray {}.{}".format(*version)
    if sys.version_info < (3, 9):  # noqa: UP036
        return "it needs Python 3.9 or later"
    if "RAY_START_HOOK" in os.environ:
        return "RAY_START_HOOK is set"
    if threading.active_count() > 1:
        return THREAD_IS_RUNNING
    if not hasattr(sys.modules.get("ray._private.services"), "ConsolePopen"):
        return "this build of Ray starts its processes in another way"
    return None


def prepare() -> None:
    """Makes the `ray start` that this process runs next a fast one."""
    is_off = os.environ.pop("HELIOSTAT_FAST_START", "") == "false"
    with no_collection():
        ray = importlib.import_module("ray")
    version = tuple(int(part) for part in ray.__version__.split(".")[:2])
    if version < (2, 55):
        avoid_exporter_race()
    if is_off:
        return
    if obstacle := find_obstacle(version):
        print_notice("Ray", obstacle)
        return

    os.environ["RAY_START_HOOK"] = "heliostat_helpers.hook"
    modules: dict[str, Any] = sys.modules
    modules.update(dict.fromkeys(OTHER_SUBCOMMANDS))
    with no_collection():
        importlib.import_module("ray.scripts.scripts")
    for name in OTHER_SUBCOMMANDS:
        del modules[name]


if __name__ == "__main__":
    prepare()
    sys.argv[0] = "ray"
    sys.exit(importlib.import_module("ray.scripts.scripts").main())
