"""Jobs that make a cluster of their own."""

import json

import pytest
import yaml

from support.cli import CASES, CHECKOUT, eventually
from support.manifests import cluster_spec, job, workers
from support.ways_in import check_keep_on_failure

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
    entries = [json.loads(line) for line in operator.log().splitlines()]
    assert any(f"RayJob {kubectl.namespace}/two-workers" in entry["msg"] for entry in entries)


def test_run_shows_the_output_once_and_leaves_nothing(cli, on_stand_in):
    result = cli.run(on_stand_in(job("brief", "echo $((6 * 7))", cluster_spec(workers(1)))))

    assert result.stdout.count("\n42\n") == 1
    assert not cli.home.exists()
    eventually(lambda: cli.get("clusters") == [])


@pytest.mark.slow
def test_a_failed_job_keeps_its_cluster_when_asked(cli, on_stand_in):
    check_keep_on_failure(
        cli, on_stand_in(job("fails", "mkdir -p /tmp/ray; echo found >/tmp/ray/clue; exit 3"))
    )


@pytest.mark.slow
def test_the_example_estimates_pi(cli):
    assert "pi is about 3.14" in cli("run", CHECKOUT / "examples/pi.yaml").stdout


@pytest.mark.own_node
def test_the_hosts_of_a_slice_reach_each_other_by_the_names_in_their_variables(
    kubectl, on_stand_in
):
    manifest, files = yaml.safe_load_all((CASES / "multi-host.yaml").read_text())
    manifest["spec"]["entrypoint"] = "sleep 600"
    kubectl.apply(on_stand_in(manifest), files)
    kubectl.await_job("multi-host", "Running")
    script = """echo -n $TPU_WORKER_ID; for host in ${TPU_WORKER_HOSTNAMES//,/ }; do
        wget -q -t 1 -O /dev/null $host:52365/api/healthz && echo -n " reached"; done"""

    def reports():
        hosts = kubectl.names("pods", "-l", "ray.io/node-type=worker")
        return {kubectl.attempt("exec", host, "--", "bash", "-c", script).stdout for host in hosts}

    eventually(lambda: reports() == {"0 reached reached", "1 reached reached"})


@pytest.mark.slow
@pytest.mark.own_node
def test_tasks_on_the_hosts_of_a_slice_find_each_other(cli):
    assert "RESULT ids=0,1 peers=2 sum=3\n" in cli("run", CASES / "multi-host.yaml").stdout


@pytest.mark.slow
def test_a_sidecar_job_is_retried_on_a_new_cluster(cli, kubectl, on_stand_in):
    script = "echo attempt $HELIOSTAT_ATTEMPT; [ $HELIOSTAT_ATTEMPT = 2 ]"
    manifest = job("again", script, submissionMode="SidecarMode", backoffLimit=1)
    manifest["spec"]["ttlSecondsAfterFinished"] = 600

    result = cli.run(on_stand_in(manifest))

    assert result.stdout.index("\nattempt 1\n") < result.stdout.index("\nattempt 2\n")
    status = kubectl.status("rayjob", "again")
    assert (status["failed"], status["succeeded"]) == (1, 1)
    (head,) = kubectl.names("pods")
    eventually(lambda: "\nattempt 2\n" in kubectl("logs", head, "-c", "ray-job-submitter"))
    selector = kubectl.get("service", "again-head-svc")["spec"]["selector"]
    assert selector["ray.io/cluster"] == status["rayClusterName"]


def test_a_job_is_built_from_the_spec_that_admits_it_and_can_be_suspended(
    cli, kubectl, on_stand_in
):
    manifest = on_stand_in(job("queued", "echo $((6 * 7)); sleep 600", suspend=True))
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


def test_deletion_rules_apply_in_turn(kubectl, on_stand_in):
    def strategy(due):
        """The first `due` rules apply at once, and the others after an hour."""
        policies = enumerate(["DeleteWorkers", "DeleteCluster", "DeleteSelf"])
        rules = [
            {
                "policy": policy,
                "condition": {"jobStatus": "SUCCEEDED", "ttlSeconds": 3600 * (at >= due)},
            }
            for at, policy in policies
        ]
        return {"deletionRules": rules}

    fields = {"shutdownAfterJobFinishes": False, "deletionStrategy": strategy(due=1)}
    manifest = job("tidy", "true", cluster_spec(workers(1)), submissionMode="HTTPMode", **fields)
    kubectl.apply(on_stand_in(manifest))
    cluster = kubectl.await_job("tidy")["rayClusterName"]
    eventually(lambda: "desiredWorkerReplicas" not in kubectl.status("raycluster", cluster))

    kubectl.patch("rayjob", "tidy", deletionStrategy=strategy(due=2))
    eventually(lambda: kubectl.names("rayjobs,rayclusters") == {"tidy"})

    kubectl.patch("rayjob", "tidy", deletionStrategy=strategy(due=3))
    eventually(lambda: not kubectl.names("rayjobs"))
