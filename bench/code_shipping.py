"""A working dir for a plain cluster: with `ray job submit`, and with `heliostat submit`."""

import argparse
import itertools
import json
import os
import random
import subprocess
import tempfile
import time
import urllib.request
from functools import partial
from pathlib import Path

from measure import HELIOSTAT, begin_offline, compare, run, seconds

CLIENTS = {"ray job submit": ["ray", "job", "submit"], "heliostat submit": [HELIOSTAT, "submit"]}
FLAGS = ["--address=http://127.0.0.1:8265", "--no-wait", "--working-dir"]
EDITS = itertools.count()


def write_tree(folder: Path, files: int) -> Path:
    """Text of about 4 KB a file, which compresses as source code does."""
    dice = random.Random(files)
    words = [f"name_{dice.getrandbits(20):x}" for _ in range(300)]
    for number in range(files):
        path = folder / f"package{number // 50}/module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "".join("{} = {}({})\n".format(*dice.choices(words, k=3)) for _ in range(115))
        )
    return folder


def edit(tree: Path) -> None:
    with (tree / "package7/module350.py").open("a") as file:
        file.write(f"edit = {next(EDITS)}\n")


def await_jobs() -> None:
    """So that no client is timed beside the last one's job."""
    while True:
        with urllib.request.urlopen("http://127.0.0.1:8265/api/jobs/") as reply:
            states = {job["status"] for job in json.load(reply)}
        if "FAILED" in states:
            raise SystemExit("a job failed")
        if states == {"SUCCEEDED"}:
            return
        time.sleep(0.2)


def submit(client: list[str], tree: Path, edits: bool) -> float:
    if edits:
        edit(tree)
    elapsed = seconds(lambda: run([*client, *FLAGS, str(tree), "--", "true"]))
    await_jobs()
    return elapsed


def ours(tree: Path) -> tuple[float, float, str]:
    """Our client's time, its peak memory in MB, and what it says that it sent."""
    command = ["time", "--format=%e %M", HELIOSTAT, "submit", *FLAGS, str(tree), "--", "true"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    await_jobs()
    elapsed, kilobytes = report.split()[-2:]
    return float(elapsed), int(kilobytes) * 1024 / 1e6, report.partition("; ")[2].splitlines()[0]


def measure(flags: argparse.Namespace, folder: Path) -> None:
    tree = write_tree(folder / "5000", 5000)
    run([HELIOSTAT, "submit", FLAGS[0], "--connect-timeout=2m", "--", "true"])
    for client in CLIENTS.values():
        submit(client, tree, edits=False)
    for title, edits in (
        ("Unchanged", False),
        ("One line edited", True),
    ):
        compare(
            flags,
            f"5,000 files. {title}",
            {name: partial(submit, one, tree, edits) for name, one in CLIENTS.items()},
        )
    edit(tree)
    print(f"  The edit {ours(tree)[2]} of packs")

    print("Our time by the number of files, first and then unchanged:")
    for files in (5_001, 20_000, 50_000):
        tree = write_tree(folder / str(files), files)
        print(f"  {files:>6,}  {ours(tree)[0]:.2f} s  {ours(tree)[0]:.2f} s", flush=True)

    (folder / "large").mkdir()
    for number in range(20):
        (folder / f"large/{number}").write_bytes(os.urandom(100_000_000))
    elapsed, megabytes, _ = ours(folder / "large")
    print(f"2 GB that does not compress: {elapsed:.1f} s, peak memory {megabytes:.0f} MB")


def main() -> None:
    flags = begin_offline(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RAY_TMPDIR=folder, HELIOSTAT_HOME=folder)
        try:
            run(["ray", "start", "--head", "--num-cpus=1", "--object-store-memory=200000000"])
            measure(flags, Path(folder))
        finally:
            run(["ray", "stop", "--force"])


if __name__ == "__main__":
    main()
