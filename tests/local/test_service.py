"""The background service and its store."""

import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import stat
import subprocess
import time
from pathlib import Path

import pytest

from support.cli import PROGRAM, await_text, eventually, finish
from support.contract import assert_keeps_contract
from support.machine import processes
from support.manifests import data_object, job, job_on


@pytest.mark.everywhere
def test_a_job_outlives_ten_kills_of_the_service(cli):
    lines_until_go = "while echo line $((n += 1)); [ ! -e go ]; do sleep 0.05; done"
    cli.run(job("sturdy", f"echo x >>starts; {lines_until_go}; echo $n >count"), "--detach")
    follower = cli.start("logs", "-f", "sturdy")

    # Half of the kills come while the cluster starts, and half while the driver runs.
    for kill in range(10):
        if kill == 5:
            eventually((cli.folder / "starts").exists)
        time.sleep(random.uniform(0, 0.5))
        cli("get", "jobs")
        cli.kill_service()
    (cli.folder / "go").touch()

    cli("wait", "sturdy")
    lines = [line for line in finish(follower).stdout.splitlines() if line.startswith("line")]
    count = int((cli.folder / "count").read_text())
    assert lines == [f"line {number + 1}" for number in range(count)]
    assert (cli.folder / "starts").read_text() == "x\n"


@pytest.mark.parametrize("first_request", ["read", "write"])
def test_a_command_that_reaches_a_dying_service_starts_another(cli, first_request):
    cli.apply(data_object("ConfigMap", "old"))
    dying = cli.service_pid()
    os.kill(dying, signal.SIGSTOP)
    name = {"name": "held"} if first_request == "read" else {"generateName": "held-"}
    manifest = cli.folder / "job.json"
    manifest.write_text(json.dumps({**job("held", "true", suspend=True), "metadata": name}))

    command = cli.start("apply", "-f", manifest)
    # The listener, and a connection that it has not taken.
    eventually(lambda: Path("/proc/net/unix").read_text().count(f"{cli.home}/service.sock") > 1)
    os.kill(dying, signal.SIGKILL)

    finish(command)
    assert len(cli.get("jobs")) == 1


def test_commands_that_race_get_one_private_service(cli):
    cli.home.chmod(0o755)

    for command in [cli.start("get", "jobs") for _ in range(8)]:
        finish(command)

    assert sum(f"service {cli.home}" in words for words in processes().values()) == 1
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in cli.home.iterdir())


@pytest.mark.everywhere
def test_the_first_command_makes_a_long_home_that_is_not_ascii(first_use_cli):
    cli = first_use_cli
    cli.env["HELIOSTAT_HOME"] = str(cli.folder / ("längé 目录 " * 12))

    assert "\n42\n" in cli("run", "--", "echo $((6 * 7))").stdout
    assert (cli.home / "store.db").exists()


def test_the_store_is_closed_once_the_pid_file_has_gone(cli):
    journal = cli.home / "store.db-wal"
    cli.apply(data_object("ConfigMap", "kept"))
    assert journal.exists()

    # In a pause it could close the store unseen.
    cli.await_service_exit(pause=0)

    assert not journal.exists()


@pytest.mark.parametrize("damage", [b"damage" * 1000, b""], ids=["garbled", "empty"])
def test_a_damaged_store_is_named_and_left_alone(cli, damage):
    cli.apply(data_object("ConfigMap", "kept"))
    cli.await_service_exit()
    store = cli.home / "store.db"
    whole = store.read_bytes()
    store.write_bytes(damage)

    assert str(store) in cli("get", "jobs", code=1).stderr

    assert store.read_bytes() == damage
    store.write_bytes(whole)
    assert cli("get", "configmaps", "-o", "name").stdout == "configmap/kept\n"


def test_the_service_keeps_the_contract_of_an_api_server(cli):
    cli.apply(data_object("ConfigMap", "first"))

    assert_keeps_contract("StoreContract", "CONTRACT_STORE", str(cli.home / "service.sock"))


def test_a_later_build_takes_over_a_running_job(cli):
    cli.run(
        job("kept", "echo x >>starts; echo $((6 * 7)); until [ -e go ]; do sleep 0.1; done"), "-d"
    )
    cli.await_output("kept", "\n42\n")
    old = cli.service_pid()
    later = shutil.copy(PROGRAM, cli.folder / "heliostat")
    os.utime(later, (0, PROGRAM.stat().st_mtime + 60))

    cli("get", "jobs", executable=later)

    new = cli.service_pid()
    eventually(lambda: old not in processes())
    assert os.readlink(f"/proc/{new}/exe") == str(later)
    (cli.folder / "go").touch()
    cli("wait", "kept")
    assert cli.service_pid() == new
    assert (cli.folder / "starts").read_text() == "x\n"


def send(number, pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


@pytest.mark.everywhere(quick=2)
def test_after_a_reboot_the_lost_attempt_is_retried_and_reused_ids_are_left_alone(cli):
    before = processes().keys()
    script = "echo attempt $HELIOSTAT_ATTEMPT; [ $HELIOSTAT_ATTEMPT = 2 ] || sleep 600"
    cli.run(job("phoenix", script, backoffLimit=1), "--detach")
    cli.await_output("phoenix", "\nattempt 1\n")

    ours = []
    while running := processes().keys() - before - set(ours):
        send(signal.SIGSTOP, running)
        ours = sorted([*ours, *running])
    send(signal.SIGKILL, ours)
    eventually(lambda: not any(Path(f"/proc/{pid}").exists() for pid in ours))
    bystanders = []
    for pid in ours:
        Path("/proc/sys/kernel/ns_last_pid").write_text(str(pid - 1))
        bystanders.append(subprocess.Popen(["sleep", "600"], user=cli.user))
    try:
        assert [bystander.pid for bystander in bystanders] == ours

        assert "the machine restarted" in cli("wait", "phoenix").stderr

        status = cli.status("job", "phoenix")
        assert (status["failed"], status["succeeded"]) == (1, 1)
        assert all(bystander.poll() is None for bystander in bystanders)
    finally:
        for bystander in bystanders:
            bystander.kill()
            bystander.wait()


@pytest.fixture
def small_disk(first_use_cli):
    home = first_use_cli.home
    home.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", home], check=True)
    first_use_cli.keep_service()
    yield first_use_cli
    first_use_cli.await_service_exit()
    subprocess.run(["umount", "--lazy", home], check=True)


@pytest.mark.parametrize("service_is_up", [True, False])
def test_a_full_disk_is_named_and_earlier_records_stay_whole(small_disk, service_is_up):
    cli = small_disk
    cli.apply(data_object("ConfigMap", "kept", data={"word": "whole"}))
    if not service_is_up:
        cli.await_service_exit()
    with contextlib.suppress(OSError), open(cli.home / "ballast", "wb", buffering=0) as ballast:
        while ballast.write(bytes(4096)):
            pass

    refusal = cli.apply(data_object("ConfigMap", "late", data={"a": "b" * 100_000}), code=1).stderr

    assert str(cli.home) in refusal
    assert "disk is full" in refusal
    assert [kept["data"] for kept in cli.get("configmaps")] == [{"word": "whole"}]
    (cli.home / "ballast").unlink()
    cli.apply(data_object("ConfigMap", "late"))
    assert cli("get", "configmaps", "-o", "name").stdout == "configmap/kept\nconfigmap/late\n"


@pytest.mark.slow
@pytest.mark.parametrize("ending", [["stop"], ["delete", "job"]], ids=["stop", "delete"])
def test_a_job_whose_log_fills_the_disk_is_named_and_can_be_ended(small_disk, ending):
    cli = small_disk
    command = cli.start_run(
        job("loud", "while :; do yes; sleep 0.01; done"), stdout=subprocess.DEVNULL
    )
    await_text(command.stderr, f"the disk under {cli.home} is full")

    cli(*ending, "loud")

    finish(command, 130)
    assert "the log of job loud is incomplete" in cli("logs", "loud", code=None).stderr
    # The space is free once the pods' folders have gone, which is after `run` has returned.
    eventually(lambda: not any(cli.home.glob("pods/*")))
    assert "\n42\n" in cli.run(job("next", "echo $((6 * 7))")).stdout


def test_the_service_stays_for_a_timer(cli):
    rules = [
        {"policy": policy, "condition": {"jobStatus": "SUCCEEDED", "ttlSeconds": seconds}}
        for policy, seconds in (("DeleteCluster", 0), ("DeleteSelf", 5))
    ]
    fields = {"shutdownAfterJobFinishes": False, "deletionStrategy": {"deletionRules": rules}}
    cli.apply(job("brief", "true", **fields))

    cli.await_service_exit()

    with contextlib.closing(sqlite3.connect(cli.home / "store.db")) as store:
        assert store.execute("SELECT name FROM objects").fetchall() == []


def test_retention_removes_ended_jobs_and_their_logs(cli):
    cli.run(job("loud", "seq 100000"))
    cli.run(job_on("absent", "quiet", "true", preRunningDeadlineSeconds=1), code=125)

    def retain(**limits):
        cli.configure(retention=limits)
        cli("get", "jobs")  # The service applies them as it leaves, so one must be up.
        cli.await_service_exit()

    assert list(cli.home.rglob("[0-9].log")) != []

    retain(size="100Ki")

    assert list(cli.home.rglob("[0-9].log")) == []
    cli("delete", "job", "loud")
    assert cli("get", "jobs", "--all", "-o", "name").stdout == "job/quiet\n"

    retain(age="1s")

    assert cli.get("jobs", "--all") == []
