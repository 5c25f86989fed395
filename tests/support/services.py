"""RayServices that run the application of bench/serve_load.py, and ways to follow them."""

import json

import yaml

from serve_load import APPLICATION, answer
from support.cli import eventually
from support.manifests import cluster_spec, data_object, head, ray_object, workers

NAME = "echo"
CODE = data_object("ConfigMap", "echo", data={"echo.py": APPLICATION})


def serve_config(word="", deployment=None, options=None, **application):
    echo = {"name": "Echo", "user_config": {"word": word}, **(deployment or {})}
    applications = [
        {"name": "echo", "import_path": "echo:app", "deployments": [echo], **application}
    ]
    return yaml.safe_dump({"applications": applications, **(options or {})})


def service(version="1", config=None, worker_count=0, annotations=None, ray=None, **fields):
    """A new `version` takes a new cluster. With workers, no replica runs on the head."""
    variables = {"PYTHONPATH": "/home/ray/echo", "VERSION": version}
    container = {
        "env": [{"name": name, "value": value} for name, value in variables.items()],
        "volumeMounts": [{"name": "echo", "mountPath": "/home/ray/echo"}],
    }
    pod = {"volumes": [{"name": "echo", "configMap": {"name": "echo"}}]}
    top = head(container, pod, resources={"CPU": "0" if worker_count else "2"})
    groups = [workers(worker_count, container, pod, resources={"CPU": "1"})] * bool(worker_count)
    spec = {
        "serveConfigV2": config or serve_config(),
        "rayClusterConfig": cluster_spec(*groups, head_group=top, **(ray or {})),
        "rayClusterDeletionDelaySeconds": 0,
    }
    made = ray_object("RayService", NAME, spec | fields)
    made["metadata"]["annotations"] = annotations or {}
    return made


def why(cli):
    return json.loads(cli("why", f"service/{NAME}", "-o", "json").stdout)


def await_cause(cli, cause):
    """The diagnosis, once it has this cause."""

    def probe():
        diagnosis = why(cli)["diagnosis"] or {}
        return diagnosis.get("cause") == cause and diagnosis

    return eventually(probe, pause=0.5)


def cluster_names(cli):
    return {cluster["metadata"]["name"] for cluster in cli.get("clusters")}


def await_only_cluster(cli):
    """The name of the active cluster, once it serves the latest spec and the others have gone."""
    cli("wait", f"service/{NAME}")
    active = why(cli)["active"]["rayClusterName"]
    eventually(lambda: cluster_names(cli) == {active}, pause=0.5)
    eventually(
        lambda: {pod["metadata"]["labels"]["ray.io/cluster"] for pod in cli.get("pods")} == {active}
    )
    return active


def start_on_kubernetes(cli, kubectl, manifest):
    """The address of the serve Service, once kube-proxy leads it to a pod."""
    kubectl.apply(CODE, manifest)
    cli("wait", NAME)
    return await_serve_service(kubectl)


def await_serve_service(kubectl):
    eventually(lambda: f"{NAME}-serve-svc" in kubectl.names("services"))
    url = f"http://{kubectl.get('service', f'{NAME}-serve-svc')['spec']['clusterIP']}:8000"
    eventually(lambda: answer(url, timeout=2))
    return url
