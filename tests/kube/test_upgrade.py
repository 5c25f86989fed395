"""The last release's operator, CRDs and history volume, upgraded with Helm."""

import os
from pathlib import Path

import pytest

from support.cli import CHECKOUT, eventually
from support.release import LAST_RELEASE, VERSION, shell
from support.upgrade import Work, of_last_release

pytestmark = [pytest.mark.own_node, pytest.mark.disruptive, pytest.mark.slow]


def helm(command, *words):
    shell("helm", command, "heliostat", *words, "-n", "heliostat", "--wait")


def test_its_history_volume_opens_whole_and_its_running_job_finishes(
    cli, kubectl, uninstalled, doorman
):
    volume = Path("/var/lib/heliostat-last-release")
    volume.mkdir()
    os.chown(volume, 65532, 65532)
    kubectl("replace", "-f", LAST_RELEASE / "deploy/crds")
    helm("install", LAST_RELEASE / "deploy/chart", f"--set=historyVolume.hostPath.path={volume}")
    old = of_last_release(cli)
    eventually(lambda: old("get", "jobs", "--all", code=None).returncode == 0)
    work = Work(old, doorman.entrypoint("running"))

    images = f"--set=image=heliostat:{VERSION},submitterImage=heliostat-submit:{VERSION}"
    helm("upgrade", CHECKOUT / "deploy/chart", "--reset-then-reuse-values", images)

    work.check_after_upgrade(cli, doorman.door.set)
    assert doorman.arrivals == ["running"]
