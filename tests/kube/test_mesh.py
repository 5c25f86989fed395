"""Jobs whose pods a service mesh, or another webhook, has changed."""

import contextlib
import subprocess

import pytest

from support.cli import eventually
from support.manifests import IMAGE, cluster_spec, job, workers
from support.webhook import mutating_pods

pytestmark = pytest.mark.own_node


def sidecar(name, script, **fields):
    return {"name": name, "image": IMAGE, "command": ["bash", "-c", script], **fields}


def head_of(kubectl):
    (pod,) = kubectl.get("pods", "-l", "ray.io/node-type=head")
    return pod


def restarts(kubectl, container):
    status = head_of(kubectl)["status"]
    statuses = status.get("initContainerStatuses", []) + status["containerStatuses"]
    return next(each["restartCount"] for each in statuses if each["name"] == container)


@contextlib.contextmanager
def strict_mtls(operator):
    """Resets the operator's own connections to Ray, as a mesh does with those of an outsider."""
    sources = ",".join(pod["status"]["podIP"] for pod in operator.get("pods"))
    rule = ["FORWARD", "-s", sources, "-p", "tcp", "-m", "multiport", "--dports", "8265,52365"]
    rule += ["-j", "REJECT", "--reject-with", "tcp-reset"]
    subprocess.run(["iptables", "-I", *rule], check=True)
    try:
        yield
        counters = subprocess.check_output(["iptables", "-nvxL", "FORWARD"], text=True)
        assert any(int(line.split()[0]) for line in counters.splitlines() if "tcp-reset" in line)
    finally:
        subprocess.run(["iptables", "-D", *rule], check=True)


def test_a_proxy_that_comes_first_and_turns_the_operator_away_leaves_a_job_healthy(
    cli, kubectl, operator, on_stand_in, doorman, tmp_path
):
    def inject(spec):
        script = "trap exit TERM; echo proxy; until [ -e /tmp/crash ]; do sleep .1; done; exit 1"
        spec["containers"].insert(0, sidecar("proxy", script))

    with mutating_pods(kubectl, tmp_path, inject), strict_mtls(operator):
        kubectl.apply(on_stand_in(job("meshed", doorman.entrypoint("meshed"))))
        doorman.await_arrival("meshed")
        head = head_of(kubectl)["metadata"]["name"]
        kubectl.attempt("exec", head, "-c", "proxy", "--", "touch", "/tmp/crash")
        eventually(lambda: restarts(kubectl, "proxy"))
        assert "proxy" not in cli("logs", f"pod/{head}").stdout.splitlines()
        doorman.door.set()

        assert kubectl.await_job("meshed")["jobStatus"] == "SUCCEEDED"
    assert doorman.arrivals == ["meshed"]
    kubectl("delete", "rayjob", "meshed")
    assert cli("logs", "meshed").stdout.endswith("before\nafter\n")


@pytest.mark.parametrize("crashes", [1, pytest.param(5, marks=pytest.mark.slow)])
def test_a_native_sidecar_that_keeps_crashing_leaves_a_job_healthy(
    kubectl, on_stand_in, doorman, tmp_path, crashes
):
    def inject(spec):
        agent = sidecar("agent", "sleep 2; exit 1", restartPolicy="Always")
        spec["initContainers"] = [agent, *spec.get("initContainers", [])]

    spec = cluster_spec(workers(crashes // 5))
    with mutating_pods(kubectl, tmp_path, inject):
        kubectl.apply(on_stand_in(job("shaky", doorman.entrypoint("shaky"), spec)))
        doorman.await_arrival("shaky")
        # The kubelet doubles its delay each time, so each restart gets a wait of its own.
        for count in range(crashes):
            eventually(lambda count=count: restarts(kubectl, "agent") > count)
        (cluster,) = kubectl.get("rayclusters")
        assert "heliostat/startup-deaths" not in cluster["metadata"]["annotations"]
        doorman.door.set()

        assert kubectl.await_job("shaky")["jobStatus"] == "SUCCEEDED"
    assert doorman.arrivals == ["shaky"]


@pytest.mark.disruptive
@pytest.mark.slow
def test_a_sidecar_in_the_operators_pod_is_not_opened_to_callers(cli, operator, tmp_path):
    def inject(spec):
        spec["containers"].append(sidecar("proxy", "trap exit TERM; sleep 1d & wait"))

    with mutating_pods(operator, tmp_path, inject):
        operator("delete", "pods", "--all")
        operator.await_health()

    assert not operator.get("role", "heliostat-history-leader")["rules"]
    assert cli.get("jobs", "--all") == []
    operator("delete", "pods", "--all")
