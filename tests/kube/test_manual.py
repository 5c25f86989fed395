"""The manual's pages about Kubernetes. tests/package also follows the lesson's installation."""

import json
import os

import pytest
import yaml

from support.cli import CHECKOUT, PROGRAM, eventually
from support.release import VERSION, shell
from support.transcript import DOCS, code_blocks, reading


@pytest.fixture
def reader(kubectl, tmp_path):
    """Its kubeconfig has the context `my-cluster`, whose namespace is the test's."""
    config = json.loads(kubectl("config", "view", "--minify", "--flatten", "-o", "json"))
    config["contexts"][0]["name"] = config["current-context"] = "my-cluster"
    config["contexts"][0]["context"]["namespace"] = kubectl.namespace
    (tmp_path / "config").write_text(json.dumps(config))
    (tmp_path / "line").mkdir()
    env = {**os.environ, "HOME": str(tmp_path), "KUBECONFIG": str(tmp_path / "config")}
    env["PATH"] = f"{PROGRAM.parent}:{env['PATH']}"
    with reading(cwd=tmp_path / "line", env=env) as made:
        yield made


def test_the_lesson(reader):
    reader.save_files(DOCS / "lessons/first-job.md")
    reader.follow(DOCS / "lessons/kubernetes.md", "## Run the job")


@pytest.mark.slow
def test_the_guide_to_securing_a_cluster(reader):
    reader.follow(DOCS / "guides/secure-a-cluster.md")


@pytest.mark.slow
def test_the_guide_for_a_team_has_valid_values_and_enough_rights(kubectl, cli_as):
    files = {title: text for _, title, text in code_blocks(DOCS / "guides/run-for-a-team.md")}
    role, binding = yaml.safe_load_all(
        files["team.yaml"].replace("namespace: vision", f"namespace: {kubectl.namespace}")
    )
    binding["subjects"][0]["name"] = f"system:serviceaccounts:{kubectl.namespace}"
    kubectl.apply(role, binding)
    member = cli_as(kubectl.token_for())

    def rights():
        checks = json.loads(member("doctor", "-o", "json", code=None).stdout)
        return next(check["status"] for check in checks if check["check"] == "rights")

    made = shell("helm", "template", CHECKOUT / "deploy/chart", "-f-", input=files["values.yaml"])
    assert f"registry.example.com/heliostat:{VERSION}" in made
    assert "heliostat-tls" in made
    eventually(lambda: rights() == "ok")
    assert "pi is about 3.14" in member("run", CHECKOUT / "examples/pi.yaml").stdout
