"""Fills the test cluster's etcd with copies of a job, far sooner than its API server could."""

import base64
import http.client
import json
import time
import uuid

from kube_api import JOBS
from measure import run

# etcd takes at most 128 operations in one transaction.
JOBS_AT_ONCE = 64


def copy_in_etcd(name: str, count: int) -> None:
    """Copies a job and its Service, and returns once the API server has taken them all in."""
    job, service = (
        json.loads(run(["kubectl", "get", path, "-o", "json", "--show-managed-fields"]))
        for path in (f"rayjob/{name}", f"service/{name}-head-svc")
    )
    etcd = http.client.HTTPConnection("127.0.0.1", 2379)

    def puts(copy: str) -> list[object]:
        uids = {each["metadata"]["uid"]: str(uuid.uuid4()) for each in (job, service)}
        found: list[object] = []
        for folder, original in (("ray.io/rayjobs", job), ("services/specs", service)):
            original["metadata"].pop("resourceVersion", None)
            text = json.dumps(original, separators=(",", ":")).replace(name, copy)
            for old, new in uids.items():
                text = text.replace(old, new)
            key = f"/registry/{folder}/default/{original['metadata']['name'].replace(name, copy)}"
            encoded = (base64.b64encode(part.encode()).decode() for part in (key, text))
            found.append({"requestPut": dict(zip(("key", "value"), encoded, strict=True))})
        return found

    for first in range(0, count, JOBS_AT_ONCE):
        numbers = range(first, min(first + JOBS_AT_ONCE, count))
        operations = [put for number in numbers for put in puts(f"old-{number}")]
        etcd.request("POST", "/v3/kv/txn", json.dumps({"success": operations}))
        answer = json.load(etcd.getresponse())
        if not answer.get("succeeded"):
            raise SystemExit(f"etcd refused the copies: {answer}")

    # With this resourceVersion, the answer comes from the API server's cache.
    last = f"{JOBS}?resourceVersion=0&fieldSelector=metadata.name=old-{count - 1}"
    while not json.loads(run(["kubectl", "get", "--raw", last]))["items"]:
        time.sleep(5)
