"""Small manifests, to be bent by each test."""

import os
import shlex
import textwrap

IMAGE = "rayproject/ray:2.54.0"
# The version of the second image, which `./dev test --full` loads.
NEWEST = os.environ.get("HELIOSTAT_TEST_NEWEST_RAY")
# Starts an entrypoint whose output Ray's banner must not interrupt. Its standard output is the log.
AFTER_BANNER = "until grep -q 'Running entry[p]oint' /dev/stdout; do sleep 0.05; done; "


def python(source):
    """On one line, which is as much of an entrypoint as `without_banner` removes."""
    return shlex.join(["python", "-c", f"exec({textwrap.dedent(source)!r})"])


def group(name, container=None, pod=None, **fields):
    ray = {"name": name, "image": IMAGE, "resources": {"requests": {"cpu": "50m"}}}
    template = {"spec": {"containers": [{**ray, **(container or {})}], **(pod or {})}}
    return {"rayStartParams": {"object-store-memory": "100000000"}, "template": template, **fields}


def head(container=None, pod=None, **fields):
    return group("ray-head", container, pod, **fields)


def workers(replicas, container=None, pod=None, name="workers", **fields):
    return group("ray-worker", container, pod, groupName=name, replicas=replicas, **fields)


def cluster_spec(*worker_groups, head_group=None, **fields):
    return {
        "rayVersion": "2.54.0",
        "headGroupSpec": head_group or head(),
        "workerGroupSpecs": list(worker_groups),
        **fields,
    }


def ray_object(kind, name, spec):
    return {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def cluster(name, *worker_groups, **fields):
    return ray_object("RayCluster", name, cluster_spec(*worker_groups, **fields))


def job(name, entrypoint, spec=None, **fields):
    own = {"shutdownAfterJobFinishes": True, "rayClusterSpec": spec or cluster_spec()}
    return ray_object("RayJob", name, {"entrypoint": entrypoint, **own, **fields})


def cron_job(name, schedule, template, **annotations):
    """`template` is a RayJob. Each keyword is one of our annotations, with "_" for "-"."""
    made = ray_object("RayCronJob", name, {"schedule": schedule, "jobTemplate": template["spec"]})
    ours = {f"heliostat/{key.replace('_', '-')}": value for key, value in annotations.items()}
    made["metadata"]["annotations"] = ours
    return made


def annotated(manifest, name, value):
    """Returns a copy of the manifest with one more of our annotations."""
    metadata = manifest["metadata"]
    annotations = {**metadata.get("annotations", {}), f"heliostat/{name}": value}
    return {**manifest, "metadata": {**metadata, "annotations": annotations}}


def job_on(cluster_name, name, entrypoint, **fields):
    selector = {"clusterSelector": {"ray.io/cluster": cluster_name}}
    return ray_object("RayJob", name, {"entrypoint": entrypoint, **selector, **fields})


def data_object(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def is_ready(pod):
    if "deletionTimestamp" in pod["metadata"]:
        return False
    conditions = pod.get("status", {}).get("conditions", [])
    return any((each["type"], each["status"]) == ("Ready", "True") for each in conditions)
