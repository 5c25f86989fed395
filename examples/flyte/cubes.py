"""A Ray task of Flyte 2, called by an ordinary one.

flyte run --local cubes.py main --n 10
"""

import asyncio

import flyte
import ray
import whereabouts
from flyteplugins.ray import HeadNodeConfig, RayJobConfig, WorkerNodeConfig

on_ray = flyte.TaskEnvironment(
    name="on-ray",
    plugin_config=RayJobConfig(
        head_node_config=HeadNodeConfig(ray_start_params={"num-cpus": "0"}),
        worker_node_config=[WorkerNodeConfig(group_name="cubers", replicas=1)],
    ),
    resources=flyte.Resources(cpu=1, memory="2Gi"),
)
plain = flyte.TaskEnvironment(name="plain", depends_on=[on_ray])


@ray.remote
def cube(number: int) -> int:
    whereabouts.report()
    return number**3


@on_ray.task
async def cubes(n: int) -> list[int]:
    return await asyncio.gather(*(cube.remote(number) for number in range(n)))


@plain.task
async def main(n: int) -> int:
    total = sum(await cubes(n))
    print(f"the cubes add up to {total}")
    return total


if __name__ == "__main__":
    flyte.init()
    flyte.run(main, n=10)
