"""The feature gate SidecarSubmitterRestart, where the cluster is new enough for it."""

import json
import os
import signal

import pytest

from support.cli import eventually
from support.machine import processes
from support.manifests import job

pytestmark = [pytest.mark.slow, pytest.mark.own_node, pytest.mark.disruptive]


def test_a_sidecar_that_is_killed_comes_back_and_no_second_driver_starts(
    kubectl, operator, doorman
):
    if int(json.loads(kubectl("get", "--raw", "/version"))["minor"]) < 35:
        pytest.skip("needs Kubernetes 1.35")

    def sidecar():
        (head,) = kubectl.get("pods")
        return next(s for s in head["status"]["containerStatuses"] if s["name"] != "ray-head")

    with operator.configured("extraArgs={--feature-gates=SidecarSubmitterRestart=true}"):
        manifest = job("again", doorman.entrypoint("again"), submissionMode="SidecarMode")
        manifest["spec"]["shutdownAfterJobFinishes"] = False
        kubectl.apply(manifest)
        doorman.await_arrival("again")
        (pid,) = (
            pid for pid, words in processes().items() if words.startswith("/heliostat-submit")
        )

        os.kill(pid, signal.SIGKILL)

        eventually(lambda: sidecar()["restartCount"] == 1 and "running" in sidecar()["state"])
        doorman.door.set()
        assert kubectl.await_job("again")["jobStatus"] == "SUCCEEDED"
        assert doorman.arrivals == ["again"]
        eventually(lambda: "terminated" in sidecar()["state"])
        assert sidecar()["state"]["terminated"]["exitCode"] == 0
