"""Routes, on a control plane that has their CRD, which HELIOSTAT_TEST_ROUTE_CRD names."""

from support.cli import Cli, eventually
from support.control_plane import daemon
from support.kube import OPERATOR_COMMAND, fresh_namespace
from support.manifests import cluster, head
from support.peers import peer

ROUTE_CRD, pytestmark = peer("ROUTE_CRD")


def test_a_route_with_tls_follows_the_manifest(own_control_plane, tmp_path):
    def published(**fields):
        return cluster("shown", head_group=head(**fields))

    def hosts():
        return [route["spec"].get("host") for route in kubectl.get("routes")]

    with fresh_namespace() as kubectl:
        kubectl("apply", "--server-side", "-f", ROUTE_CRD)
        eventually(lambda: "route.openshift.io" in kubectl("get", "--raw", "/apis"))
        with daemon(OPERATOR_COMMAND, tmp_path / "log"):
            kubectl.apply(published(enableIngress=True))
            (route,) = eventually(lambda: kubectl.get("routes"))
            assert route["spec"]["tls"]["termination"] == "edge"

            kubectl.apply(published(enableIngress=True, ingressOptions={"host": "ray.example"}))
            eventually(lambda: hosts() == ["ray.example"])
            eventually(lambda: "nothing would" in Cli(tmp_path)("operator", "--dry-run").stderr)
            assert not kubectl.names("ingresses")

            kubectl.apply(published())
            eventually(lambda: not hosts())
