"""A second control plane inside the test cluster, for tests that need no operator or other CRDs.

It shares only etcd with the first, under a prefix of its own. It has no nodes, so no pod runs.
"""

import contextlib
import json
import os
import secrets
import socket
import subprocess
from pathlib import Path
from unittest import mock

from support.cli import eventually
from support.failure_report import last_lines, shown_on_failure
from support.kube import NODE_ADDRESS, Kubectl
from support.machine import processes

CONTROLLERS = "deployment,garbagecollector,namespace,replicaset,serviceaccount"


def main_api_server_pid():
    """The process id of the test cluster's own API server."""
    return min(pid for pid, words in processes().items() if words.startswith("kube-apiserver"))


def free_port():
    with socket.create_server(("", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def daemon(command, log):
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    with process, shown_on_failure(f"The log of {command[0]}", lambda: last_lines(log, 20)):
        try:
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def empty_control_plane(folder):
    """Starts a control plane, points KUBECONFIG at it, and yields kubectl for it."""
    port = free_port()
    config = json.loads(Kubectl("default")("config", "view", "--flatten", "-o", "json"))
    config["clusters"][0]["cluster"]["server"] = f"https://{NODE_ADDRESS}:{port}"
    kubeconfig = folder / "kubeconfig"
    kubeconfig.write_text(json.dumps(config))
    # Reuse the main API server's command line. When a flag is repeated, its last value wins.
    api_server = Path(f"/proc/{main_api_server_pid()}/cmdline").read_text().split("\0")[:-1]
    api_server += [f"--secure-port={port}", f"--etcd-prefix=/{secrets.token_hex(4)}"]
    controllers = ["kube-controller-manager", f"--kubeconfig={kubeconfig}", "--secure-port=0"]
    controllers += ["--leader-elect=false", f"--controllers={CONTROLLERS}"]

    with (
        mock.patch.dict(os.environ, KUBECONFIG=str(kubeconfig)),
        daemon(api_server, folder / "api-server.log"),
    ):
        kubectl = Kubectl("default")
        eventually(lambda: kubectl.attempt("get", "--raw", "/readyz").returncode == 0)
        with daemon(controllers, folder / "controllers.log"):
            yield kubectl
