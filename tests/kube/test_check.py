"""What `check` makes of a real cluster's nodes. No pod is started."""

import json
import subprocess
import sys

import pytest

from support.cli import CHECKOUT, Cli, eventually
from support.kube import Kubectl
from support.manifests import cluster, workers

pytestmark = pytest.mark.own_node

HUGE = {"resources": {"requests": {"cpu": "4000"}}}


@pytest.fixture
def kubectl():
    """`check` creates nothing, so it needs no operator and no namespace of its own."""
    default = Kubectl("default")
    eventually(lambda: default.names("serviceaccounts"))
    return default


def findings(cli, manifest, code):
    return json.loads(cli("check", "--strict", "-o", "json", "-", given=manifest, code=code).stdout)


def test_groups_that_fit_no_node_are_named(cli, kubectl):
    (node,) = kubectl.names("nodes")
    manifest = cluster(
        "x",
        workers(1, name="fits", pod={"nodeSelector": {"kubernetes.io/hostname": node}}),
        workers(1, HUGE, name="huge"),
        workers(1, name="picky", pod={"nodeSelector": {"pool": "none"}}),
    )

    huge, picky = findings(cli, manifest, code=1)

    assert huge["rule"] == picky["rule"] == "FitsNoNode"
    assert huge["message"].startswith(f"group huge fits no node: the closest, {node}, offers")
    assert "an autoscaler may add" in huge["message"]
    assert picky["field"] == "spec.workerGroupSpecs[2].template.spec.nodeSelector.pool"


@pytest.mark.disruptive
def test_a_taint_needs_a_toleration(cli, kubectl):
    manifest = cluster("x", workers(1, pod={"tolerations": [{"key": "team", "value": "ml"}]}))
    kubectl("taint", "nodes", "--all", "team=ml:NoSchedule")
    try:
        (found,) = findings(cli, manifest, code=1)
    finally:
        kubectl("taint", "nodes", "--all", "team-")

    assert found["message"].startswith("the head fits no node")
    assert "team=ml:NoSchedule" in found["message"]


def test_a_user_who_may_not_list_nodes_gets_a_note(kubectl, tmp_path):
    config = json.loads(kubectl("config", "view", "--minify", "--flatten", "-o", "json"))
    config["users"][0]["user"] = {"token": kubectl("create", "token", "default").strip()}
    (tmp_path / "config").write_text(json.dumps(config))
    cli = Cli(tmp_path, flags=["--kubeconfig", tmp_path / "config"])

    (found,) = findings(cli, cluster("x", workers(1, HUGE)), code=0)

    assert (found["rule"], found["severity"]) == ("NodesNotChecked", "note")


def test_our_table_of_types_is_that_of_the_api_server(operator):
    document = operator("get", "--raw", "/openapi/v3/api/v1")
    command = [sys.executable, CHECKOUT / "tools/kubernetes_types.py"]

    table = subprocess.check_output(command, input=document, text=True)

    assert table == (CHECKOUT / "src/api/core/kubernetes_types.yaml").read_text()
