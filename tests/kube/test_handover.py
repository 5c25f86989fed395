"""KubeRay's own operator hands its work to ours, and takes it back.

HELIOSTAT_TEST_KUBERAY names that operator, as a program. HELIOSTAT_TEST_CERT_MANAGER names a folder
with cert-manager's `controller` and its `crds/`.
"""

import contextlib
import os
import subprocess
import time
from datetime import UTC, datetime

import pytest

from serve_load import steady_load
from support.cli import eventually
from support.control_plane import daemon
from support.fault_proxy import serving
from support.kube import Doorman
from support.manifests import cluster, job, job_on, python, workers
from support.outputs import FAR
from support.peers import peer
from support.services import CODE, NAME, await_only_cluster, await_serve_service, service

KUBERAY, NEEDS_KUBERAY = peer("KUBERAY")
CERT_MANAGER, NEEDS_CERT_MANAGER = peer("CERT_MANAGER")

pytestmark = [*NEEDS_KUBERAY, pytest.mark.disruptive]


@contextlib.contextmanager
def kuberay(kubectl, *more):
    flags = ["--leader-election-namespace=heliostat", f"--watch-namespace={kubectl.namespace}"]
    with subprocess.Popen([KUBERAY, *flags, *more]) as process:
        try:
            yield
        finally:
            process.terminate()


def ray_pods(kubectl):
    """Each one's uid, and how often it has restarted."""
    return {
        (pod["metadata"]["uid"], status["restartCount"])
        for pod in kubectl.get("pods", "-l", "ray.io/cluster")
        for status in pod["status"]["containerStatuses"]
    }


def test_a_cluster_and_its_jobs_pass_there_and_back(kubectl, operator, no_operator, doorman):
    with serving(Doorman()) as early:
        with kuberay(kubectl):
            kubectl.apply(cluster("shared", workers(1, minReplicas=0, maxReplicas=1)))
            kubectl.apply(job_on("shared", "there", early.entrypoint("there")))
            early.await_arrival("there")
            kubectl.apply(job("both", doorman.entrypoint("both"), shutdownAfterJobFinishes=False))
            doorman.await_arrival("both")
            pods = ray_pods(kubectl)

        operator.scale(1)
        kubectl.apply(job_on("shared", "back", doorman.entrypoint("back") + "; exit 3"))
        doorman.await_arrival("back")
        early.door.set()
        assert kubectl.await_job("there")["jobStatus"] == "SUCCEEDED"
        assert kubectl.get("rayjob", "both")["metadata"]["annotations"]["heliostat/attempt"] == "1"
        operator.scale(0)

    with kuberay(kubectl):
        doorman.door.set()
        assert kubectl.await_job("both")["jobStatus"] == "SUCCEEDED"
        assert kubectl.await_job("back", "Failed")["reason"] == "AppFailed"
        assert len(pods) == 3
        assert ray_pods(kubectl) == pods
        assert early.arrivals + doorman.arrivals == ["there", "both", "back"]
        kubectl("delete", "rayjobs", "--all")


def test_a_service_passes_there_and_back_and_loses_no_request(cli, kubectl, operator, no_operator):
    def version(name):
        return service(name, worker_count=1, excludeHeadPodFromServeSvc=True)

    def await_operator(prefix):
        """Each operator stamps its version on a cluster that it takes over."""

        def versions():
            stamps = (each["metadata"]["annotations"] for each in kubectl.get("rayclusters"))
            return [stamp["ray.io/kuberay-version"][: len(prefix)] for stamp in stamps]

        eventually(lambda: versions() == [prefix])

    def pass_to_kuberay_and_back():
        pods = ray_pods(kubectl)
        operator.scale(0)
        with kuberay(kubectl):
            await_operator("v1.")
            time.sleep(10)
        operator.scale(1)
        await_operator("heliostat")
        await_only_cluster(cli)
        assert ray_pods(kubectl) == pods

    with kuberay(kubectl):
        kubectl.apply(CODE, version("1"))
        url = await_serve_service(kubectl)
        kubectl.await_status("rayservice", NAME, serviceStatus="Running")
        theirs = ray_pods(kubectl)
    with steady_load(url, 10) as tally:
        operator.scale(1)
        await_only_cluster(cli)
        assert ray_pods(kubectl) == theirs
        assert "Sent the Serve config" not in operator.log()
        # The cluster that KubeRay made is drained like one of ours.
        kubectl.apply(version("2"))
        await_only_cluster(cli)
        pass_to_kuberay_and_back()
    assert (tally.failures, tally.answers[-1]) == ([], "2")
    kubectl("delete", "rayservices", "--all")


@pytest.mark.timeout(900)
@pytest.mark.parametrize("folder", [pytest.param(CERT_MANAGER, marks=NEEDS_CERT_MANAGER)])
def test_a_cluster_with_certificates_from_cert_manager_gains_a_worker(
    cli, kubectl, operator, no_operator, folder
):
    kubectl("apply", "--server-side", "-f", folder / "crds")
    kubectl.await_crds()
    flags = [f"--kubeconfig={os.environ['KUBECONFIG']}", "--leader-elect=false"]
    manifest = cluster("secure", workers(0, resources=FAR), tlsOptions={"enabled": True})
    with daemon([folder / "controller", *flags], cli.folder / "cert-manager.log"):
        with kuberay(kubectl, "--feature-gates=RayClusterMTLS=true"):
            kubectl.apply(manifest)
            kubectl.await_status("raycluster", "secure", state="ready")
            theirs = ray_pods(kubectl)

        operator.scale(1)
        manifest["spec"]["workerGroupSpecs"][0]["replicas"] = 1
        kubectl.apply(manifest)
        task = python(
            'import ray; print(ray.get(ray.remote(resources={"far": 1})(lambda: 42).remote()))'
        )
        kubectl.apply(job_on("secure", "across", task))

        assert kubectl.await_job("across")["jobStatus"] == "SUCCEEDED"
        assert theirs < ray_pods(kubectl)
        annotations = kubectl.get("raycluster", "secure")["metadata"]["annotations"]
        expiry = datetime.fromisoformat(annotations["heliostat/certificate-expiry"])
        assert (expiry - datetime.now(UTC)).days == 89
