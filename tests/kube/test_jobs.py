"""Jobs that make a cluster of their own."""

import json

import pytest

from support.cli import CASES, CHECKOUT, eventually, readme_commands
from support.manifests import cluster_spec, job, workers

TWO_WORKERS = "RESULT primes=9592 hosts=2 greeting=hello\n"


def test_two_workers_through_kubectl(kubectl, operator, cli):
    kubectl("apply", "-f", CASES / "two-workers.yaml")

    status = kubectl.await_job("two-workers")

    assert (status["jobStatus"], status["succeeded"]) == ("SUCCEEDED", 1)
    assert status["rayClusterStatus"]["state"] == "ready"
    eventually(lambda: not kubectl.names("rayclusters"))
    assert eventually(lambda: kubectl.status("job", "two-workers").get("succeeded")) == 1
    (submitter,) = kubectl.get("pods", "-l", "job-name=two-workers")
    assert submitter["spec"]["containers"][0]["image"].startswith("heliostat-submit:")
    assert TWO_WORKERS in cli("logs", "two-workers").stdout
    expected = {"CreatedRayCluster", "CreatedHeadPod", "DeletedRayCluster"}
    eventually(lambda: expected <= kubectl.event_reasons())
    log = operator("logs", "-l", "app.kubernetes.io/name=heliostat", "--tail=-1").splitlines()
    ours = [json.loads(line) for line in log if kubectl.namespace in line]
    assert {entry["level"] for entry in ours} == {"info"}


@pytest.mark.slow
def test_two_workers_through_run(cli):
    result = cli("run", CASES / "two-workers.yaml")

    assert result.stdout.count(TWO_WORKERS) == 1
    assert not cli.home.exists()
    eventually(lambda: cli.get("clusters") == [])


def test_the_readmes_command(cli):
    [words] = [words for words in readme_commands() if "--context" in words]

    assert "pi is about 3.14" in cli(*words[: words.index("--context")], cwd=CHECKOUT).stdout


@pytest.mark.own_node
def test_the_hosts_of_a_slice_find_each_other(cli):
    assert "RESULT ids=0,1 peers=2 sum=3\n" in cli("run", CASES / "multi-host.yaml").stdout


@pytest.mark.slow
def test_a_sidecar_job_is_retried_on_a_new_cluster(cli, kubectl):
    script = "echo attempt $HELIOSTAT_ATTEMPT; [ $HELIOSTAT_ATTEMPT = 2 ]"
    manifest = job("again", script, submissionMode="SidecarMode", backoffLimit=1)
    manifest["spec"]["ttlSecondsAfterFinished"] = 600

    result = cli.run(manifest)

    assert result.stdout.index("\nattempt 1\n") < result.stdout.index("\nattempt 2\n")
    status = kubectl.status("rayjob", "again")
    assert (status["failed"], status["succeeded"]) == (1, 1)
    (head,) = kubectl.names("pods")
    eventually(lambda: "\nattempt 2\n" in kubectl("logs", head, "-c", "ray-job-submitter"))
    selector = kubectl.get("service", "again-head-svc")["spec"]["selector"]
    assert selector["ray.io/cluster"] == status["rayClusterName"]


def test_a_job_is_built_from_the_spec_that_admits_it_and_can_be_suspended(cli, kubectl):
    manifest = job("queued", "echo $((6 * 7)); sleep 600", suspend=True)
    kubectl.apply(manifest)
    kubectl.await_job("queued", "Suspended")
    assert kubectl.names("rayclusters,pods,jobs") == set()

    pod_spec = manifest["spec"]["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]
    pod_spec["nodeSelector"] = {"kubernetes.io/os": "linux"}
    kubectl.patch("rayjob", "queued", **{**manifest["spec"], "suspend": False})
    cli.await_output("queued", "\n42\n")
    (head,) = kubectl.get("pods", "-l", "ray.io/node-type=head")
    assert head["spec"]["nodeSelector"] == pod_spec["nodeSelector"]

    cli("suspend", "queued")
    assert kubectl.names("pods", "-l", "ray.io/cluster") == set()
    assert kubectl.names("rayclusters,jobs") == set()


@pytest.mark.slow
def test_deletion_rules_apply_in_turn(kubectl):
    def rule(policy, seconds):
        return {"policy": policy, "condition": {"jobStatus": "SUCCEEDED", "ttlSeconds": seconds}}

    rules = [rule("DeleteWorkers", 0), rule("DeleteCluster", 8), rule("DeleteSelf", 12)]
    fields = {"shutdownAfterJobFinishes": False, "deletionStrategy": {"deletionRules": rules}}
    kubectl.apply(
        job("tidy", "true", cluster_spec(workers(1)), submissionMode="HTTPMode", **fields)
    )
    cluster = kubectl.await_job("tidy")["rayClusterName"]

    eventually(lambda: "desiredWorkerReplicas" not in kubectl.status("raycluster", cluster))
    eventually(lambda: kubectl.names("rayjobs,rayclusters") == {"tidy"})
    eventually(lambda: not kubectl.names("rayjobs"))
