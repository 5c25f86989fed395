"""Flyte's single binary on the node of the test cluster, with PostgreSQL, and moto as its S3.

The Ray image has no flytekit, so a default PodTemplate mounts the packages of this Python.
"""

import contextlib
import json
import os
import subprocess
import sysconfig
import tempfile

import requests

from support.cli import CHECKOUT, eventually
from support.control_plane import daemon, free_port
from support.kube import NODE_ADDRESS
from support.manifests import IMAGE, data_object

BUCKET, KEY = "flyte", "not-a-secret"
NOBODY = 65534
ENTRY_POINTS = {
    "pyflyte-execute": "execute_task_cmd",
    "pyflyte-fast-execute": "fast_execute_task_cmd",
}


def answers(url):
    with contextlib.suppress(requests.ConnectionError):
        return requests.get(url, timeout=60).ok
    return False


@contextlib.contextmanager
def postgres(port, folder):
    """It refuses to run as root, and no other user may enter pytest's folders."""
    programs = CHECKOUT / "build/postgres/bin"
    as_nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        os.chown(data, NOBODY, NOBODY)
        initialize = [*as_nobody, programs / "initdb", "-D", data, "-U", "flyte", "--no-sync"]
        subprocess.run(initialize, check=True, capture_output=True)
        server = [*as_nobody, programs / "postgres", "-D", data, "-k", data, "-p", str(port), "-F"]
        with daemon(server, folder / "postgres.log"):
            probe = [programs / "pg_isready", "-q", "-h", data, "-p", str(port)]
            eventually(lambda: subprocess.run(probe).returncode == 0)
            yield


def pod_template(folder):
    mounts = {"/packages": sysconfig.get_path("purelib")}
    for name, function in ENTRY_POINTS.items():
        script = f"from flytekit.bin.entrypoint import {function}\n{function}()\n"
        (folder / name).write_text(f"#!/usr/bin/env python\n{script}")
        (folder / name).chmod(0o755)
        mounts[f"/usr/bin/{name}"] = str(folder / name)
    volumes = [
        {"name": f"v{i}", "hostPath": {"path": path}} for i, path in enumerate(mounts.values())
    ]
    container = {
        "name": "default",
        "image": IMAGE,
        "env": [{"name": "PYTHONPATH", "value": "/packages"}],
        "volumeMounts": [{"name": f"v{i}", "mountPath": path} for i, path in enumerate(mounts)],
    }
    # Flyte's plugin uploads the whole working directory, and the image's own holds all of Python.
    container["workingDir"] = "/task"
    container["volumeMounts"].append({"name": "task", "mountPath": "/task"})
    volumes.append({"name": "task", "emptyDir": {}})
    spec = {"containers": [container], "volumes": volumes}
    return data_object("PodTemplate", "flyte", template={"spec": spec})


def configuration(folder, namespace, store, ports):
    kubeconfig = os.environ["KUBECONFIG"]
    keys = {"access_key_id": KEY, "secret_key": KEY}
    s3 = {"region": "us-east-1", "endpoint": store, "disable_ssl": True, "auth_type": "accesskey"}
    database = {"host": "127.0.0.1", "username": "flyte", "dbname": "postgres"}
    variables = {"ENDPOINT": store, "ACCESS_KEY_ID": KEY, "SECRET_ACCESS_KEY": KEY}
    return {
        "flyte": {
            "propeller": {"disableWebhook": True},
            "admin": {"disableScheduler": True, "disableClusterResourceManager": True},
        },
        "logger": {"level": 3},
        "admin": {"endpoint": f"localhost:{ports['grpc']}", "insecure": True},
        "server": {
            "httpPort": ports["http"],
            "grpc": {"port": ports["grpc"]},
            "kube-config": kubeconfig,
        },
        "catalog-cache": {"type": "datacatalog", "endpoint": "localhost:8081", "insecure": True},
        "database": {
            "postgres": {**database, "port": ports["database"], "options": "sslmode=disable"}
        },
        "namespace_mapping": {"template": namespace},
        "propeller": {
            "create-flyteworkflow-crd": True,
            "kube-config": kubeconfig,
            "limit-namespace": namespace,
            "rawoutput-prefix": f"s3://{BUCKET}/data",
            "workflow-reeval-duration": "2s",
        },
        "tasks": {"task-plugins": {"enabled-plugins": ["container", "ray"]}},
        "task_resources": {"limits": {"cpu": 2, "memory": "8Gi"}},
        "plugins": {
            "k8s": {
                "default-pod-template-name": "flyte",
                "default-env-vars": [
                    {f"FLYTE_AWS_{name}": value} for name, value in variables.items()
                ],
            }
        },
        "storage": {
            "type": "stow",
            "container": BUCKET,
            "stow": {"kind": "s3", "config": s3 | keys},
        },
    }


@contextlib.contextmanager
def flyte_backend(program, kubectl, folder):
    """Gives the path of a client's config file. Tasks run in kubectl's namespace."""
    ports = {name: free_port() for name in ("store", "database", "http", "grpc")}
    store = f"http://{NODE_ADDRESS}:{ports['store']}"
    moto = [CHECKOUT / "build/moto/bin/moto_server", "-H", NODE_ADDRESS, "-p", str(ports["store"])]
    config = folder / "flyte.yaml"
    config.write_text(json.dumps(configuration(folder, kubectl.namespace, store, ports)))
    kubectl.apply(pod_template(folder))
    with postgres(ports["database"], folder), daemon(moto, folder / "moto.log"):
        eventually(lambda: answers(store))
        requests.put(f"{store}/{BUCKET}", timeout=60).raise_for_status()
        with daemon([program, "start", "--config", config], folder / "flyte.log"):
            eventually(lambda: answers(f"http://localhost:{ports['http']}/api/v1/projects"))
            client = {"admin": {"endpoint": f"dns:///localhost:{ports['grpc']}", "insecure": True}}
            (folder / "client.yaml").write_text(json.dumps(client))
            yield folder / "client.yaml"
