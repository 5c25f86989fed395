"""What the benchmarks share."""

import argparse
import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from turns import Turns, add_flags

CHECKOUT = Path(__file__).resolve().parents[1]
HELIOSTAT = str(CHECKOUT / "build/bin/heliostat")


def begin_offline(description: str | None) -> argparse.Namespace:
    """The flags of `turns.add_flags`. Refuses to go on outside tools/offline."""
    parser = argparse.ArgumentParser(description=description)
    add_flags(parser)
    flags = parser.parse_args()
    if os.uname().nodename != "offline":
        raise SystemExit("this starts and stops Ray: run it with ./dev bench")
    return flags


def run(command: Sequence[str], env: Mapping[str, str] | None = None, given: str = "") -> str:
    """The output of a command that must succeed."""
    result = subprocess.run(command, env=env, input=given, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stdout[-2000:]}\n{result.stderr[-2000:]}")
    return result.stdout


def seconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def peak_megabytes(pid: int) -> float:
    """The most that a process has had resident, or 0 if it is gone."""
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024 / 1e6
    return 0


def compare(
    flags: argparse.Namespace, title: str, contenders: Mapping[str, Callable[[], float]]
) -> None:
    """Times them in turn, and prints each median and its ratio to the first."""
    turns = Turns(title, flags.record)
    for _ in range(flags.runs):
        turns.add({name: {"Seconds": contender()} for name, contender in contenders.items()})
    turns.report(baselines=[next(iter(contenders))])
