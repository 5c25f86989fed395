"""KubeRay's kubectl plugin, which HELIOSTAT_TEST_KUBECTL_RAY names, against our operator."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from support.cli import await_text, eventually, finish
from support.kube import fresh_namespace
from support.manifests import IMAGE
from support.peers import peer

PLUGIN, pytestmark = peer("KUBECTL_RAY")
SHAPE = [f"--image={IMAGE}", "--head-cpu=100m", "--worker-cpu=100m"]
SHAPE += ["--head-memory=3Gi", "--worker-memory=2Gi"]


def start(kubectl, *words, **options):
    # `job submit` runs Ray's own command.
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [PLUGIN, "-n", kubectl.namespace, *map(str, words)]
    return subprocess.Popen(command, env=env, **pipes, **options)


def run(kubectl, *words):
    return finish(start(kubectl, *words)).stdout


@pytest.fixture(scope="module")
def made(operator):
    """kubectl for a namespace with the cluster `made`, from the plugin's `create cluster`."""
    with fresh_namespace() as kubectl:
        run(kubectl, "create", "cluster", "made", *SHAPE, "--worker-replicas=0", "--wait")
        yield kubectl


def test_version(operator):
    image = operator.get("pods")[0]["spec"]["containers"][0]["image"]

    assert f"operator version: {image.partition(':')[2]}" in run(operator, "version")


def test_scale_and_get(made):
    run(made, "scale", "cluster", "made", "--worker-group=default-group", "--replicas=1")
    made.await_status("raycluster", "made", readyWorkerReplicas=1)

    assert "ready" in run(made, "get", "cluster")
    assert "1/1" in run(made, "get", "workergroup")
    assert all(pod in run(made, "get", "node") for pod in made.names("pods"))

    run(made, "scale", "cluster", "made", "--worker-group=default-group", "--replicas=0")
    eventually(lambda: len(made.names("pods")) == 1)


def test_log(made, tmp_path):
    run(made, "log", "made", "--node-type=head", "--out-dir", tmp_path)

    assert {"stdout.log", "gcs_server.out"} <= {path.name for path in tmp_path.rglob("*")}


def test_session(made):
    with start(made, "session", "made", start_new_session=True) as session:
        try:
            await_text(session.stdout, "Forwarding from 127.0.0.1:8265")
            assert requests.get("http://127.0.0.1:8265/api/version", timeout=60).json()[
                "ray_version"
            ]
        finally:
            os.killpg(session.pid, 9)


def test_job_submit(kubectl, tmp_path):
    (tmp_path / "main.py").write_text("print('the answer is', 6 * 7)")
    flags = ["--name=sent", *SHAPE, "--worker-replicas=0", "--working-dir", tmp_path]

    output = run(kubectl, "job", "submit", *flags, "--", "python", "main.py")

    assert "the answer is 42" in output
    assert kubectl.await_job("sent")["jobStatus"] == "SUCCEEDED"
