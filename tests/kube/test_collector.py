"""KubeRay's history collector, which HELIOSTAT_TEST_COLLECTOR names as a static program."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.cli import eventually
from support.fault_proxy import serving
from support.kube import NODE_ADDRESS
from support.manifests import IMAGE, cluster_spec, job, python
from support.peers import peer
from support.webhook import mutating_pods

COLLECTOR, pytestmark = peer("COLLECTOR")


@pytest.fixture
def bucket():
    """An S3 server that takes every upload, and keeps it in its attribute `objects`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.end_headers()

        def do_PUT(self):
            self.server.objects[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
            self.do_HEAD()

    with serving(ThreadingHTTPServer((NODE_ADDRESS, 0), Handler)) as server:
        server.objects = {}
        yield server


def mount_the_collector(pod):
    """The test cluster has no image of the collector, so its program runs on Ray's."""
    pod["volumes"].append({"name": "program", "hostPath": {"path": str(COLLECTOR)}})
    for container in pod["containers"]:
        if container["name"] == "ray-history-collector":
            container["command"] = ["/collector"]
            container["volumeMounts"].append({"name": "program", "mountPath": "/collector"})


def test_a_jobs_log_and_events_reach_the_bucket(kubectl, tmp_path, bucket):
    variables = {
        "STORAGE_BACKEND": "s3",
        "S3_REGION": "test",
        "S3_ENDPOINT": f"{NODE_ADDRESS}:{bucket.server_port}",
        "S3FORCE_PATH_STYLE": "true",
        "S3DISABLE_SSL": "true",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
    }
    options = {"image": IMAGE, "env": [{"name": n, "value": v} for n, v in variables.items()]}
    spec = cluster_spec(historyServerOptions={"collectorOptions": options})
    task = python(
        "import ray, time; print(ray.get(ray.remote(lambda: 6 * 7).remote())); time.sleep(5)"
    )

    with mutating_pods(kubectl, tmp_path, mount_the_collector):
        kubectl.apply(job("collected", task, spec, submissionMode="HTTPMode"))
        assert kubectl.await_job("collected")["jobStatus"] == "SUCCEEDED"

    def has_upload(name, content):
        return any(name in path and content in body for path, body in list(bucket.objects.items()))

    eventually(lambda: has_upload("job-driver-", b"\n42\n"))
    eventually(lambda: has_upload("_events", b"TASK_DEFINITION_EVENT"))
