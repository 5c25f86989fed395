"""Many RayClusters through a real API server and etcd, with a stand-in for the kubelets."""

import argparse
import base64
import concurrent.futures
import http.client
import json
import os
import ssl
import subprocess
import tempfile
import threading
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import CHECKOUT, HELIOSTAT, peak_megabytes, run

CLUSTERS = "/apis/ray.io/v1/namespaces/default/rayclusters"
PODS = "/api/v1/namespaces/default/pods"
WORKERS = 3


class ApiServer:
    def __init__(self) -> None:
        config = json.loads(run(["kubectl", "config", "view", "--flatten", "-o", "json"]))
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        self.address = urllib.parse.urlsplit(cluster["server"]).netloc
        authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        self.tls = ssl.create_default_context(cadata=authority)
        with tempfile.NamedTemporaryFile() as identity:
            for part in ("client-certificate-data", "client-key-data"):
                identity.write(base64.b64decode(user[part]))
            identity.flush()
            self.tls.load_cert_chain(identity.name)
        self.own = threading.local()

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(self.address, context=self.tls)

    def send(self, method: str, path: str, body: object) -> None:
        if not hasattr(self.own, "connection"):
            self.own.connection = self.connect()
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Content-Type": f"application/{kind}"}
        self.own.connection.request(method, path, json.dumps(body), headers)
        response = self.own.connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise SystemExit(f"{method} {path}: {answer[:500]!r}")

    def watch(self, path: str) -> Iterator[Any]:
        """Every object, and each change to one. A watch that is dropped starts over."""
        while True:
            connection = self.connect()
            connection.request("GET", f"{path}?watch=true")
            for line in connection.getresponse():
                yield json.loads(line)["object"]


def ray_cluster(name: str) -> object:
    resources = {"limits": {"cpu": "1", "memory": "2Gi"}}
    container = {"name": "ray", "image": "rayproject/ray:2.54.0", "resources": resources}
    group = {"template": {"spec": {"containers": [container]}}}
    workers = [{"groupName": "workers", "replicas": WORKERS, **group}]
    spec = {"rayVersion": "2.54.0", "headGroupSpec": group, "workerGroupSpecs": workers}
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": {"name": name},
        "spec": spec,
    }


def play_kubelets(api: ApiServer) -> None:
    running = {"running": {"startedAt": "2026-01-01T00:00:00Z"}}
    container = {"name": "ray", "ready": True, "restartCount": 0, "state": running}
    status = {
        "phase": "Running",
        "podIP": "10.244.1.1",
        "conditions": [{"type": "Ready", "status": "True"}],
        "containerStatuses": [{**container, "image": "ray", "imageID": "ray"}],
    }
    started = set()
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for pod in api.watch(PODS):
            if (name := pod["metadata"]["name"]) not in started:
                started.add(name)
                pool.submit(api.send, "PATCH", f"{PODS}/{name}/status", {"status": status})


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clusters", type=int, default=1000)
    count = parser.parse_args().clusters
    if os.uname().nodename != "test-node":
        raise SystemExit("this fills a cluster with objects: run it with ./dev bench")

    run(["kubectl", "apply", "-f", str(CHECKOUT / "deploy/crds")])
    run(["kubectl", "wait", "--for=condition=Established", "crd", "--all"])
    api = ApiServer()
    threading.Thread(target=play_kubelets, args=(api,), daemon=True).start()
    with subprocess.Popen([HELIOSTAT, "operator"], stdout=subprocess.DEVNULL) as operator:
        try:
            began = time.monotonic()
            for number in range(count):
                api.send("POST", CLUSTERS, ray_cluster(f"cluster-{number}"))
            ready = set()
            for cluster in api.watch(CLUSTERS):
                if cluster.get("status", {}).get("state") == "ready":
                    ready.add(cluster["metadata"]["name"])
                if len(ready) == count:
                    break
            print(f"{count} RayClusters of {WORKERS + 1} pods:")
            print(f"  all ready after {time.monotonic() - began:.0f} s")
            print(f"  the operator's CPU time: {cpu_seconds(operator.pid):.1f} s")
            print(f"  the operator's peak memory: {peak_megabytes(operator.pid):.1f} MB")
        finally:
            operator.terminate()


if __name__ == "__main__":
    main()
