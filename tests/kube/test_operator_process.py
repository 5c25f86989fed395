"""`heliostat operator` as a process, on a control plane that has no other operator."""

import contextlib
import json
import os
import secrets

import pytest

from support.cli import CHECKOUT, Cli, await_text, eventually, finish
from support.control_plane import daemon
from support.kube import OPERATOR_COMMAND, fresh_namespace
from support.manifests import cluster, cluster_spec, cron_job, job, workers

pytestmark = pytest.mark.own_node


@pytest.fixture
def kubectl(own_control_plane):
    with fresh_namespace() as made:
        yield made
        for name in made.names("rayjobs"):  # No operator is left to lift their finalizers.
            made("patch", "rayjob", name, "--type=merge", '-p={"metadata": {"finalizers": null}}')


@contextlib.contextmanager
def running_operator(folder, *flags):
    """Runs an operator, and yields the path of its log."""
    with daemon([*OPERATOR_COMMAND, *flags], folder / "log"):
        yield folder / "log"


def test_a_dry_run_lists_what_the_operator_would_do_and_writes_nothing(cli, kubectl):
    def dry_run():
        return Cli(cli.folder)("operator", "-dry-run", f"-watch-namespace={kubectl.namespace}")

    kubectl.apply(cluster("new", workers(2)))
    before = kubectl.get("rayclusters,pods,services")

    lines = dry_run().stdout.splitlines()

    subject = f"RayCluster {kubectl.namespace}/new: "
    assert sum(line.startswith(f"{subject}create Pod") for line in lines) == 3, lines
    assert sum(line.startswith(f"{subject}create Service") for line in lines) == 1, lines
    assert kubectl.get("rayclusters,pods,services") == before

    with running_operator(cli.folder):
        eventually(lambda: "nothing would change" in dry_run().stderr)
    assert len(kubectl.names("pods")) == 3


def test_the_config_file_applies_as_the_operator_runs(kubectl, tmp_path):
    def publish(text):
        """Replaces the file in the way that the kubelet updates a mounted ConfigMap."""
        version = tmp_path / secrets.token_hex(4)
        version.mkdir()
        (version / "config.yaml").write_text(text)
        (tmp_path / "next").symlink_to(version)
        os.replace(tmp_path / "next", tmp_path / "data")

    def label_of_new_pod(name):
        kubectl.apply(cluster(name))
        (pod,) = eventually(lambda: kubectl.get("pods", "-l", f"ray.io/cluster={name}"))
        return pod["metadata"]["labels"]["edit"]

    publish("defaultPodLabels: {edit: first}")
    (tmp_path / "config.yaml").symlink_to("data/config.yaml")
    with running_operator(tmp_path, f"--config={tmp_path}/config.yaml") as log:
        assert label_of_new_pod("one") == "first"

        publish("defaultPodLabels: {edit: second}\nqps: 7")
        eventually(lambda: "a change to qps needs a restart" in log.read_text())
        assert label_of_new_pod("two") == "second"

        publish("defaultPodLables: {edit: third}")
        eventually(lambda: "config.yaml:1:1: defaultPodLables" in log.read_text())
        assert "keeping the last good settings" in log.read_text()
        assert label_of_new_pod("three") == "second"


def test_a_kind_or_a_namespace_that_cannot_be_listed_stops_no_other_job(cli_as, kubectl, tmp_path):
    rays = "rayjobs,rayclusters,rayjobs/status,rayclusters/status"
    user = kubectl.token_for(
        ("get,list,watch,create,patch,delete", f"pods,{rays}"),
        ("get,create,patch", "services,secrets"),
    )
    flags = [*cli_as(user).flags[:2], f"--watch-namespace={kubectl.namespace},default"]
    kubectl.apply(job("served", "true", cluster_spec(workers(1), authOptions={"mode": "token"})))

    with running_operator(tmp_path, *flags) as log:
        eventually(lambda: len(kubectl.names("pods")) == 2)

        assert len(kubectl.names("services,secrets")) == 2
        assert "cannot watch ingresses" in log.read_text()


def test_optional_objects_settle_and_doctor_lists_the_open_clusters(cli, kubectl, tmp_path):
    rules = [{"to": [], "ports": [{"port": 53}]}, {"to": [{"podSelector": {"matchLabels": {}}}]}]
    policy = {"head": {"egressRules": rules}}
    storage = {"backend": "rocksdb", "storage": {"size": "1024Mi"}}
    watch = f"--watch-namespace={kubectl.namespace}"
    kubectl.apply(
        cluster("guarded", workers(1), networkPolicy=policy, gcsFaultToleranceOptions=storage),
        cluster("new"),
        cluster("opted-out", authOptions={"mode": "disabled"}),
    )

    def has_settled():
        lines = Cli(tmp_path)("operator", "--dry-run", watch).stdout.splitlines()
        return all(": warn: " in line for line in lines)

    flags = ["--default-token-auth", "--feature-gates=RayMultiHostIndexing=false"]
    with running_operator(tmp_path, watch, *flags) as log:
        eventually(has_settled)

    assert "RayMultiHostIndexing=false has no effect here" in log.read_text()
    assert "differs from the spec" not in log.read_text()
    assert kubectl.names("networkpolicies,pvc,secrets") == {
        *("guarded-head", "guarded-workers-workers", "guarded-gcs-pvc", "guarded", "new")
    }
    assert (
        f"any pod can run code on {kubectl.namespace}/opted-out\n"
        in cli("doctor", code=None).stdout
    )


@pytest.mark.slow
def test_a_kind_is_off_without_its_crd_or_with_its_gate_false(cli, kubectl, tmp_path):
    def is_served():
        return "runs next in" in cli("why", "cronjob/yearly").stdout

    watch = f"--watch-namespace={kubectl.namespace}"
    kubectl("delete", "crd", "raycronjobs.ray.io")
    kubectl.apply(cluster("first"))
    with running_operator(tmp_path, watch) as log:
        eventually(lambda: kubectl.names("pods"))
        assert "raycronjobs: the cluster has no CRD for this kind" in log.read_text()
        eventually(lambda: "nothing would" in Cli(tmp_path)("operator", "--dry-run", watch).stderr)
        kubectl("apply", "-f", CHECKOUT / "deploy/crds/raycronjobs.yaml")
        kubectl.await_crds()
        cli.apply(cron_job("yearly", "@yearly", job("any", "true")))
        eventually(is_served)

    kubectl("annotate", "raycronjob", "yearly", "heliostat/next-schedule-time-")
    kubectl.apply(cluster("second"))
    with running_operator(tmp_path, watch, "--feature-gates=RayCronJob=false"):
        eventually(lambda: len(kubectl.names("pods")) == 2)
        assert not is_served()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["stop", "suspend", "delete"])
def test_a_command_says_when_no_operator_acts_on_it(cli, kubectl, tmp_path, command):
    manifest = job("orphan", "true")
    manifest["metadata"]["finalizers"] = ["ray.io/rayjob-finalizer"]
    kubectl.apply(manifest)

    waiting = cli.start(command, "job/orphan")

    await_text(waiting.stderr, "no operator has acted on RayJob orphan")
    with running_operator(tmp_path):
        finish(waiting)


def test_a_replaced_job_goes_on_counting_its_attempts(cli, kubectl, tmp_path):
    def annotations():
        return kubectl.get("rayjob", "again")["metadata"].get("annotations", {})

    def replace(suspend):
        manifest["spec"]["suspend"] = suspend
        # A write of the operator's between kubectl's read and its write is a conflict.
        eventually(lambda: kubectl.attempt("replace", "-f-", given=json.dumps(manifest)).stdout)

    manifest = job("again", "true", submissionMode="SidecarMode")
    with running_operator(tmp_path):
        kubectl("create", "-f", "-", given=json.dumps(manifest))
        eventually(lambda: kubectl.names("pods"))
        cli("suspend", "again")
        replace(suspend=True)  # Only the operator's memory has the number now.
        cli("resume", "again")
        eventually(lambda: kubectl.names("pods"))
    replace(suspend=False)  # And now only the cluster's name has it.
    assert annotations() == {}

    with running_operator(tmp_path):
        assert eventually(annotations)["heliostat/attempt"] == "2"
        assert "heliostat/ray-session" not in annotations()
