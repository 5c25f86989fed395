"""A data-prep-kit pipeline, through its own client: URL NAMESPACE IMAGE WORKERS [NAME=VALUE]."""

import shlex
import sys

from runtime_utils import RayRemoteJobs

DRIVER = """
import ray, socket, sys
ray.init("ray://localhost:10001")
task = ray.remote(num_cpus=ray.cluster_resources().get("CPU", 0))(lambda: socket.gethostname())
print("task ran on", ray.get(task.remote()), sys.argv[1:])
"""

url, namespace, image, workers, *pairs = sys.argv[1:]
variables = {"S3_KEY": None, **dict(pair.split("=") for pair in pairs)}
jobs = RayRemoteJobs(server_url=url, default_image=image, wait_interval=1)
small = {"object-store-memory": "100000000"}
node = {"cpu": 1, "memory": 2, "environment": {"values": variables}}
head = {**node, "ray_start_params": {**small, "metrics-export-port": "8080", "num-cpus": "0"}}
worker = {**node, "ray_start_params": {**small, "node-ip-address": "$MY_POD_IP"}}

assert jobs.create_ray_cluster("prep", namespace, head, [worker] * int(workers), 200) == (200, None)
status, error, submission = jobs.submit_job(
    "prep", namespace, {"title": "two words"}, executor=f"-c {shlex.quote(DRIVER)}"
)
assert status == 200, error
jobs.follow_execution("prep", namespace, submission, print_timeout=2)
assert jobs.delete_ray_cluster("prep", namespace) == (200, None)
assert jobs.api_server_client.list_compute_templates_namespace(namespace) == (200, None, [])
