"""Groups whose replicas span several hosts, with TPUs as logical resources."""

import json

import pytest

from support.cli import CASES, CHECKOUT
from support.manifests import cluster, head, workers

IDLE_HEAD = head(rayStartParams={"num-cpus": "0"})


def tpu_group(topology, replicas, **fields):
    selectors = {
        "cloud.google.com/gke-tpu-accelerator": "tpu-v5p-slice",
        "cloud.google.com/gke-tpu-topology": topology,
    }
    chips = {"resources": {"limits": {"google.com/tpu": "4"}}}
    return workers(replicas, chips, {"nodeSelector": selectors}, name="slice", **fields)


@pytest.mark.everywhere
@pytest.mark.real_ray
def test_the_hosts_of_a_slice_meet_by_name(cli):
    result = cli("run", CASES / "multi-host.yaml")

    assert "RESULT ids=0,1 peers=2 sum=3\n" in result.stdout
    assert json.loads(cli("why", "multi-host", "-o", "json").stdout)["cause"] == ""


@pytest.mark.slow
@pytest.mark.everywhere
@pytest.mark.real_ray
def test_jax_sums_across_two_hosts(cli):
    assert "hosts=2 sum=3\n" in cli("run", CHECKOUT / "examples/jax-two-hosts.yaml").stdout


def test_render_shows_a_replica_of_64_hosts(cli):
    big = cluster("big", tpu_group("4x8x8", 1, numOfHosts=64), head_group=IDLE_HEAD)

    result = cli("render", "-f", "-", "-o", "json", given=big)

    items = json.loads(result.stdout)["items"]
    hosts = [item for item in items if "hostname" in item["spec"]]
    names = [f"{host['spec']['hostname']}.{host['spec']['subdomain']}" for host in hosts]
    assert names == [f"slice-0-{rank}.big-headless" for rank in range(64)]
    assert ("Service", "big-headless") in [(i["kind"], i["metadata"].get("name")) for i in items]
    labels = [host["metadata"]["labels"] for host in hosts]
    assert len({label["ray.io/worker-group-replica-name"] for label in labels}) == 1
    for rank, host in enumerate(hosts):
        env = {item["name"]: item.get("value") for item in host["spec"]["containers"][0]["env"]}
        assert env["TPU_WORKER_ID"] == labels[rank]["ray.io/replica-host-index"] == str(rank)
        assert env["TPU_WORKER_HOSTNAMES"] == env["HELIOSTAT_HOSTS"] == ",".join(names)
    assert result.stderr == ""


def test_check_gives_the_corrected_fields_and_accepts_them(cli):
    mistaken = cluster("two", tpu_group("2x2x2", 2, minReplicas=2, maxReplicas=2))

    warnings = cli("check", "-f", "-", given=mistaken).stderr

    fields = "numOfHosts: 2, replicas: 1, minReplicas: 1, maxReplicas: 1"
    assert f"set {fields} [warning: TpuTopologyMismatch]\n" in warnings
    assert 'set num-cpus: "0" [warning: HeadTakesTasks]\n' in warnings

    group = tpu_group("2x2x2", 1, numOfHosts=2, minReplicas=1, maxReplicas=1)
    corrected = cluster("two", group, head_group=IDLE_HEAD)
    assert "warning" not in cli("check", "-f", "-", given=corrected).stderr
