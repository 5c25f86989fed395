"""Kueue's own controller and its webhook, beside the operator.

HELIOSTAT_TEST_KUEUE names its program, and HELIOSTAT_TEST_KUEUE_CRDS the folder of its CRDs.
"""

import json
import time

import pytest

from support.certificates import issue
from support.cli import eventually
from support.control_plane import daemon, free_port
from support.manifests import annotated, cluster_spec, head, job, ray_object, workers
from support.peers import peer
from support.webhook import registered

KUEUE, NEEDS_KUEUE = peer("KUEUE")
CRDS, NEEDS_CRDS = peer("KUEUE_CRDS")
pytestmark = NEEDS_KUEUE + NEEDS_CRDS

PODS_READY_SECONDS = 45


def kueue_object(kind, name, **fields):
    return {
        "apiVersion": "kueue.x-k8s.io/v1beta2",
        "kind": kind,
        "metadata": {"name": name},
        **fields,
    }


@pytest.fixture(autouse=True)
def kueue(kubectl, tmp_path):
    """A queue that has room for one job, and is the namespace's default."""
    kubectl("apply", "--server-side", "-f", CRDS)
    kubectl.await_crds()
    issue(tmp_path)
    port = free_port()
    config = {
        "apiVersion": "config.kueue.x-k8s.io/v1beta2",
        "kind": "Configuration",
        "health": {"healthProbeBindAddress": "0"},
        "metrics": {"bindAddress": "0"},
        "webhook": {"port": port, "certDir": str(tmp_path)},
        "leaderElection": {"leaderElect": False},
        "internalCertManagement": {"enable": False},
        "integrations": {"frameworks": ["ray.io/rayjob", "ray.io/raycluster", "batch/job"]},
        "waitForPodsReady": {"timeout": f"{PODS_READY_SECONDS}s"},
    }
    (tmp_path / "config").write_text(json.dumps(config))
    quota = {"name": "any", "resources": [{"name": "cpu", "nominalQuota": "800m"}]}
    quota["resources"].append({"name": "memory", "nominalQuota": "1Ti"})
    queue = {
        "namespaceSelector": {},
        "preemption": {"withinClusterQueue": "LowerPriority"},
        "resourceGroups": [{"coveredResources": ["cpu", "memory"], "flavors": [quota]}],
    }
    objects = [
        kueue_object("ResourceFlavor", "any", spec={"nodeLabels": {"kubernetes.io/os": "linux"}}),
        kueue_object("ClusterQueue", kubectl.namespace, spec=queue),
        kueue_object("LocalQueue", "default", spec={"clusterQueue": kubectl.namespace}),
        kueue_object("WorkloadPriorityClass", "urgent", value=100),
    ]
    # Kueue reads one of its certificates from a fixed path.
    command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", "/etc"]
    command += ["--bind", tmp_path, "/etc/kueue/metrics/certs"]
    command += [KUEUE, f"--config={tmp_path}/config", "--feature-gates=VisibilityOnDemand=false"]
    with (
        daemon(command, tmp_path / "kueue.log"),
        registered(kubectl, port, "/mutate-ray-io-v1-rayjob", "ray.io", "rayjobs"),
        registered(kubectl, port, "/mutate-ray-io-v1-raycluster", "ray.io", "rayclusters"),
        registered(
            kubectl, port, "/validate-ray-io-v1-rayjob", "ray.io", "rayjobs", role="Validating"
        ),
    ):
        kubectl.apply(*objects)
        preview = ["create", "--dry-run=server", "-o=jsonpath={.spec.suspend}", "-f-"]
        eventually(lambda: kubectl.attempt(*preview, given=json.dumps(job("x", "true"))).stdout)
        yield
        kubectl("delete", "rayjobs,rayclusters,workloads,localqueues", "--all")
        kubectl("delete", "clusterqueue", kubectl.namespace)


def conditions(kubectl, name):
    """Those of the job's Workload that hold."""
    (workload,) = (w for w in kubectl.get("workloads") if f"-{name}-" in w["metadata"]["name"])
    found = workload.get("status", {}).get("conditions", [])
    return {each["type"] for each in found if each["status"] == "True"}


def test_a_job_is_queued_admitted_preempted_and_resumed_with_one_driver_each_time(kubectl, doorman):
    kubectl.apply(job("first", "sleep 3600"))
    eventually(lambda: kubectl.names("rayclusters"))
    kubectl.apply(job("patient", doorman.entrypoint("patient-$HELIOSTAT_ATTEMPT")))
    kubectl.await_job("patient", "Suspended")
    assert not kubectl.names("rayclusters", "-l", "ray.io/originated-from-cr-name=patient")

    kubectl("delete", "rayjob", "first")
    doorman.await_arrival("patient-1")
    assert {pod["spec"]["nodeSelector"]["kubernetes.io/os"] for pod in kubectl.get("pods")} == {
        "linux"
    }

    urgent = job("urgent", f"({doorman.entrypoint('urgent')}) >/dev/null & sleep 3")
    urgent["metadata"]["labels"] = {"kueue.x-k8s.io/priority-class": "urgent"}
    kubectl.apply(urgent)
    kubectl.await_job("patient", "Suspended")
    assert kubectl.await_job("urgent")["jobStatus"] == "SUCCEEDED"

    doorman.await_arrival("patient-2")
    doorman.door.set()
    status = kubectl.await_job("patient")
    assert (status["jobStatus"], status["failed"]) == ("SUCCEEDED", 0)
    assert doorman.arrivals == ["patient-1", "urgent", "patient-2"]
    eventually(lambda: "Finished" in conditions(kubectl, "patient"))


def test_a_job_that_needs_only_some_workers_is_not_evicted(kubectl, doorman):
    stuck = workers(1, pod={"nodeSelector": {"no-such": "node"}})
    manifest = job("partial", doorman.entrypoint("partial"), cluster_spec(stuck))
    manifest = annotated(manifest, "min-ready-workers", "0")
    kubectl.apply(manifest)

    doorman.await_arrival("partial")
    eventually(lambda: "PodsReady" in conditions(kubectl, "partial"))
    time.sleep(PODS_READY_SECONDS)

    doorman.door.set()
    kubectl.await_job("partial")
    assert doorman.arrivals == ["partial"]


def test_keep_is_refused_even_where_only_the_default_queue_takes_the_job(cli, kubectl):
    refused = cli.run(job("kept", "true"), "--keep", code=125)

    assert "--keep cannot be used with a job that Kueue queues" in refused.stderr
    assert not kubectl.names("rayjobs")


def test_a_sweep_runs_on_a_cluster_that_kueue_has_admitted(cli, kubectl):
    refused = cli.run(job("tune", "true"), "--matrix=n=1,2", code=125)
    assert "`heliostat up NAME`, and pass --cluster NAME" in refused.stderr
    assert not kubectl.names("rayjobs,rayclusters")

    kubectl.apply(job("first", "sleep 3600"))
    eventually(lambda: kubectl.names("rayclusters"))
    spec = cluster_spec(head_group=head({"resources": {"requests": {"cpu": "400m"}}}))
    cli("up", "team", "-", "--detach", given=ray_object("RayCluster", "team", spec))
    cli("up", "team", "--max-running-jobs=1", "--detach")
    cli("run", "--cluster=team", "--name=tune", "--matrix=n=1,2", "--detach", "--", "echo n=$n")
    cli.await_message("tune-1", "Waiting for Kueue to admit RayCluster team from queue default")
    # The second `up` must not have changed spec.suspend, even for a moment.
    assert cli.get("cluster", "team")["metadata"]["generation"] == 1

    kubectl("delete", "rayjob", "first")
    cli("wait", "-l", "heliostat/sweep=tune")
    assert "n=2" in cli("rerun", "tune-2").stdout
    assert "n=3" in cli.run(job("manifest", "echo n=3"), "--cluster=team").stdout
