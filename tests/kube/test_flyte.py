"""RayJobs in the shapes that Flyte's two back ends give them."""

import json
import subprocess

import pytest

from support.cli import eventually
from support.manifests import IMAGE, ray_object

KNOWN_TO_FLYTE = {"", "Initializing", "Running", "Suspending", "Suspended", "Complete", "Failed"}
SMALL = {"requests": {"cpu": "50m"}}
# The image has no Flyte, so this stands in for its entrypoint.
SHOW = (
    "python -c 'import ray, socket, sys; "
    "print(sys.argv[1:], ray.get(ray.remote(lambda: socket.gethostname()).remote()))'"
)


def from_field(name, path):
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def group(name, params, **container):
    ports = {"redis": 6379, "head": 10001, "dashboard": 8265}
    limit = {"resourceFieldRef": {"containerName": name, "resource": "limits.cpu"}}
    container |= {
        "name": name,
        "image": IMAGE,
        "resources": SMALL,
        "ports": [{"name": port, "containerPort": number} for port, number in ports.items()],
        "env": [
            from_field("MY_POD_IP", "status.podIP"),
            {"name": "CPU_LIMITS", "valueFrom": limit},
        ],
    }
    params |= {"node-ip-address": "$MY_POD_IP", "disable-usage-stats": "true", "log-color": "True"}
    return {
        "rayStartParams": {**params, "object-store-memory": "100000000"},
        "template": {
            "metadata": {"labels": {"flyte.org/managed": "true"}},
            "spec": {"restartPolicy": "Never", "containers": [container]},
        },
    }


def flyte_job(version):
    head = group(
        "ray-head", {"include-dashboard": "true", "dashboard-host": "0.0.0.0", "num-cpus": "0"}
    )
    hook = {"preStop": {"exec": {"command": ["/bin/sh", "-c", "ray stop"]}}}
    worker = group("ray-worker", {"num-cpus": "1"}, lifecycle=hook)
    submitter = {"name": "ray-job-submitter", "image": IMAGE, "resources": SMALL}
    if version == 1:
        submitter |= {"name": "task", "args": ["pyflyte-fast-execute", "--", "stale"]}
    spec = {
        "entrypoint": f"""{SHOW} --dest-dir . -- run --prev-checkpoint "" -- task-name t""",
        "shutdownAfterJobFinishes": True,
        "ttlSecondsAfterFinished": 3600,
        "submitterPodTemplate": {"spec": {"restartPolicy": "Never", "containers": [submitter]}},
        "rayClusterSpec": {
            "enableInTreeAutoscaling": False,
            "headGroupSpec": {**head, "serviceType": "NodePort", "enableIngress": version == 2},
            "workerGroupSpecs": [
                {**worker, "groupName": "g", "replicas": 1, "minReplicas": 0, "maxReplicas": 1}
            ],
        },
    }
    if version == 2:
        spec["submissionMode"] = "K8sJobMode"
    return ray_object("RayJob", "a4kq7vx9mzt2bl5hdc8w-n0-0", spec)


@pytest.mark.parametrize("version", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_it_succeeds_through_words_that_flyte_knows(cli, kubectl, version):
    manifest = flyte_job(version)
    name = manifest["metadata"]["name"]
    jobs = f"/apis/ray.io/v1/namespaces/{kubectl.namespace}/rayjobs"
    before = json.loads(kubectl("get", "--raw", jobs))["metadata"]["resourceVersion"]
    route = f"{jobs}?watch=1&resourceVersion={before}"
    with subprocess.Popen(["kubectl", "get", "--raw", route], stdout=subprocess.PIPE) as watch:
        try:
            kubectl.apply(manifest)
            status = kubectl.await_job(name)
            words = set()
            while "Complete" not in words:
                seen = json.loads(watch.stdout.readline())["object"].get("status", {})
                words.add(seen.get("jobDeploymentStatus", ""))
        finally:
            watch.terminate()

    assert {"Initializing", "Running"} <= words <= KNOWN_TO_FLYTE
    assert status["jobStatus"] == "SUCCEEDED"
    assert all(status[field] for field in ("jobId", "dashboardURL", "startTime", "endTime"))
    arguments = ["--dest-dir", ".", "--", "run", "--prev-checkpoint", "", "--", "task-name", "t"]
    assert f"{arguments} {status['rayClusterName']}-g-worker-" in cli("logs", name).stdout
    assert len(kubectl.names("pods", "-l", "flyte.org/managed=true")) == 2
    assert len(kubectl.names("ingresses")) == version - 1
    eventually(lambda: kubectl.status("job", name).get("succeeded"))
