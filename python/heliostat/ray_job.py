"""The RayJob that Flyte's back end makes of a task."""

import copy
import re
import secrets
import shlex
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

PORTS = {"redis": 6379, "head": 10001, "dashboard": 8265}
NODE_PARAMS = {"node-ip-address": "$MY_POD_IP", "disable-usage-stats": "true"}
HEAD_PARAMS = {**NODE_PARAMS, "include-dashboard": "true", "dashboard-host": "0.0.0.0"}


@dataclass
class TaskPod:
    """What the head and the workers are copies of."""

    image: str
    requests: Json
    limits: Json
    env: dict[str, str]
    # From the task's pod template, as {"metadata": ..., "podSpec": ...}.
    template: Json = field(default_factory=dict)
    primary_container: str = "primary"


def variables(values: dict[str, str]) -> list[Json]:
    """Kubernetes would expand `$(NAME)` in them."""
    return [{"name": name, "value": value.replace("$", "$$")} for name, value in values.items()]


def from_field(name: str, path: str) -> Json:
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def overlay(base: Json, top: Json) -> Json:
    """As Kubernetes merges pod specs: mappings by key, and lists of named things by name."""
    merged = copy.deepcopy(base)
    for key, value in top.items():
        old = merged.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            value = overlay(old, value)
        elif isinstance(old, list) and key in ("containers", "env", "volumes", "initContainers"):
            by_name = {item["name"]: item for item in old}
            for item in value:
                earlier = by_name.get(item["name"], {}) if key == "containers" else {}
                by_name[item["name"]] = overlay(earlier, item)
            value = list(by_name.values())
        elif isinstance(old, list) and key in ("volumeMounts", "tolerations"):
            value = old + value
        merged[key] = copy.deepcopy(value)
    return merged


def as_template(k8s_pod: Json, primary: str, name: str) -> Json:
    """A pod template in which the container `primary`, or else the only one, is called `name`."""
    spec = copy.deepcopy(k8s_pod.get("podSpec") or {})
    containers = spec.get("containers", [])
    for container in containers:
        if container["name"] == primary or len(containers) == 1:
            container.update(name=name)
            container.pop("args", None)
    return {"metadata": k8s_pod.get("metadata") or {}, "spec": spec}


def build_group(pod: TaskPod, group: Json, name: str, params: Json, own_env: list[Json]) -> Json:
    ports = [{"name": port, "containerPort": number} for port, number in PORTS.items()]
    env = [*variables(pod.env), from_field("MY_POD_IP", "status.podIP"), *own_env]
    ray = {"name": name, "image": pod.image, "env": env, "ports": ports}
    template = overlay(
        {"spec": {"restartPolicy": "Never", "containers": [ray]}},
        as_template(pod.template, pod.primary_container, name),
    )
    own = as_template(group.get("k8sPod", {}), name, name)
    has_resources = any(
        c["name"] == name and c.get("resources") for c in own["spec"].get("containers", [])
    )
    container = template["spec"]["containers"][0]
    if has_resources:
        container.pop("resources", None)
    elif pod.requests or pod.limits:
        container["resources"] = {"requests": pod.requests, "limits": pod.requests | pod.limits}
    return {
        "rayStartParams": params | group.get("rayStartParams", {}),
        "template": overlay(template, own),
    }


def build_workers(pod: TaskPod, group: Json) -> Json:
    """Without Flyte's `ray stop` hook, which would only add five seconds to each task."""
    replicas = int(group.get("replicas", 0))
    own = {"TYPE": "worker", "RAY_DISABLE_DOCKER_CPU_WARNING": "1"}
    env = [*variables(own), from_field("MY_POD_NAME", "metadata.name")]
    return {
        "groupName": group["groupName"],
        "replicas": replicas,
        "minReplicas": min(int(group.get("minReplicas", 0)), replicas),
        "maxReplicas": max(int(group.get("maxReplicas", 0)), replicas),
        **build_group(pod, group, "ray-worker", NODE_PARAMS, env),
    }


def build_autoscaler(options: Json) -> Json:
    built = {key: options[key] for key in ("idleTimeoutSeconds", "image") if key in options}
    mode = options.get("upscalingMode", "").rpartition("_")[2].capitalize()
    if mode in ("Default", "Aggressive", "Conservative"):
        built["upscalingMode"] = mode
    env = {pair["key"]: pair.get("value", "") for pair in options.get("env", [])}
    return built | {"env": variables(env)}


def name_for(task: str) -> str:
    stem = re.sub("[^a-z0-9]+", "-", task.rpartition(".")[2].lower()).lstrip("-0123456789")
    return f"{stem[:32].rstrip('-') or 'task'}-{secrets.token_hex(3)}"


def build_ray_job(name: str, custom: Json, pod: TaskPod, command: list[str]) -> Json:
    """`custom` is the plugin's own description of the cluster. Clean-up is left to the caller."""
    cluster = custom.get("rayCluster", {})
    head = build_group(pod, cluster.get("headGroupSpec", {}), "ray-head", HEAD_PARAMS, [])
    spec = {
        "headGroupSpec": {**head, "serviceType": "NodePort"},
        "workerGroupSpecs": [build_workers(pod, one) for one in cluster.get("workerGroupSpec", [])],
        "enableInTreeAutoscaling": cluster.get("enableAutoscaling", False),
    }
    if "autoscalerOptions" in cluster:
        spec["autoscalerOptions"] = build_autoscaler(cluster["autoscalerOptions"])
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayJob",
        "metadata": {"name": name},
        "spec": {"entrypoint": shlex.join(command), "rayClusterSpec": spec},
    }
