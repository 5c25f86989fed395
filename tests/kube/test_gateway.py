"""Incremental upgrades through a real Gateway controller.

HELIOSTAT_TEST_TRAEFIK names Traefik's program, and HELIOSTAT_TEST_GATEWAY_CRDS the folder with the
CRDs of the Gateway API.
"""

import contextlib

import pytest

from serve_load import answer, steady_load
from support.cli import eventually
from support.control_plane import daemon
from support.kube import NODE_ADDRESS
from support.peers import peer
from support.services import (
    NAME,
    await_only_cluster,
    cluster_names,
    serve_config,
    service,
    start_on_kubernetes,
    why,
)

TRAEFIK, NEEDS_TRAEFIK = peer("TRAEFIK")
CRDS, NEEDS_CRDS = peer("GATEWAY_CRDS")
pytestmark = NEEDS_TRAEFIK + NEEDS_CRDS

GATEWAY_URL = f"http://{NODE_ADDRESS}:80"
ROUTE = f"{NAME}-httproute"


def gateway_object(kind, name, **spec):
    version = "gateway.networking.k8s.io/v1"
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


@pytest.fixture(autouse=True)
def traefik(kubectl, tmp_path):
    kubectl("apply", "--server-side", "-f", CRDS)
    kubectl.await_crds()
    controller = "traefik.io/gateway-controller"
    kubectl.apply(gateway_object("GatewayClass", "traefik", controllerName=controller))
    command = [TRAEFIK, "--entrypoints.web.address=:80", "--global.checknewversion=false"]
    command += [f"--providers.kubernetesgateway.namespaces={kubectl.namespace}"]
    command += [f"--providers.kubernetesgateway.statusaddress.ip={NODE_ADDRESS}"]
    with daemon(command, tmp_path / "traefik.log"):
        yield


def incremental(version, interval=3, **annotations):
    steps = {"maxSurgePercent": 50, "stepSizePercent": 25, "intervalSeconds": interval}
    strategy = {
        "type": "NewClusterWithIncrementalUpgrade",
        "clusterUpgradeOptions": {**steps, "gatewayClassName": "traefik"},
    }
    config = serve_config(deployment={"num_replicas": 2})
    ray = {"enableInTreeAutoscaling": True, "autoscalerOptions": {"resources": {}}}
    return service(version, config, 0, annotations, ray, upgradeStrategy=strategy)


def weights(kubectl):
    (rule,) = kubectl.get("httproute", ROUTE)["spec"]["rules"]
    return [backend["weight"] for backend in rule["backendRefs"]]


@contextlib.contextmanager
def load_on_both(url):
    """Sends load through the Gateway and through the stable Service, and allows no failure."""
    eventually(lambda: answer(GATEWAY_URL))
    with steady_load(GATEWAY_URL, 10) as routed, steady_load(url, 10) as direct:
        yield routed
    assert routed.failures == direct.failures == []


def test_traffic_moves_in_steps_and_no_request_is_lost(cli, kubectl):
    url = start_on_kubernetes(cli, kubectl, incremental("1"))
    seen = []

    def note_weights():
        now = weights(kubectl)
        seen.extend([now] * (now not in seen))
        return [50, 50] in seen and now == [100]

    with load_on_both(url) as routed:
        kubectl.apply(incremental("2"))
        eventually(note_weights)
        await_only_cluster(cli)
    assert [each for each in seen if min(each) and len(each) == 2] == [[75, 25], [50, 50], [25, 75]]
    # While the traffic was split, both versions answered in turn.
    split = routed.answers[routed.answers.index("2") :]
    assert split.count("1") > 20
    assert split[-1] == "2"


def test_a_rollback_through_a_shared_gateway_keeps_the_users_edits(cli, kubectl):
    listeners = [{"name": "web", "protocol": "HTTP", "port": 80}]
    shared = gateway_object("Gateway", "shared", gatewayClassName="traefik", listeners=listeners)
    kubectl.apply(shared)

    def version(name):
        return incremental(name, interval=15, **{"heliostat/gateway": "shared"})

    url = start_on_kubernetes(cli, kubectl, version("1"))
    first = cluster_names(cli)
    eventually(lambda: kubectl.names("httproutes"))
    timeouts = '[{"op": "add", "path": "/spec/rules/0/timeouts", "value": {"request": "5m"}}]'
    kubectl("patch", "httproute", ROUTE, "--type=json", "-p", timeouts)
    with load_on_both(url) as routed:
        kubectl.apply(version("2"))
        eventually(lambda: "2" in routed.answers)
        kubectl.apply(version("1"))
        eventually(lambda: why(cli)["state"] == "RollingBack")
        assert {await_only_cluster(cli)} == first
    assert routed.answers[-1] == "1"
    assert kubectl.names("gateways") == {"shared"}
    assert kubectl.get("httproute", ROUTE)["spec"]["rules"][0]["timeouts"] == {"request": "5m"}
