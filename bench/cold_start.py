"""A head, two workers and a one-task driver: by hand, and with `heliostat run`."""

import json
import os
import tempfile
import time
from pathlib import Path

from measure import HELIOSTAT, begin_offline, compare, peak_megabytes, run, seconds

DRIVER = "import ray\nray.init()\nassert ray.get(ray.remote(lambda: 42).remote()) == 42\n"


def by_hand(driver: Path) -> float:
    """Until `ray job submit` returns. Taking the cluster down is not counted."""
    store = "--object-store-memory=200000000"

    def work() -> None:
        run(["ray", "start", "--head", "--num-cpus=0", store])
        for _ in range(2):
            flags = ["--num-cpus=1", "--dashboard-agent-listen-port=0", store]
            run(["ray", "start", "--address=10.77.0.1:6379", *flags])
        run(
            ["ray", "job", "submit", "--address=http://127.0.0.1:8265", "--", "python", str(driver)]
        )

    try:
        return seconds(work)
    finally:
        run(["ray", "stop", "--force"])


def main() -> None:
    flags = begin_offline(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        driver = Path(folder, "driver.py")
        driver.write_text(DRIVER)
        os.environ.update(HELIOSTAT_HOME=f"{folder}/home", RAY_TMPDIR=folder)
        memory = []

        def start(*options: str) -> None:
            run([HELIOSTAT, "run", "--workers=2", *options, "--", "python", str(driver)])

        def clean_up() -> None:
            run([HELIOSTAT, "delete", "jobs", "--all"])
            while json.loads(run([HELIOSTAT, "get", "pods", "-o", "json"]))["items"]:
                time.sleep(0.1)

        def warm() -> float:
            start("--keep")
            elapsed = seconds(lambda: start("--keep"))
            clean_up()
            return elapsed

        def cold() -> float:
            elapsed = seconds(start)
            memory.append(peak_megabytes(int(Path(folder, "home/service.pid").read_text())))
            clean_up()
            return elapsed

        contenders = {"by hand": lambda: by_hand(driver), "cold": cold, "after --keep": warm}
        compare(flags, "Local cold start", contenders)
        print(f"  the service's peak memory: {max(memory):.1f} MB")


if __name__ == "__main__":
    main()
