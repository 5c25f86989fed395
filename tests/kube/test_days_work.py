"""A day's work without YAML, on real pods."""

import ssl

import pytest

from support import certificates
from support.cli import eventually
from support.days_work import sdk_environment, work_in_notebook, work_with_commands, work_with_sdk
from support.fault_proxy import serving
from support.inbox import Inbox
from support.kube import NODE_ADDRESS
from support.manifests import data_object, job, ray_object


@pytest.fixture
def inbox(operator, tmp_path):
    """An HTTPS webhook, whose URL and authority the operator reads from a Secret."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificates.issue(tmp_path))
    with serving(Inbox(NODE_ADDRESS), tls) as server:
        files = {
            "url": f"https://{server.address}/hook",
            "ca.crt": certificates.AUTHORITY.read_text(),
        }
        operator.apply(data_object("Secret", "hooks", stringData=files))
        with operator.configured(
            "notificationSecret=hooks",
            "env.SSL_CERT_FILE=/notifications/ca.crt",
            "config.notifications.receivers[0].webhookFile=/notifications/url",
        ):
            yield server
        operator("delete", "secret", "hooks")


@pytest.fixture
def target(kubectl):
    return {"context": kubectl("config", "current-context").strip(), "namespace": kubectl.namespace}


@pytest.mark.slow
@pytest.mark.own_node
@pytest.mark.disruptive
def test_with_commands(cli, inbox):
    work_with_commands(cli, inbox)


@pytest.mark.slow
@pytest.mark.own_node
@pytest.mark.disruptive
def test_with_the_sdk(cli, inbox, target):
    with sdk_environment(cli):
        work_with_sdk(cli, inbox, target)


@pytest.mark.slow
def test_in_a_notebook(cli, target):
    with sdk_environment(cli):
        work_in_notebook(cli, **target)


def test_a_sweep_takes_turns_on_a_cluster_that_then_goes_idle(cli, on_stand_in):
    spec = on_stand_in(job("any", "true"))["spec"]["rayClusterSpec"]
    flags = ["--max-running-jobs=1", "--idle-timeout=1s", "--detach"]
    cli("up", "team", "-", *flags, given=ray_object("RayCluster", "team", spec))
    alone = "mkdir /tmp/turn && sleep 0.3 && rmdir /tmp/turn && echo heliostat-metrics: n=$n"

    cli("run", "--cluster=team", "--name=tune", "--matrix=n=2,1", "--", alone)

    ranked = cli("get", "jobs", "--sort-by=metrics.n").stdout.splitlines()[1:]
    assert [line.split()[1] for line in ranked] == ["tune-2@1", "tune-1@1"]
    eventually(lambda: cli.status("cluster", "team").get("state") == "suspended")


@pytest.mark.slow
def test_a_kept_cluster_passes_to_a_job_of_the_same_name(cli, on_stand_in):
    manifest = on_stand_in(job("loop", "hostname"))
    first = cli.run(manifest, "--keep")

    second = cli.run(manifest)

    assert "reusing cluster" in second.stderr
    assert second.stdout.splitlines()[-1] == first.stdout.splitlines()[-1]
    eventually(lambda: cli.get("clusters") == [])


@pytest.mark.slow
def test_the_cluster_of_a_sweep_goes_by_itself_and_comes_back_for_a_rerun(cli, on_stand_in):
    cli.run(on_stand_in(job("tune", "exit $n")), "--matrix=n=0,3", "--max-parallel=2", code=3)
    assert len(cli.get("clusters")) == 1
    eventually(lambda: cli.get("clusters") == cli.get("pods") == [])

    assert "tune-2@2" in cli("rerun", "--failed", "-l", "heliostat/sweep=tune", "--", "true").stdout
