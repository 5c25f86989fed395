"""What the operator does with objects, whether or not their pods ever run."""

import json

import pytest

from support.cli import eventually
from support.contract import assert_keeps_contract
from support.manifests import cluster, cluster_spec, head, job, workers

NOWHERE = {"nodeSelector": {"no-such": "node"}}


def idle_cluster(name, *groups, **fields):
    return cluster(name, *groups, head_group=head(pod=NOWHERE), **fields)


def await_pods(kubectl, count, unlike=frozenset()):
    def probe():
        names = kubectl.names("pods")
        return len(names) == count and not names & unlike and names

    return eventually(probe)


def test_killing_one_host_replaces_its_replica_and_no_other(kubectl):
    kubectl.apply(idle_cluster("slices", workers(2, pod=NOWHERE, numOfHosts=4)))
    before = await_pods(kubectl, 9)
    replica = kubectl.names("pods", "-l", "ray.io/worker-group-replica-index=1")
    assert len(replica) == 4

    kubectl("delete", "pod", min(replica))

    assert await_pods(kubectl, 9, unlike=replica) & before == before - replica
    hosts = {pod["spec"].get("hostname") for pod in kubectl.get("pods")}
    assert hosts == {None, *(f"workers-{r}-{h}" for r in range(2) for h in range(4))}


def test_recreate_replaces_pods_when_the_template_changes(kubectl):
    manifest = idle_cluster("edited", workers(1, pod=NOWHERE), upgradeStrategy={"type": "Recreate"})
    manifest["spec"]["headGroupSpec"]["enableIngress"] = True
    kubectl.apply(manifest)
    first = await_pods(kubectl, 2)
    eventually(lambda: kubectl.names("ingresses") == {"edited-head-ingress"})

    manifest["spec"]["workerGroupSpecs"][0]["replicas"] = 2
    kubectl.apply(manifest)
    assert await_pods(kubectl, 3) > first

    manifest["spec"]["rayVersion"] = "2.55.0"
    kubectl.apply(manifest)
    await_pods(kubectl, 3, unlike=first)


def test_a_stuck_job_says_why_and_goes_on_when_it_can(cli, kubectl):
    kubectl("create", "quota", "none", "--hard=pods=0")
    eventually(lambda: kubectl.status("quota", "none"))
    kubectl.apply(job("stuck", "true", cluster_spec(head_group=head(pod=NOWHERE))))

    cli.await_message("stuck", "exceeded quota")
    kubectl("delete", "quota", "none")
    cli.await_message("stuck", "is not scheduled")


def test_an_object_that_we_cannot_run_disturbs_no_other(kubectl):
    kubectl.skip_webhook()
    kubectl.apply(
        idle_cluster("secure", authOptions={"mode": "token"}, rayVersion="2.9.0"),
        job("typo", "true", submissionMode="HttpMode"),
        job("foreign", "true", managedBy="kueue.x-k8s.io/multikueue"),
        idle_cluster(
            "healthy", workers(1, {"resources": {"limits": {"nvidia.com/gpu": 1}}}, NOWHERE)
        ),
    )

    refusal = "spec.authOptions.mode: token needs rayVersion 2.52.0 or later"
    kubectl.await_status("raycluster", "secure", reason=refusal)
    assert 'did you mean "HTTPMode"' in kubectl.await_job("typo", "ValidationFailed")["message"]
    assert all(name.startswith("healthy-") for name in await_pods(kubectl, 2))
    expected = {"InvalidRayClusterSpec", "InvalidRayJobSpec", "HeadTakesTasks"}
    eventually(lambda: expected <= kubectl.event_reasons())
    assert "status" not in kubectl.get("rayjob", "foreign")


def test_kubectl_prints_our_errors_and_warnings(kubectl):
    def preview(manifest):
        return kubectl.attempt("apply", "--dry-run=server", "-f-", given=json.dumps(manifest))

    typo = job("typo", "true", submissionMode="HttpMode")
    eventually(lambda: preview(typo).returncode == 1)
    assert 'The RayJob "typo" is invalid: spec.submissionMode: ' in preview(typo).stderr
    assert 'did you mean "HTTPMode"' in preview(typo).stderr

    closed = preview(idle_cluster("closed", networkPolicy={}))
    assert closed.returncode == 0
    assert "Warning: spec.networkPolicy.head.egressRules: has no rule for DNS" in closed.stderr


@pytest.mark.slow
@pytest.mark.disruptive
def test_an_operator_that_is_down_blocks_nobody(kubectl, no_operator):
    kubectl.apply(job("typo", "true", submissionMode="HttpMode"))

    assert kubectl.names("rayjobs") == {"typo"}
    kubectl("delete", "rayjob", "typo")


def test_the_leader_serves_kuberays_metrics(kubectl, operator):
    kubectl.apply(idle_cluster("counted"))
    uid = kubectl.get("raycluster", "counted")["metadata"]["uid"]
    labels = f'name="counted",namespace="{kubectl.namespace}",owner_kind="None",uid="{uid}"'

    def all_metrics():
        route = "/api/v1/namespaces/heliostat/pods/{}:8080/proxy/metrics"
        return "".join(
            operator("get", "--raw", route.format(pod)) for pod in operator.names("pods")
        )

    eventually(lambda: all_metrics().count(f"kuberay_cluster_info{{{labels}}} 1\n") == 1)
    # KubeRay's Grafana dashboard reads these.
    for series in (
        'controller_runtime_active_workers{controller="rayjob"}',
        'controller_runtime_reconcile_total{controller="raycluster",result="success"}',
        'controller_runtime_reconcile_time_seconds_bucket{controller="raycluster",le="+Inf"}',
        'workqueue_depth{controller="rayservice",name="rayservice"}',
    ):
        value = float(all_metrics().partition(f"\n{series} ")[2].split()[0])
        assert value > 0 or "raycluster" not in series


def test_a_namespaced_install_needs_no_other_rights(cli, kubectl):
    applied = cli("install", "--apply", "--watch-namespace", kubectl.namespace).stdout

    assert "customresourcedefinition/rayjobs.ray.io unchanged\n" in applied
    assert "clusterrole" not in applied
    eventually(lambda: kubectl.names("leases"))
    kubectl("rollout", "status", "deployment/heliostat")
    assert "forbidden" not in kubectl("logs", "deployment/heliostat")


def test_a_cluster_that_cannot_be_reached_or_trusted_is_an_error(cli_as):
    unreachable = cli_as({}, server="https://127.0.0.1:1")
    assert "cannot connect" in unreachable("run", "--", "true", code=125).stderr
    assert not unreachable.home.exists()

    mistrusted = cli_as({}, **{"tls-server-name": "another.example"})
    assert "is not trusted: hostname mismatch" in mistrusted("get", "jobs", code=1).stderr


def test_the_api_server_keeps_the_contract_that_the_simulator_assumes(kubectl):
    assert_keeps_contract(
        "StoreContract", "CONTRACT_STORE", "kubernetes", CONTRACT_NAMESPACE=kubectl.namespace
    )
