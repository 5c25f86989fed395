"""Whether a Ray task is ours to run, and what is said when it cannot be."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from importlib import metadata
from typing import Any

from heliostat.errors import HeliostatError

# For each Flyte whose plugin has been imported: nothing if it is hooked, or else why it is not.
hindrances: dict[str, str | None] = {}


def say(text: str) -> None:
    print(f"heliostat: {text}", file=sys.stderr, flush=True)


def in_task_pod() -> bool:
    """On a cluster already, be it Flyte's or ours."""
    return "FLYTE_INTERNAL_EXECUTION_PROJECT" in os.environ


def is_off() -> bool:
    choice = os.environ.get("HELIOSTAT_FLYTE") or "on"
    if choice not in ("on", "off"):
        raise HeliostatError(f"HELIOSTAT_FLYTE is {choice!r}; it takes on or off")
    return choice == "off"


def is_ours() -> bool:
    return not in_task_pod() and not is_off()


def allow_in_process(task: str, reason: str) -> None:
    """To be called wherever a Ray task is about to run in this process."""
    if is_ours():
        raise HeliostatError(
            f"task {task} would run in this process, and ignore its RayJobConfig: {reason}. "
            "HELIOSTAT_FLYTE=off allows that"
        )
    if not in_task_pod():
        say(f"HELIOSTAT_FLYTE is off, so task {task} runs in this process, with no workers")


def check_hook_points(
    package: str, tested: str, points: Callable[[], Mapping[Any, set[str]]]
) -> str | None:
    """What is wrong, unless each function that `points` gives has the parameters beside it."""
    try:
        moved = [
            function.__qualname__
            for function, parameters in points().items()
            if not parameters <= inspect.signature(function).parameters.keys()
        ]
    except (AttributeError, ImportError) as missing:
        moved = [str(missing)]
    hindrances[package] = None
    if moved:
        hindrances[package] = (
            f"{package} {metadata.version(package)} has changed where Heliostat hooks in "
            f"({', '.join(moved)}); install {package} {tested}"
        )
    return hindrances[package]
