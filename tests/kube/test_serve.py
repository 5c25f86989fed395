"""The API server, as the chart deploys it."""

import re
import ssl

import pytest

from support import manifests
from support.api_server import Api, deploy, head_only, run_data_prep_kit, serving
from support.certificates import AUTHORITY, issue
from support.cli import Cli, eventually

pytestmark = pytest.mark.own_node


def served_certificate(address):
    host, _, port = address.partition(":")
    return ssl.get_server_certificate((host, int(port)))


@pytest.mark.slow
def test_data_prep_kit_runs_unchanged(kubectl):
    url = deploy(kubectl, "auth=none", "serviceName=kuberay-apiserver-service")
    # Templates take whole CPUs, so two cores have no room for a worker. Without the variable,
    # a race in gRPC often kills the server that Ray starts for a client.
    output = run_data_prep_kit(url, kubectl.namespace, 0, "GRPC_ENABLE_FORK_SUPPORT=0")
    assert re.search(r"task ran on prep-head-\S+ \['--title=two words'\]", output)
    log = kubectl("logs", "deployment/ours-api")
    assert "DELETE" in log
    host = f"kuberay-apiserver-service.{kubectl.namespace}.svc.cluster.local:8888"
    Api(url, namespace=kubectl.namespace)("GET", "clusters", headers={"Host": host})


def test_a_cluster_that_cannot_start_says_why(kubectl):
    kubectl("create", "secret", "generic", "key", "--from-literal=token=sesame")
    api = Api(deploy(kubectl, "auth=token", "tokenSecret=key"), "sesame", kubectl.namespace)
    api.create("compute_templates", "vast", cpu=1000, memory=1)
    api.create("clusters", "stuck", clusterSpec=head_only("vast"))

    def reasons():
        return {event["reason"] for event in api("GET", "clusters/stuck").get("events", [])}

    eventually(lambda: {"CreatedHeadPod", "Unschedulable"} <= reasons())


def test_the_chart_serves_https_with_a_tls_secret(kubectl, tmp_path):
    certificate, key = issue(tmp_path)
    kubectl("create", "secret", "tls", "tls", f"--cert={certificate}", f"--key={key}")
    address = deploy(kubectl, "auth=none", "tlsSecret=tls").removeprefix("http://")

    assert served_certificate(address) == certificate.read_text()


def test_a_renewed_certificate_is_served_with_no_restart(kubectl, tmp_path):
    certificate, key = issue(tmp_path)
    flags = ["--auth=none", f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}"]
    with serving(Cli(tmp_path), "--context=test", *flags) as url:
        api = Api(url, namespace=kubectl.namespace)
        assert api("GET", "clusters", verify=AUTHORITY) == {"clusters": []}

        issue(tmp_path)

        address = url.removeprefix("https://")
        eventually(lambda: served_certificate(address) == certificate.read_text())


@pytest.mark.parametrize("place", ["pod", "laptop"])
def test_callers_have_their_own_rights(kubectl, tmp_path, place):
    """The laptop's kubeconfig has an administrator's certificate, which callers must not borrow."""
    space = kubectl.namespace
    token = kubectl.token_for(("list,watch", "rayclusters"))["token"]
    kubectl.apply(manifests.cluster("idle", suspend=True))
    context = kubectl("config", "current-context").strip()
    with serving(Cli(tmp_path), "--context", context, "--auth", "kubernetes") as own:
        url = own if place == "laptop" else deploy(kubectl)
        api = Api(url, token, space)
        assert api("GET", "clusters") == {"clusters": []}
        assert api("GET", "jobs", status=403)["code"] == 7
        assert Api(url, token, "default")("GET", "clusters", status=403)["code"] == 7
        assert Api(url, "made-up", space)("GET", "clusters", status=401)["code"] == 16

        clusters = f"/apis/ray.io/v1/namespaces/{space}/rayclusters"
        assert api("DELETE", f"{clusters}/idle", status=403)["reason"] == "Forbidden"
        for path in (clusters, f"/api/v1/namespaces/{space}/services/idle-head-svc/proxy/"):
            assert Api(url, "made-up")("GET", path, status=401)["reason"] == "Unauthorized"
        with api.send(
            "GET", clusters, params={"watch": "true", "resourceVersion": "0"}, stream=True
        ) as watch:
            assert b'"name":"idle"' in next(watch.iter_lines(chunk_size=None))
