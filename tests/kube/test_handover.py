"""KubeRay's own operator hands its work to ours, and takes it back.

HELIOSTAT_TEST_KUBERAY names that operator, as a program.
"""

import contextlib
import subprocess

import pytest

from support.cli import CHECKOUT
from support.fault_proxy import serving
from support.kube import Doorman
from support.manifests import cluster, job, job_on, workers
from support.peers import peer

KUBERAY, NEEDS_KUBERAY = peer("KUBERAY")
RAY_SERVICES = CHECKOUT / "tests/kube/rayservices.yaml"

pytestmark = [*NEEDS_KUBERAY, pytest.mark.disruptive]


@contextlib.contextmanager
def kuberay(kubectl):
    flags = ["--leader-election-namespace=heliostat", f"--watch-namespace={kubectl.namespace}"]
    with subprocess.Popen([KUBERAY, *flags]) as process:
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
    kubectl("apply", "-f", RAY_SERVICES)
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
    kubectl("delete", "-f", RAY_SERVICES)
