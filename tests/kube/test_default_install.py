"""The chart with no settings, in place of the operator that the other tests share."""

import os
import subprocess
from pathlib import Path

import pytest

from support.cli import CHECKOUT, await_text, eventually
from support.manifests import cluster, head, job

pytestmark = [pytest.mark.own_node, pytest.mark.disruptive, pytest.mark.slow]

RELEASE = ["heliostat", "-n", "heliostat"]
CLASS = {"name": "standard", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}


def helm(*words):
    return subprocess.check_output(["helm", *words], text=True)


@pytest.fixture
def default_storage_class(operator):
    """The test cluster has no provisioner, so the class has one volume, which is made here."""
    folder = Path("/var/lib/heliostat-claim")
    folder.mkdir(exist_ok=True)
    os.chmod(folder, 0o755)  # Only fsGroup lets the operator write there.
    node = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "Exists"}]}
    volume = {
        "storageClassName": "standard",
        "capacity": {"storage": "20Gi"},
        "accessModes": ["ReadWriteOnce"],
        "local": {"path": str(folder)},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [node]}},
    }
    header = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": CLASS}
    operator.apply(
        {**header, "provisioner": "kubernetes.io/no-provisioner"},
        {
            "apiVersion": "v1",
            "kind": "PersistentVolume",
            "metadata": {"name": "one"},
            "spec": volume,
        },
    )
    yield
    operator("delete", "pvc/heliostat-history", "pv/one", "storageclass/standard", "--wait=false")


def install():
    return helm("install", *RELEASE, CHECKOUT / "deploy/chart", "--wait")


def run_shipped_code(cli, on_stand_in):
    (cli.folder / "code").mkdir()
    (cli.folder / "code/greeting").write_text("hello from the laptop\n")
    eventually(lambda: cli("get", "jobs", "--all", code=None).returncode == 0)
    ran = cli.run(on_stand_in(job("shipped", "cat greeting")), "--working-dir", "code")
    assert "hello from the laptop" in ran.stdout
    cli("delete", "job", "shipped")


def test_with_no_storage_class_history_and_code_work_and_are_said_to_be_temporary(
    cli, uninstalled, on_stand_in
):
    assert "lost whenever the operator's pod is replaced" in install()

    run_shipped_code(cli, on_stand_in)

    assert "hello from the laptop" in cli("logs", "shipped").stdout
    assert "lost whenever the operator's pod is replaced" in cli("doctor", code=None).stdout


def test_with_a_default_class_nothing_is_lost_by_removing_and_installing_again(
    cli, kubectl, operator, uninstalled, default_storage_class, on_stand_in
):
    install()
    run_shipped_code(cli, on_stand_in)
    kubectl.apply(cluster("idle", head_group=head(pod={"nodeSelector": {"no-such": "node"}})))
    pods = eventually(lambda: kubectl.names("pods", "-l", "ray.io/cluster=idle"))

    operator.uninstall()
    install()

    assert kubectl.names("pods", "-l", "ray.io/cluster=idle") == pods
    eventually(lambda: "hello from the laptop" in cli("logs", "shipped", code=None).stdout)


def test_install_waits_for_the_operator_and_says_what_holds_it_up(cli, kubectl, uninstalled):
    install = ["install", "--apply", "--wait", "--watch-namespace", kubectl.namespace]

    with cli.start(*install, "--image=absent:1") as waiting:
        await_text(waiting.stderr, "cannot start")
        waiting.kill()

    assert "the operator is ready" in cli(*install).stderr
    assert kubectl.status("deployment", "heliostat")["readyReplicas"] == 1
