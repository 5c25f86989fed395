"""These tests take the cluster of KUBECONFIG, and install the operator there from the chart.

Each test gets a namespace of its own, unless its module replaces the fixture `kubectl`.
"""

import copy
import json
import os
import secrets
from unittest import mock

import pytest

from support.cli import CHECKOUT, Cli, eventually
from support.control_plane import empty_control_plane
from support.failure_report import shown_on_failure
from support.fault_proxy import serving
from support.kube import ON_TEST_NODE, TEST_LABEL, Doorman, fresh_namespace
from support.manifests import annotated, cluster, data_object, workers
from support.outputs import FAR
from support.pythons import STAND_IN
from support.shared_operator import REPLICAS, Operator


def pytest_runtest_setup(item):
    if item.get_closest_marker("own_node") and not ON_TEST_NODE:
        assert not os.environ.get("CI"), "in CI, the tests must run on the test cluster's node"
        pytest.skip("needs to run on the node of tools/test-cluster")


@pytest.fixture(scope="session", autouse=True)
def scratch_caches(tmp_path_factory):
    """Keeps the files of kubectl, Helm and Heliostat out of the real home folder."""
    names = ["KUBECACHEDIR", *(f"XDG_{kind}_HOME" for kind in ("CACHE", "CONFIG", "DATA", "STATE"))]
    with mock.patch.dict(os.environ, dict.fromkeys(names, str(tmp_path_factory.mktemp("home")))):
        yield


@pytest.fixture(scope="session")
def operator(request, scratch_caches, tmp_path_factory):
    made = Operator(tmp_path_factory.mktemp("operator"), request.config.option.plain_start)
    with shown_on_failure("The operator's log", lambda: made.log(lines=150)):
        made.install()
        yield made
        if not ON_TEST_NODE:  # The test cluster is thrown away, with whatever is left in it.
            eventually(lambda: not made.names("namespaces", "-l", TEST_LABEL))


@pytest.fixture(autouse=True)
def healthy_operator_afterwards(request):
    """After a disruptive test, waits until the operator is healthy again."""
    if not request.node.get_closest_marker("disruptive"):
        yield
        return
    operator = request.getfixturevalue("operator")
    yield
    operator.await_health()


@pytest.fixture
def no_operator(request, operator):
    assert request.node.get_closest_marker("disruptive")
    operator.scale(0)
    yield
    operator.scale(REPLICAS)


@pytest.fixture
def uninstalled(request, operator):
    assert request.node.get_closest_marker("disruptive")
    operator.uninstall()
    yield
    operator.install()


@pytest.fixture
def kubectl(operator):
    with fresh_namespace() as made:
        yield made


@pytest.fixture(scope="session")
def shared_cluster(operator):
    """kubectl for a namespace with the real Ray cluster `shared`, which has token auth and TLS.

    It always has one worker in the group `fixed`. Ray's autoscaler may add one to `elastic`.
    """
    fixed = workers(1, name="fixed", minReplicas=1, maxReplicas=1, resources=FAR)
    elastic = workers(0, name="elastic", maxReplicas=1, resources={"CPU": "1", "special": "1"})
    small = {"requests": {"cpu": "50m"}}
    autoscaler = {"idleTimeoutSeconds": 1, "resources": small, "version": "v2"}
    fields = {"enableInTreeAutoscaling": True, "autoscalerOptions": autoscaler}
    fields |= {"tlsOptions": {"enabled": True}, "networkPolicy": {"mode": "DenyAllIngress"}}
    with fresh_namespace() as kubectl:
        manifest = cluster("shared", fixed, elastic, authOptions={"mode": "token"}, **fields)
        manifest = annotated(manifest, "debugger", "pdb")
        kubectl.apply(manifest)
        kubectl.await_status("raycluster", "shared", state="ready")
        yield kubectl
        # The garbage collector would give the autoscaler, which ignores SIGTERM, its full 30 s.
        kubectl("delete", "raycluster", "shared", "--cascade=orphan")


@pytest.fixture(scope="module")
def own_control_plane(tmp_path_factory):
    """While it lasts, KUBECONFIG names a control plane that has our CRDs and no operator."""
    with empty_control_plane(tmp_path_factory.mktemp("control-plane")) as kubectl:
        kubectl("apply", "-f", CHECKOUT / "deploy/crds")
        kubectl.await_crds()
        yield


@pytest.fixture
def on_stand_in(request, kubectl):
    """Gives a copy of a RayJob whose pods run the stand-in for Ray, unless --real-ray is given."""
    if request.config.option.real_ray:
        return copy.deepcopy
    kubectl.apply(data_object("ConfigMap", "stand-in", data={"ray": STAND_IN.read_text()}))
    volume = {"name": "stand-in", "configMap": {"name": "stand-in", "defaultMode": 0o755}}
    mount = {"name": "stand-in", "mountPath": "/home/ray/anaconda3/bin/ray", "subPath": "ray"}

    def convert(job):
        job = copy.deepcopy(job)
        spec = job["spec"]["rayClusterSpec"]
        for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
            pod = group["template"]["spec"]
            pod.setdefault("volumes", []).append(volume)
            pod["containers"][0].setdefault("volumeMounts", []).append(mount)
        return job

    return convert


@pytest.fixture
def cli(kubectl, tmp_path):
    context = kubectl("config", "current-context").strip()
    made = Cli(tmp_path, flags=["--context", context, "-n", kubectl.namespace])
    yield made
    made.end_commands()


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
def doorman():
    with serving(Doorman()) as server:
        yield server
