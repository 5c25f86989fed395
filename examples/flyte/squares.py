"""A cached task with one worker and a pip runtime env.

pyflyte run squares.py sum_of_squares --n 1000
"""

import flytekit
from flytekitplugins.ray import HeadNodeConfig, RayJobConfig, WorkerNodeConfig

image = flytekit.ImageSpec(packages=["flytekitplugins-ray"])

if image.is_container():
    import ray
    import whereabouts


def add_up(n: int) -> str:
    import humanize

    whereabouts.report()
    return humanize.intcomma(sum(number**2 for number in range(n)))


@flytekit.task(
    container_image=image,
    cache=True,
    cache_version="1",
    task_config=RayJobConfig(
        head_node_config=HeadNodeConfig(ray_start_params={"num-cpus": "0", "log-color": "True"}),
        worker_node_config=[WorkerNodeConfig(group_name="adders", replicas=1)],
        runtime_env={"pip": ["humanize"]},
    ),
    requests=flytekit.Resources(cpu="1", mem="2Gi"),
)
def add_on_worker(n: int) -> str:
    return ray.get(ray.remote(add_up).remote(n))


@flytekit.workflow
def sum_of_squares(n: int) -> str:
    return add_on_worker(n=n)
