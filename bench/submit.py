"""Jobs on a warm cluster: with `ray job submit`, and with `heliostat-submit`."""

import argparse
import os
import re
import shlex
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from measure import CHECKOUT, HELIOSTAT, begin_offline, compare, run, seconds

CLIENTS = {"ray job submit": ["ray", "job", "submit"], "heliostat-submit": [f"{HELIOSTAT}-submit"]}
IMAGE = CHECKOUT / "build/images/heliostat-submit.tar"
LINES = 2_000_000
LINE = "x" * 99


class Submitter:
    """One client, and the most memory that it has had resident."""

    def __init__(self, program: list[str], folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.peak_megabytes = 0.0

    def time(self, driver: list[str], lines: int) -> float:
        log, memory = self.folder / "log", self.folder / "memory"
        # A child of this process would count Python's memory as its own.
        measured = ["time", "--format=%M", f"--output={memory}", *self.program]
        command = [*measured, "--address=http://127.0.0.1:8265", "--", *driver]
        with log.open("wb") as out:
            elapsed = seconds(
                lambda: subprocess.run(command, stdout=out, stderr=subprocess.DEVNULL, check=True)
            )
        # Ray writes this line after it starts the driver, so it may land inside another.
        printed = re.sub("Running entrypoint for job .*\n", "", log.read_text())
        if (found := printed.count(f"{LINE}\n")) != lines:
            raise SystemExit(f"{shlex.join(self.program)} printed {found} of {lines} lines")
        self.peak_megabytes = max(self.peak_megabytes, int(memory.read_text()) * 1024 / 1e6)
        return elapsed


def measure(flags: argparse.Namespace, folder: Path) -> None:
    submitters = {name: Submitter(program, folder) for name, program in CLIENTS.items()}
    text = folder / "text"
    text.write_text(f"{LINE}\n" * LINES)
    # The first job of a cluster also pays for starting Ray's job agent.
    submitters["heliostat-submit"].time(["true"], 0)

    for title, driver, lines in (
        ("A trivial job", ["true"], 0),
        ("200 MB of log in 2 M lines", ["cat", str(text)], LINES),
    ):
        compare(
            flags,
            title,
            {name: partial(one.time, driver, lines) for name, one in submitters.items()},
        )
    print("Peak resident memory:")
    for name, submitter in submitters.items():
        print(f"  {name:<28}{submitter.peak_megabytes:7.1f} MB")


def main() -> None:
    flags = begin_offline(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RAY_TMPDIR=folder)
        try:
            run(["ray", "start", "--head", "--num-cpus=1", "--object-store-memory=200000000"])
            measure(flags, Path(folder))
        finally:
            run(["ray", "stop", "--force"])
    size = f"{IMAGE.stat().st_size / 1e6:.1f} MB" if IMAGE.exists() else "not built"
    print(f"The image, compressed: {size}")


if __name__ == "__main__":
    main()
