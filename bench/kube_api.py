"""A Kubernetes client that is light enough to share two cores with what it measures."""

import base64
import concurrent.futures
import http.client
import json
import re
import ssl
import tempfile
import threading
import time
import urllib.parse
from collections.abc import Iterable, Iterator
from typing import Any

from measure import run

JOBS = "/apis/ray.io/v1/namespaces/default/rayjobs"
CLUSTERS = "/apis/ray.io/v1/namespaces/default/rayclusters"
PODS = "/api/v1/namespaces/default/pods"
NODE_ADDRESS = "10.244.0.1"
METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"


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

    def connect(self, patience: float | None = None) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(self.address, context=self.tls, timeout=patience)

    def send(self, method: str, path: str, body: object) -> None:
        """An object that has gone meanwhile is no error."""
        # The server closes a connection that idles, and one that has failed is of no use.
        if time.monotonic() > getattr(self.own, "fresh_until", 0):
            self.own.connection = self.connect()
        self.own.fresh_until = 0
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Content-Type": f"application/{kind}", "Accept": METADATA_ONLY}
        self.own.connection.request(method, path, json.dumps(body), headers)
        response = self.own.connection.getresponse()
        answer = response.read()
        self.own.fresh_until = time.monotonic() + 30
        if response.status >= 300 and (method, response.status) != ("PATCH", 404):
            raise SystemExit(f"{method} {path}: {answer[:500]!r}")

    def create_all(self, path: str, objects: Iterable[object]) -> None:
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda body: self.send("POST", path, body), objects))

    def watch(
        self,
        path: str,
        labels: str = "",
        form: str = "application/json",
        patience: float | None = None,
    ) -> Iterator[Any]:
        """Every object, and each change, until none comes for `patience` seconds."""
        query = {"watch": "true", "labelSelector": labels, "resourceVersion": ""}
        while True:
            connection = self.connect(patience)
            try:
                target = f"{path}?{urllib.parse.urlencode(query)}"
                connection.request("GET", target, headers={"Accept": form})
                for line in connection.getresponse():
                    event = json.loads(line)
                    if event.get("type", "ERROR") == "ERROR":
                        query["resourceVersion"] = ""
                        break
                    # The objects that exist come first, in no order, so none is a place to resume.
                    if query["resourceVersion"] or event["type"] != "ADDED":
                        query["resourceVersion"] = event["object"]["metadata"]["resourceVersion"]
                    yield event["object"]
            except TimeoutError:
                return
            except (OSError, http.client.HTTPException, ValueError):
                continue  # The server cuts off a watcher that falls behind.
            finally:
                connection.close()

    def count_writes(self) -> int:
        """By the server's own count, refused ones too, but for those of our kubelets."""
        kinds = {"rayjobs", "rayclusters", "pods", "services", "jobs", "events"}
        metrics = run(["kubectl", "get", "--raw", "/metrics"])
        total = 0
        for text, count in re.findall(r"^apiserver_request_total\{(.*)\} (\S+)", metrics, re.M):
            labels = dict(re.findall(r'(\w+)="([^"]*)"', text))
            is_write = labels["verb"] not in ("GET", "LIST", "WATCH")
            is_kubelets = (labels["resource"], labels["subresource"]) == ("pods", "status")
            if is_write and labels["resource"] in kinds and not is_kubelets:
                total += int(float(count))
        return total
