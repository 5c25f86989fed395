"""Reports numbers from inside a job."""

import re
import sys
from collections.abc import Mapping
from numbers import Integral
from typing import SupportsFloat

METRIC_NAME = re.compile(r"[\w./@-]{1,63}", re.ASCII)


def report(values: Mapping[str, SupportsFloat] | None = None, /, **more: SupportsFloat) -> None:
    """Reports metrics of this job, as in `report(loss=0.25)`. The last value of each counts."""
    words = []
    for name, value in {**(values or {}), **more}.items():
        if not METRIC_NAME.fullmatch(name):
            raise ValueError(f"the metric name {name!r} must be 1 to 63 letters, digits or _./@-")
        words.append(f"{name}={int(value) if isinstance(value, Integral) else float(value)}")
    # A single write keeps the line whole beside the output of other threads.
    sys.stdout.write(f"heliostat-metrics: {' '.join(words)}\n")
    sys.stdout.flush()
