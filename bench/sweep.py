"""20 trivial jobs, two at a time: with `ray job submit`, and as a sweep."""

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import HELIOSTAT, begin_offline, compare, run, seconds

JOBS = 20
PARALLELISM = 2
MATRIX = "--matrix=seed=" + ",".join(map(str, range(JOBS)))


def command_in(folder: str) -> str:
    return f'touch {folder}/"$seed"'


def check_all_ran(folder: str) -> None:
    if sorted(int(path.name) for path in Path(folder).iterdir()) != list(range(JOBS)):
        raise SystemExit("some of the jobs did not run")


def submit_each() -> float:
    """On a Ray that is up, and has run a job already."""

    def submit(command: str, seed: int) -> None:
        variables = f'--runtime-env-json={{"env_vars": {{"seed": "{seed}"}}}}'
        address = "--address=http://127.0.0.1:8265"
        run(["ray", "job", "submit", address, variables, "--", "sh", "-c", command])

    run(["ray", "start", "--head", "--object-store-memory=200000000"])
    try:
        submit("true", 0)
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(PARALLELISM) as pool:
            commands = [command_in(folder)] * JOBS
            elapsed = seconds(lambda: list(pool.map(submit, commands, range(JOBS))))
            check_all_ran(folder)
        return elapsed
    finally:
        run(["ray", "stop", "--force"])


def sweep(*flags: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        words = ["run", *flags, MATRIX, f"--max-parallel={PARALLELISM}", "--", command_in(folder)]
        elapsed = seconds(lambda: run([HELIOSTAT, *words]))
        check_all_ran(folder)
    for kind in ("jobs", "clusters"):
        run([HELIOSTAT, "delete", kind, "--all"])
    return elapsed


def sweep_on_warm_cluster() -> float:
    """On a cluster that is up, and has run a job already."""
    run([HELIOSTAT, "up", "warm"])
    run([HELIOSTAT, "run", "--cluster=warm", "--", "true"])
    return sweep("--cluster=warm")


def main() -> None:
    flags = begin_offline(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HELIOSTAT_HOME=f"{folder}/home", RAY_TMPDIR=folder)
        contenders: dict[str, Callable[[], float]] = {
            "ray job submit": submit_each,
            "sweep, warm cluster": sweep_on_warm_cluster,
            "sweep, with its start": sweep,
        }
        compare(flags, f"{JOBS} trivial jobs, {PARALLELISM} at a time", contenders)


if __name__ == "__main__":
    main()
