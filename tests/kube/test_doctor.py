"""What `doctor` says of clusters that really lack something. No pod needs to run."""

import contextlib
import json
import subprocess

import pytest
import yaml

from support.cli import CHECKOUT, PROGRAM, Cli, eventually
from support.control_plane import empty_control_plane
from support.kube import fresh_namespace

pytestmark = pytest.mark.own_node

CHECKS = ["server", "crds", "operator", "rights", "open-clusters", "operator-rights"]
COMMAND_RULES = [
    {
        "apiGroups": ["ray.io"],
        "resources": ["rayjobs"],
        "verbs": ["get", "list", "watch", "create", "patch", "delete"],
    },
    {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get"]},
    {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]},
]


@pytest.fixture
def kubectl(own_control_plane):
    with fresh_namespace() as made:
        yield made


def doctor(cli, *words, code=0):
    found = json.loads(cli("doctor", "-o", "json", *words, code=code).stdout)
    assert all(bool(item["fix"]) == (item["status"] != "ok") for item in found), found
    return {item["check"]: item for item in found if item["check"] in CHECKS}


def unwell(found):
    return {check: item["status"] for check, item in found.items() if item["status"] != "ok"}


def write_kubeconfig(kubectl, file, token, **changes):
    config = json.loads(kubectl("config", "view", "--minify", "--flatten", "-o", "json"))
    config["users"][0]["user"] = {"token": token.strip()}
    config["clusters"][0]["cluster"].update(changes)
    config["contexts"][0]["context"]["namespace"] = kubectl.namespace
    file.write_text(json.dumps(config))
    return file


@pytest.fixture
def installed(cli, kubectl):
    """An operator for this namespace, whose pod never starts. Gives the pod's name."""
    cli("install", "--apply", "--watch-namespace", kubectl.namespace, "--image", "no/heliostat:0")
    (pod,) = eventually(lambda: kubectl.names("pods"))
    return pod


@contextlib.contextmanager
def process_of(pod, kubectl, folder):
    """The real operator, with the host name and the account that it would have in `pod`."""
    config = write_kubeconfig(kubectl, folder / "own", kubectl("create", "token", "heliostat"))
    flags = ["--metrics-addr=0", "--health-probe-bind-address=0", "--kubeconfig", config]
    command = [PROGRAM, "operator", *flags, "--watch-namespace", kubectl.namespace]
    renamed = ["unshare", "--uts", "sh", "-c", 'hostname "$0" && exec "$@"', pod]
    with subprocess.Popen([*renamed, *command]) as process:
        try:
            eventually(lambda: kubectl.names("leases"))
            yield process
        finally:
            process.terminate()


@pytest.fixture
def running(installed, kubectl, tmp_path):
    with process_of(installed, kubectl, tmp_path) as process:
        yield process


def deploy_stand_in(kubectl, name, image, *args):
    """A Deployment that counts as ready, though its pod is on no node."""
    labels = {"app.kubernetes.io/name": "kuberay-operator", "stand-in": name}
    container = {"name": "operator", "image": image, "args": list(args)}
    pod = {"nodeSelector": {"no-such": "node"}, "containers": [container]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    metadata = {"name": name, "labels": labels}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    kubectl.apply(
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}
    )
    (made,) = eventually(lambda: kubectl.names("pods", "-l", f"stand-in={name}"))
    ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
    kubectl("patch", "pod", made, "--subresource=status", "-p", json.dumps(ready))
    eventually(lambda: kubectl.status("deployment", name).get("readyReplicas"))


def test_a_healthy_cluster_passes(cli, kubectl, running):
    found = doctor(cli)

    assert list(found) == CHECKS and not unwell(found)
    assert found["server"]["message"].startswith("Kubernetes v1.")
    assert found["operator"]["message"] == (
        f"Heliostat's operator {kubectl.namespace}/heliostat is renewing its Lease, "
        f"and watches {kubectl.namespace}"
    )


def test_a_server_that_does_not_answer_or_does_not_know_us(kubectl, tmp_path):
    cli = Cli(tmp_path, flags=["--kubeconfig", tmp_path / "config"])

    write_kubeconfig(kubectl, tmp_path / "config", "stale", server="https://127.0.0.1:1")
    assert "cannot connect" in doctor(cli, code=1)["server"]["message"]

    write_kubeconfig(kubectl, tmp_path / "config", "stale")
    assert "Log in" in doctor(cli, code=1)["server"]["fix"]


def test_missing_crds_hide_no_other_check(tmp_path):
    with empty_control_plane(tmp_path) as kubectl:
        cli = Cli(tmp_path, flags=["--kubeconfig", tmp_path / "kubeconfig"])

        found = doctor(cli, code=1)

        assert found["crds"]["message"] == "ray.io/v1 has no RayJob and no RayCluster"
        assert unwell(found) == {"crds": "problem", "operator": "problem"}

        kubectl("apply", "-f", CHECKOUT / "deploy/crds/rayclusters.yaml")
        eventually(lambda: doctor(cli, code=1)["crds"]["message"] == "ray.io/v1 has no RayJob")


def test_no_operator(cli):
    assert unwell(doctor(cli, code=1)) == {"operator": "problem"}


@pytest.mark.slow
def test_an_operator_that_was_killed_still_holds_its_lease(cli, kubectl, running):
    running.kill()
    running.wait()

    found = doctor(cli, code=1)

    assert unwell(found) == {"operator": "problem"}
    assert f"kubectl -n {kubectl.namespace} logs deployment/heliostat" in found["operator"]["fix"]


def test_a_namespace_that_is_not_watched_and_does_not_exist(cli, running):
    found = doctor(cli, "-n", "no-such", code=1)

    assert unwell(found) == {"operator": "problem", "rights": "problem"}
    assert found["rights"]["message"] == "there is no namespace no-such"


def test_an_operator_that_lacks_a_right(cli, kubectl, running):
    def revoke(resource, verb):
        role = kubectl.get("role", "heliostat")
        next(rule for rule in role["rules"] if resource in rule["resources"])["verbs"].remove(verb)
        role["rules"] = [rule for rule in role["rules"] if rule["verbs"]]
        kubectl("replace", "-f", "-", given=json.dumps(role))
        kubectl.await_permission("heliostat", verb, resource, granted=False)

    revoke("events", "create")
    assert unwell(doctor(cli)) == {"operator-rights": "warning"}

    revoke("pods", "delete")
    found = doctor(cli, code=1)
    assert unwell(found) == {"operator-rights": "problem"}
    assert "may not delete pods; create events" in found["operator-rights"]["message"]


@pytest.mark.slow
def test_a_user_with_few_rights_is_told_which_to_ask_for(kubectl, running, tmp_path):
    config = write_kubeconfig(kubectl, tmp_path / "user", kubectl("create", "token", "default"))
    cli = Cli(tmp_path, flags=["--kubeconfig", config])
    account = f"--serviceaccount={kubectl.namespace}:default"
    kubectl("create", "rolebinding", "user", "--role=user", account)

    def grant(*rules):
        header = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role"}
        kubectl.apply({**header, "metadata": {"name": "user"}, "rules": [*COMMAND_RULES, *rules]})

    grant()
    kubectl.await_permission("default", "list", "pods")
    found = doctor(cli, code=1)
    assert unwell(found) == {"operator": "warning", "rights": "problem"}
    assert "you may not create pods/portforward;" in found["rights"]["message"]

    advised = yaml.safe_load(found["rights"]["fix"].split("\n", 1)[1])
    grant(
        *advised, {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["get"]}
    )
    kubectl.await_permission("default", "get", "leases")
    found = doctor(cli)
    assert unwell(found) == {"operator-rights": "warning"}
    assert found["operator"]["message"].startswith("Heliostat's operator")
    assert "you may not create subjectaccessreviews" in found["operator-rights"]["message"]


@pytest.mark.slow
def test_kuberay_with_leader_election_off_and_then_ours_beside_it(
    cli, kubectl, installed, tmp_path
):
    flags = ["--enable-leader-election=false", "--watch-namespace", f"other,{kubectl.namespace}"]
    deploy_stand_in(kubectl, "kuberay-operator", "no/kuberay/operator:0", *flags)

    found = doctor(cli)
    assert not unwell(found)
    assert found["operator"]["message"].startswith("KubeRay's operator")
    assert "leader election off" in found["operator"]["message"]

    with process_of(installed, kubectl, tmp_path):
        assert "at once" in doctor(cli, code=1)["operator"]["message"]
