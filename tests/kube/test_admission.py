"""The containers that we add, in a namespace that admits only what the user's own just pass."""

import pytest

from support.cli import eventually
from support.manifests import cluster_spec, data_object, head, job, workers

RESTRICTED = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
POD = {
    "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
    "imagePullSecrets": [{"name": "registry"}],
}
AMOUNTS = {"requests": {"cpu": "300m", "memory": "2Gi"}, "limits": {"cpu": "450m", "memory": "2Gi"}}
RAY = {"securityContext": RESTRICTED, "resources": AMOUNTS}
NOWHERE = {**POD, "nodeSelector": {"no-such": "node"}}


@pytest.fixture(autouse=True)
def strict_namespace(kubectl):
    level = "pod-security.kubernetes.io/enforce=restricted"
    kubectl("label", "namespace", kubectl.namespace, level)
    bounds = {
        "type": "Container",
        "min": {"cpu": "250m", "memory": "600Mi"},
        "max": {"cpu": "450m"},
        "maxLimitRequestRatio": {"cpu": "1500m", "memory": "1"},
    }
    kubectl.apply(data_object("LimitRange", "bounds", spec={"limits": [bounds]}))
    kubectl("create", "quota", "all", "--hard=limits.cpu=9,limits.memory=99Gi")
    eventually(lambda: kubectl.status("quota", "all"))


def test_the_submitter_is_admitted(kubectl, on_stand_in):
    spec = cluster_spec(head_group=head(RAY, POD))
    manifest = on_stand_in(job("strict", "echo admitted", spec, shutdownAfterJobFinishes=False))

    kubectl.apply(manifest)

    kubectl.await_job("strict")
    eventually(lambda: kubectl.status("job", "strict").get("succeeded"))
    (pod,) = kubectl.get("pods", "-l", "job-name=strict")
    assert pod["spec"]["imagePullSecrets"] == POD["imagePullSecrets"]
    assert "admitted" in kubectl("logs", "job/strict")


def test_the_init_container_the_autoscaler_and_the_sidecar_are_admitted(kubectl):
    groups = workers(1, RAY, NOWHERE, maxReplicas=1)
    spec = cluster_spec(groups, head_group=head(RAY, NOWHERE), enableInTreeAutoscaling=True)

    kubectl.apply(job("strict", "true", spec, submissionMode="SidecarMode"))

    pods = eventually(lambda: len(pods := kubectl.get("pods")) == 2 and pods)
    lists = [pod["spec"]["containers"] + pod["spec"].get("initContainers", []) for pod in pods]
    added = {container["name"] for containers in lists for container in containers}
    assert added >= {"wait-gcs-ready", "autoscaler", "ray-job-submitter"}


def test_the_submitter_leaves_a_full_quota_to_rays_pods(kubectl):
    kubectl("create", "quota", "pods", "--hard=pods=0")
    eventually(lambda: kubectl.status("quota", "pods"))
    kubectl.apply(job("tight", "true", cluster_spec(head_group=head(RAY, NOWHERE))))
    eventually(lambda: "exceeded quota" in kubectl.status("rayjob", "tight").get("message", ""))

    assert not kubectl.names("jobs")
