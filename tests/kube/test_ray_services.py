"""RayServices on Kubernetes, on real Ray Serve. The load goes through kube-proxy."""

import os
import signal

import pytest

from serve_load import APPLICATION, answer, steady_load
from support.cli import await_text, eventually, finish
from support.services import (
    CODE,
    NAME,
    await_cause,
    await_only_cluster,
    cluster_names,
    serve_config,
    service,
    start_on_kubernetes,
    why,
)

pytestmark = pytest.mark.own_node
SLOW = pytest.mark.slow


def notes_of(kubectl, reason):
    return [event["message"] for event in kubectl.get("events") if event["reason"] == reason]


@pytest.mark.disruptive
@pytest.mark.parametrize(
    ("slow_seconds", "worker_count"), [(5, 0), pytest.param(20, 1, marks=SLOW)]
)
def test_an_upgrade_loses_no_request_though_the_operator_is_killed(
    cli, kubectl, operator, slow_seconds, worker_count
):
    def version(name):
        return service(name, worker_count=worker_count, ray={"authOptions": {"mode": "token"}})

    url = start_on_kubernetes(cli, kubectl, version("1"))
    (old,) = cluster_names(cli)
    with steady_load(url, slow_seconds) as tally:
        kubectl.apply(version("2"))
        eventually(lambda: (why(cli)["pending"] or {}).get("applicationStatuses"))
        operator("delete", "pod", operator.leader(), "--force")
        new = await_only_cluster(cli)
    assert tally.failures == []
    assert (tally.answers[0], tally.answers[-1]) == ("1", "2")
    assert f"Deleted RayCluster {old}: it has been drained" in notes_of(
        kubectl, "DeletedRayCluster"
    )
    assert len(notes_of(kubectl, "UpdatedServeApplications")) <= 2
    assert kubectl.get("service", f"{NAME}-head-svc")["spec"]["selector"]["ray.io/cluster"] == new
    table = kubectl("get", "rayservices", "--no-headers")
    assert table.split() == [NAME, "Running", str(1 + worker_count)]


@SLOW
def test_run_ships_a_large_folder_and_keeps_its_address_across_an_upgrade(cli, kubectl):
    code = cli.folder / "code"
    code.mkdir()
    (code / "shipped.py").write_text(APPLICATION + "assert os.path.getsize('weights') == 3 << 20")
    (code / "weights").write_bytes(os.urandom(3 << 20))
    config = serve_config(import_path="shipped:app")
    kubectl.apply(CODE)
    run = cli.start_run(service("1", config), "--working-dir", code)
    url = run.stdout.readline().strip()
    assert answer(url) == "1"
    await_text(run.stdout, "Echo has started")

    # No one reads the replicas' logs meanwhile, and a full pipe must not hold up the requests.
    with steady_load(url, 5) as tally:
        cli("apply", "-f", "-", "--working-dir", code, given=service("2", config))
        await_only_cluster(cli)
    assert (tally.failures, tally.answers[-1]) == ([], "2")
    await_text(run.stdout, "Echo has started")

    cli("rollback", NAME)
    assert answer(url) == "1"
    run.send_signal(signal.SIGINT)
    finish(run, 130)
    assert kubectl.names("rayservices,rayclusters,pods") == set()


@SLOW
def test_an_upgrade_that_waits_for_gpus_says_so_and_recreate_frees_them(cli, kubectl):
    def version(name, **fields):
        made = service(name, **fields)
        head = made["spec"]["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]
        head["containers"][0]["resources"]["limits"] = {"nvidia.com/gpu": "5"}
        return made

    url = start_on_kubernetes(cli, kubectl, version("1"))
    kubectl.apply(version("2"))
    diagnosis = await_cause(cli, "Unschedulable")
    assert "5 nvidia.com/gpu" in diagnosis["summary"]
    assert "heliostat/upgrade-strategy to RollingUpdate or Recreate" in diagnosis["remedy"]
    assert answer(url) == "1"

    kubectl.apply(version("2", annotations={"heliostat/upgrade-strategy": "Recreate"}))
    await_only_cluster(cli)
    eventually(lambda: answer(url) == "2")
