"""The newest Ray, which wants a token by default, and has RocksDB and Kubernetes' tokens."""

import json
import urllib.error
import urllib.request

import pytest

from support.cli import eventually
from support.kube import spare_volumes
from support.manifests import (
    NEWEST,
    cluster,
    cluster_spec,
    job,
    job_on,
    python,
    workers,
)
from support.outputs import FAR
from support.services import CODE, NAME, service

TASK = python("""
    import ray
    ray.init()
    print("VERSION", ray.get(ray.remote(resources={"far": 1})(lambda: ray.__version__).remote()))
""")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not NEWEST, reason="needs the image that ./dev test --full loads"),
]


def on_newest(manifest):
    return json.loads(json.dumps(manifest).replace("2.54.0", NEWEST))


def test_a_job_with_no_auth_options_succeeds(cli):
    manifest = job("plain", TASK, cluster_spec(workers(1, resources=FAR)))

    assert f"VERSION {NEWEST}\n" in cli.run(on_newest(manifest)).stdout


@pytest.mark.parametrize("auth", [None, {"mode": "disabled"}, {"mode": "token"}], ids=str)
def test_the_autoscaler_and_a_submitter_on_the_ray_image_work(kubectl, auth):
    spec = cluster_spec(
        workers(0, maxReplicas=1, resources=FAR),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"resources": {"requests": {"cpu": "50m"}}},
        **({"authOptions": auth} if auth else {}),
    )
    # Only a pod can read a local path, so the submitter on the Ray image submits this job.
    manifest = job("newest", TASK, spec, runtimeEnvYAML="working_dir: /usr/sbin")

    kubectl.apply(on_newest(manifest))

    assert kubectl.await_job("newest")["jobStatus"] == "SUCCEEDED"
    assert f"VERSION {NEWEST}\n" in kubectl("logs", "job/newest")


@pytest.fixture
def kubernetes_auth(kubectl):
    """Gives a function that puts a cluster's spec under an account that may review tokens."""
    kubectl("create", "serviceaccount", "ray")
    account = f"--serviceaccount={kubectl.namespace}:ray"
    binding = ["clusterrolebinding", kubectl.namespace]
    kubectl("create", *binding, "--clusterrole=system:auth-delegator", account)

    def convert(spec):
        spec["authOptions"] = {"mode": "token", "enableK8sTokenAuth": True}
        for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
            group["template"]["spec"]["serviceAccountName"] = "ray"

    yield convert
    kubectl("delete", *binding)


@pytest.mark.own_node
def test_a_job_runs_under_kubernetes_tokens(cli, kubectl, kubernetes_auth):
    spec = cluster_spec(workers(1, resources=FAR))
    kubernetes_auth(spec)

    cli.apply(on_newest(job("reviewed", TASK, spec, shutdownAfterJobFinishes=False)))

    status = kubectl.await_job("reviewed")
    assert f"VERSION {NEWEST}\n" in cli("logs", "reviewed").stdout
    eventually(lambda: f"VERSION {NEWEST}\n" in kubectl("logs", "job/reviewed"))
    stranger = {"Authorization": f"Bearer {kubectl('create', 'token', 'default').strip()}"}
    url = f"http://{status['rayClusterStatus']['head']['podIP']}:8265/api/jobs/"
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(urllib.request.Request(url, headers=stranger))


def test_a_service_runs_under_kubernetes_tokens_and_tls(kubectl, kubernetes_auth):
    manifest = service(ray={"tlsOptions": {"enabled": True}})
    kubernetes_auth(manifest["spec"]["rayClusterConfig"])

    kubectl.apply(CODE, on_newest(manifest))

    kubectl.await_status("rayservice", NAME, serviceStatus="Running")


@pytest.fixture
def volume(kubectl):
    with spare_volumes(kubectl, 1):
        yield


@pytest.mark.own_node
def test_a_head_with_rocksdb_is_killed_and_keeps_its_state(cli, kubectl, volume):
    storage = {"gcsFaultToleranceOptions": {"backend": "rocksdb"}}
    kubectl.apply(on_newest(cluster("lasting", workers(1, resources=FAR), **storage)))
    count = python("""
        import itertools, ray
        ray.init(namespace="test")
        class Counter:
            def __init__(self): self.counts = itertools.count(1)
            def next(self): return next(self.counts)
        options = dict(name="counter", lifetime="detached", get_if_exists=True)
        counter = ray.remote(resources={"far": 1})(Counter).options(**options).remote()
        print("COUNT", ray.get(counter.next.remote()))
    """)
    assert "COUNT 1\n" in cli.run(job_on("lasting", "before", count)).stdout

    head = kubectl.status("raycluster", "lasting")["head"]["podName"]
    kubectl("delete", "pod", head, "--grace-period=1")

    assert "COUNT 2\n" in cli.run(job_on("lasting", "after", count)).stdout
    kubectl("delete", "raycluster", "lasting")
    eventually(lambda: not kubectl.names("pvc"))
