"""These tests take the cluster of KUBECONFIG, and install the operator there from the chart."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
from pathlib import Path

import pytest

from support.cli import CHECKOUT, Cli, eventually
from support.fault_proxy import serving
from support.kube import Doorman, Kubectl


def pytest_runtest_setup(item):
    if item.get_closest_marker("own_node") and socket.gethostname() != "test-node":
        assert not os.environ.get("CI")
        pytest.skip("needs to run on the node of tools/test-cluster")


@pytest.fixture(scope="session")
def operator():
    """kubectl for the operator's namespace."""
    chart = ["heliostat", CHECKOUT / "deploy/chart", "-n", "heliostat", "--create-namespace"]
    settings = ["--set", "replicas=2", "--set", "config.retention.age=1d"]
    if socket.gethostname() == "test-node":
        volume = Path("/var/lib/heliostat")
        volume.mkdir(exist_ok=True)
        os.chown(volume, 65532, 65532)
        settings += ["--set", f"historyVolume.hostPath.path={volume}"]
    subprocess.run(["helm", "upgrade", "--install", *chart, *settings], check=True)
    kubectl = Kubectl("heliostat")
    kubectl("rollout", "status", "deployment/heliostat", "--timeout=120s")
    return kubectl


@contextlib.contextmanager
def fresh_namespace():
    kubectl = Kubectl(f"test-{secrets.token_hex(3)}")
    kubectl("create", "namespace", kubectl.namespace)
    eventually(lambda: kubectl.names("serviceaccounts"))
    try:
        yield kubectl
    finally:
        print(kubectl("get", "rayjobs,rayclusters,pods", "-o", "wide"))
        kubectl("delete", "rayjobs,rayclusters", "--all", "--timeout=90s")
        kubectl("delete", "pods", "--all", "--grace-period=1", "--wait=false")
        kubectl("delete", "namespace", kubectl.namespace, "--wait=false")


@pytest.fixture
def kubectl(operator):
    with fresh_namespace() as made:
        yield made


@pytest.fixture(scope="module")
def module_kubectl(operator):
    with fresh_namespace() as made:
        yield made


@pytest.fixture
def cli(kubectl, tmp_path):
    context = kubectl("config", "current-context").strip()
    return Cli(tmp_path, flags=["--context", context, "-n", kubectl.namespace])


@pytest.fixture
def cli_as(kubectl, tmp_path):
    """Gives a CLI whose kubeconfig has this user, and these changes to its cluster."""

    def make(user, **changes):
        config = json.loads(kubectl("config", "view", "--minify", "--flatten", "-o", "json"))
        config["users"][0]["user"] = user
        config["clusters"][0]["cluster"].update(changes)
        path = tmp_path / f"config-{secrets.token_hex(3)}"
        path.write_text(json.dumps(config))
        return Cli(tmp_path, flags=["--kubeconfig", path, "-n", kubectl.namespace])

    return make


@pytest.fixture
def no_operator(operator):
    operator("scale", "deployment/heliostat", "--replicas=0")
    eventually(lambda: not operator.names("pods"))
    yield
    operator("scale", "deployment/heliostat", "--replicas=2")
    operator("rollout", "status", "deployment/heliostat")


@pytest.fixture
def doorman():
    with serving(Doorman()) as server:
        yield server
