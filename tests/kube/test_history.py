"""What the operator keeps on its volume, and who may read it."""

import contextlib
import json
import os

import pytest

from support.cli import eventually
from support.kube import Kubectl
from support.manifests import cluster_spec, head, job
from support.shared_operator import VOLUME

pytestmark = pytest.mark.own_node

ROUTES = "/api/v1/namespaces/heliostat/services/heliostat-history:http/proxy/heliostat/v1"
NOWHERE = head(pod={"nodeSelector": {"no-such": "node"}})


@contextlib.contextmanager
def hanging_volume():
    """Puts a pipe in the place of a file that the operator reads every few seconds."""
    key = VOLUME / "code/key"
    os.link(key, VOLUME / "key")
    os.mkfifo(VOLUME / "pipe")
    os.chmod(VOLUME / "pipe", 0o666)
    with (VOLUME / "pipe").open("r+b", buffering=0) as pipe:
        (VOLUME / "pipe").rename(key)
        try:
            yield
        finally:
            secret = (VOLUME / "key").read_bytes()
            (VOLUME / "key").rename(key)
            pipe.write(secret)


@pytest.mark.disruptive
def test_a_long_log_outlives_its_job_and_the_operator_for_its_own_namespace(
    cli, cli_as, kubectl, operator, on_stand_in
):
    fields = {"submissionMode": "HTTPMode", "ttlSecondsAfterFinished": 0}
    kubectl.apply(on_stand_in(job("loud", "seq 100000; exit 3", **fields)))
    kubectl.await_job("loud", "Failed")
    uid = kubectl.get("rayjob", "loud")["metadata"]["uid"]
    eventually(lambda: not kubectl.names("rayclusters"))
    kubectl("delete", "rayjob", "loud")
    operator("delete", "pods", "--all")
    operator.await_health()

    everything = [str(number) for number in range(1, 100001)]
    reads = [("get,list", "rayjobs"), ("get", "pods/log")]
    for reader in (cli, cli_as(kubectl.token_for(*reads))):
        lines = reader("logs", "loud").stdout.splitlines()
        assert [line for line in lines if line.isdigit()] == everything
    report = json.loads(cli("why", "loud", "-o", "json").stdout)
    assert (report["exists"], report["exitCode"]) == (False, 3)
    assert [span["stage"] for span in report["timeline"]][-3:] == [
        *("starting", "installing", "running")
    ]

    lister = cli_as(kubectl.token_for(reads[0]))
    assert "Failed (deleted)" in lister("get", "jobs", "--all").stdout
    assert "needs permission to get pods/log" in lister("logs", "loud", code=1).stderr
    getter = cli_as(kubectl.token_for(("get", "rayjobs")))
    assert "needs permission to list rayjobs" in getter("logs", "loud", code=1).stderr

    stranger = cli_as(Kubectl("default").token_for(*reads))
    assert stranger("logs", "loud", code=1).stdout == ""
    assert "not found" in stranger("logs", "loud", "-n", "default", code=1).stderr

    def ask_with_no_proof():
        route = f"{ROUTES}/namespaces/{kubectl.namespace}/logs/{uid}/1"
        answer = kubectl.attempt("get", "--raw", route)
        assert answer.stdout == ""
        return "no valid X-Heliostat-Proof" in answer.stderr

    eventually(ask_with_no_proof)  # The standby may answer first.


@pytest.mark.disruptive
def test_history_is_closed_while_its_policy_is_missing(cli, operator):
    binding = operator.get("validatingadmissionpolicybinding", "heliostat-access-proofs")
    del binding["metadata"]["resourceVersion"], binding["metadata"]["uid"]
    operator("delete", "validatingadmissionpolicybinding", "heliostat-access-proofs")
    try:
        eventually(lambda: "is not in force" in cli("get", "jobs", "--all", code=None).stderr)
    finally:
        operator("create", "-f", "-", given=json.dumps(binding))


def test_a_caller_may_forward_a_port_of_the_leader_alone_and_needs_no_proxy(
    cli_as, kubectl, operator
):
    user = kubectl.token_for(("get,list", "rayjobs"))
    caller = cli_as(user)

    def may_forward(pod):
        question = ["auth", "can-i", "create", f"pods/{pod}", "--subresource=portforward"]
        return operator.attempt(*question, *caller.flags[:2]).returncode == 0

    assert set(filter(may_forward, operator.names("pods"))) == {operator.leader()}
    operator.patch("service", "heliostat-history", selector={"no-such": "pod"})
    try:
        eventually(lambda: "no endpoints" in kubectl.attempt("get", "--raw", ROUTES).stderr)
        assert caller.get("jobs", "--all") == []
    finally:
        operator.patch("service", "heliostat-history", selector={"no-such": None})
    eventually(lambda: "no endpoints" not in kubectl.attempt("get", "--raw", ROUTES).stderr)


@pytest.mark.disruptive
@pytest.mark.slow
def test_a_volume_that_hangs_holds_up_no_job_and_catches_up_later(
    cli, kubectl, operator, on_stand_in
):
    with hanging_volume():
        eventually(lambda: "the history volume has not answered" in operator.log())
        leader = operator.leader()

        kubectl.apply(on_stand_in(job("twice", "exit 3", backoffLimit=1)))
        assert cli.run(on_stand_in(job("patient", "echo done"))).stdout.endswith("done\n")
        kubectl.await_job("twice", "Failed")

        assert "has not answered" in cli("get", "jobs", "--all", code=1).stderr
        assert operator.leader() == leader
    kubectl("delete", "rayjobs", "--all")
    eventually(lambda: "Complete (deleted)" in cli("get", "jobs", "--all", code=None).stdout)
    for attempt, state in {"1": "Retrying", "2": "Failed"}.items():
        report = json.loads(cli("why", "twice", "--attempt", attempt, "-o", "json").stdout)
        assert (report["jobDeploymentStatus"], report["jobStatus"]) == (state, "FAILED")


def test_why_needs_no_history(cli, kubectl):
    kubectl.apply(job("homeless", "true", cluster_spec(head_group=NOWHERE)))
    eventually(lambda: "(Unschedulable)" in cli("why", "homeless").stdout)
    cli.env["HELIOSTAT_OPERATOR_NAMESPACE"] = "default"

    result = cli("why", "homeless", "-o", "json")

    assert "no operator in namespace default keeps history" in result.stderr
    report = json.loads(result.stdout)
    assert report["cause"] == "Unschedulable"
    assert [span["stage"] for span in report["timeline"]] == ["queued", "scheduling"]
