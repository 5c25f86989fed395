"""NetworkPolicies that a real agent enforces. HELIOSTAT_TEST_KUBE_ROUTER names kube-router."""

import os
import re
import subprocess

import pytest

from support.cli import eventually
from support.control_plane import daemon
from support.kube import NODE_ADDRESS
from support.manifests import IMAGE, cluster_spec, job, python, workers
from support.outputs import FAR
from support.peers import peer

KUBE_ROUTER, NEEDS_KUBE_ROUTER = peer("KUBE_ROUTER")
pytestmark = [*NEEDS_KUBE_ROUTER, pytest.mark.disruptive]

# The test cluster's DNS server is on the node.
DNS = {"egressRules": [{"ports": [{"port": 53, "protocol": "UDP"}]}]}
READ_ON_WORKER = python("""
    import ray
    read = ray.remote(resources={"far": 1})(lambda: open("greeting").read())
    print("read", ray.get(read.remote()))
    open("result", "w").write("kept")
""")


@pytest.fixture(autouse=True)
def enforcement(tmp_path):
    off = ["--run-router=false", "--run-service-proxy=false", "--enable-cni=false"]
    flags = [f"--kubeconfig={os.environ['KUBECONFIG']}", "--health-port=0", *off]
    with daemon([KUBE_ROUTER, *flags, "--service-cluster-ip-range=10.96.0.0/16"], tmp_path / "log"):
        yield
    rules = subprocess.check_output(["iptables-save", "-t", "filter"], text=True)
    others = re.sub(".*KUBE-(ROUTER|POD-FW|NWPLCY).*\n", "", rules)
    subprocess.run(["iptables-restore"], input=others, text=True, check=True)


def test_a_closed_cluster_gets_its_code_and_its_submitter_and_no_stranger(cli, kubectl, doorman):
    (cli.folder / "code").mkdir()
    (cli.folder / "code/greeting").write_text("hello")
    spec = cluster_spec(workers(1, resources=FAR), networkPolicy={"head": DNS, "worker": DNS})
    manifest = job("closed", READ_ON_WORKER, spec, shutdownAfterJobFinishes=False)
    kubectl("run", "stranger", f"--image={IMAGE}", "--command", "--", "sleep", "1d")

    cli.run(manifest, "--working-dir", "code", "--detach")

    assert kubectl.await_job("closed")["jobStatus"] == "SUCCEEDED"
    eventually(lambda: "read hello" in kubectl("logs", "job/closed"))
    cli("outputs", "closed", "--to", "copies")
    assert (cli.folder / "copies/result").read_text() == "kept"

    def connects(pod, host, port):
        probe = ["timeout", "3", "bash", "-c", f": </dev/tcp/{host}/{port}"]
        return kubectl.attempt("exec", pod, "--", *probe).returncode == 0

    head = kubectl.status("rayjob", "closed")["rayClusterStatus"]["head"]
    assert connects("stranger", NODE_ADDRESS, doorman.server_port)
    assert not connects("stranger", head["podIP"], 8265)
    assert not connects(head["podName"], NODE_ADDRESS, doorman.server_port)
