"""Estimates pi with a multiprocessing pool on three workers.

pyflyte run pool.py estimate_pi
"""

import random

import flytekit
import whereabouts
from flytekitplugins.ray import HeadNodeConfig, RayJobConfig, WorkerNodeConfig
from ray.util.multiprocessing import Pool

DARTS = 200_000


def hits(seed: int) -> int:
    whereabouts.report()
    dart = random.Random(seed).random
    return sum(dart() ** 2 + dart() ** 2 <= 1 for _ in range(DARTS))


@flytekit.task(
    task_config=RayJobConfig(
        head_node_config=HeadNodeConfig(ray_start_params={"num-cpus": "0"}),
        worker_node_config=[WorkerNodeConfig(group_name="throwers", replicas=3)],
        excludes_working_dir=["squares.py"],
    ),
    requests=flytekit.Resources(cpu="1", mem="2Gi"),
)
def throw_darts(batches: int) -> float:
    # A pool's actors ask for no CPU unless told to, and might all land on the head.
    with Pool(3, ray_remote_args={"num_cpus": 1}) as pool:
        return 4 * sum(pool.map(hits, range(batches))) / (batches * DARTS)


@flytekit.workflow
def estimate_pi(batches: int = 6) -> float:
    return throw_darts(batches=batches)


if __name__ == "__main__":
    print(estimate_pi())
