"""One task on one worker: as a Flyte task, and as a plain job."""

import os
import tempfile
from pathlib import Path

from measure import HELIOSTAT, begin_offline, compare, run, seconds

WORK = "print('RESULT', ray.get(ray.remote(lambda: 6 * 7).remote()))"
WORKFLOW = f"""
import flytekit, ray
from flytekitplugins.ray import HeadNodeConfig, RayJobConfig, WorkerNodeConfig

workers = [WorkerNodeConfig("workers", 1, ray_start_params={{"num-cpus": "1"}})]

@flytekit.task(task_config=RayJobConfig(workers, HeadNodeConfig({{"num-cpus": "0"}})))
def task():
    {WORK}
"""


def time_job(*command: str) -> float:
    def work() -> None:
        if "RESULT 42" not in run(command):
            raise SystemExit(f"{command} gave no result")

    return seconds(work)


def main() -> None:
    flags = begin_offline(__doc__)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        os.environ.update(HELIOSTAT_HOME=home, HELIOSTAT_PROGRAM=HELIOSTAT)
        os.chdir(folder)
        Path("workflow.py").write_text(WORKFLOW)
        Path("job.py").write_text(f"import ray\n{WORK}\n")
        plain = [HELIOSTAT, "run", "--workers=1", "--working-dir=.", "--", "python job.py"]
        compare(
            flags,
            "A task on one worker",
            {
                "heliostat run": lambda: time_job(*plain),
                "pyflyte run": lambda: time_job("pyflyte", "run", "workflow.py", "task"),
            },
        )


if __name__ == "__main__":
    main()
