"""Ray tasks for Flyte's own back end."""

import urllib.request

import ray
import shapes
from flytekit import Resources, task
from flytekitplugins.ray import HeadNodeConfig, RayJobConfig, WorkerNodeConfig

PARAMS = {"object-store-memory": "100000000"}


def ray_task(workers=0, **options):
    config = RayJobConfig(
        head_node_config=HeadNodeConfig(ray_start_params={**PARAMS, "num-cpus": "0"}),
        worker_node_config=[WorkerNodeConfig("g", workers, ray_start_params=PARAMS)],
        shutdown_after_job_finishes=True,
    )
    amounts = {
        "requests": Resources(cpu="100m", mem="1Gi"),
        "limits": Resources(cpu="2", mem="4Gi"),
    }
    return task(task_config=config, **amounts, **options)


@ray.remote
def square_on_a_worker(number):
    return shapes.square(number)


@ray_task(workers=1)
def succeed(number: int) -> str:
    return ray.get(square_on_a_worker.remote(number))


@ray_task()
def fail() -> None:
    raise ValueError("the input has no rows")


@ray_task(cache=True, cache_version="1")
def wait_at(door: str) -> str:
    urllib.request.urlopen(door)
    return "passed"
