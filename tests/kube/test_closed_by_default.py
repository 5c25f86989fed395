"""Clusters that get a token with no word about it in a manifest."""

import urllib.error
import urllib.request

import pytest

from support.cli import finish
from support.manifests import job

pytestmark = [pytest.mark.slow, pytest.mark.own_node]


def assert_wants_token(kubectl, name):
    address = kubectl.status("rayjob", name)["rayClusterStatus"]["head"]["podIP"]
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(f"http://{address}:8265/api/jobs/")


def test_a_command_with_no_manifest_gets_a_token(cli, kubectl, doorman):
    command = cli.start("run", "--", doorman.entrypoint("quick"))
    doorman.await_arrival("quick")
    (name,) = kubectl.names("rayjobs")

    assert_wants_token(kubectl, name)
    doorman.door.set()
    assert "before\nafter\n" in finish(command).stdout


@pytest.mark.disruptive
def test_one_chart_value_gives_every_new_cluster_a_token(kubectl, operator, doorman):
    with operator.configured("defaultTokenAuth=true"):
        kubectl.apply(job("plain", doorman.entrypoint("plain"), submissionMode="SidecarMode"))
        doorman.await_arrival("plain")

        assert_wants_token(kubectl, "plain")
        doorman.door.set()
        assert kubectl.await_job("plain")["jobStatus"] == "SUCCEEDED"
