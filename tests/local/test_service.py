"""The background service and its store."""

import os
import random
import signal
import stat
import subprocess
import time

from support.cli import CHECKOUT, eventually, finish
from support.machine import processes
from support.manifests import data_object, job


def service_pid(cli):
    try:
        return int((cli.home / "service.pid").read_text())
    except FileNotFoundError:
        return None


def test_a_job_outlives_ten_kills_of_the_service(cli):
    script = "echo x >>starts; for n in $(seq 60); do echo line $n; sleep 0.1; done"
    cli.run(job("sturdy", script), "--detach")
    follower = cli.start("logs", "-f", "sturdy")

    for _ in range(10):
        time.sleep(random.uniform(0, 2))
        cli("get", "jobs")
        os.kill(service_pid(cli), signal.SIGKILL)

    cli("wait", "sturdy")
    lines = [line for line in finish(follower).stdout.splitlines() if line.startswith("line")]
    assert lines == [f"line {number}" for number in range(1, 61)]
    assert (cli.folder / "starts").read_text() == "x\n"


def test_commands_that_race_get_one_private_service(cli):
    cli.home.mkdir(mode=0o755)

    for command in [cli.start("get", "jobs") for _ in range(8)]:
        finish(command)

    assert sum(f"service {cli.home}" in words for words in processes().values()) == 1
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in cli.home.iterdir())


def test_a_long_home_that_is_not_ascii_works(cli):
    cli.home = cli.folder / ("längé 目录 " * 12)
    cli.env["HELIOSTAT_HOME"] = str(cli.home)

    assert "\n42\n" in cli("run", "--", "echo $((6 * 7))").stdout


def test_a_damaged_store_is_named_and_left_alone(cli):
    cli.apply(data_object("ConfigMap", "kept"))
    eventually(lambda: not service_pid(cli))
    store = cli.home / "store.db"
    whole = store.read_bytes()
    store.write_bytes(b"damage" * 1000)

    assert str(store) in cli("get", "jobs", code=1).stderr

    assert store.read_bytes() == b"damage" * 1000
    store.write_bytes(whole)
    assert cli("get", "configmaps", "-o", "name").stdout == "configmap/kept\n"


def test_the_service_keeps_the_contract_of_an_api_server(cli):
    cli.apply(data_object("ConfigMap", "first"))
    env = {"CONTRACT_STORE": str(cli.home / "service.sock")}
    command = [CHECKOUT / "build/release/contract_tests", "--gtest_filter=StoreContract.*"]

    subprocess.run(command, env=env, check=True)
