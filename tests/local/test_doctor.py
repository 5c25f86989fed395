"""What `doctor` says of machines that really lack something."""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support.cli import PROGRAM
from support.pythons import make_environment

pytestmark = pytest.mark.real_ray

CHECKS = ["config", "python", "ray", "processor", "flyte", "namespaces", "outbound", "disk"]
FOREIGN, FOREIGN_NUMBER = ("arm64", 183) if platform.machine() == "x86_64" else ("x86_64", 62)


@pytest.fixture
def cli(first_use_cli):
    """The Python is the one that owns `ray` on PATH, as on a machine that nobody has set up."""
    del first_use_cli.env["HELIOSTAT_PYTHON"]
    return first_use_cli


def by_check(text):
    found = json.loads(text)
    assert all(bool(item["fix"]) == (item["status"] != "ok") for item in found), found
    return {item["check"]: item for item in found}


def doctor(cli, *words, code=0):
    return by_check(cli("doctor", "-o", "json", *words, code=code).stdout)


def doctor_after(cli, script, *, code=0, unshare=(), through=""):
    """Runs it after `script`, whose mounts nobody else sees."""
    script = f'set -e; {script}; exec {through} "$0" doctor -o json'
    command = ["unshare", "--mount", *unshare, "sh", "-c", script, PROGRAM]
    result = subprocess.run(command, env=cli.env, cwd=cli.folder, capture_output=True, text=True)
    assert result.returncode == code, result.stdout + result.stderr
    return by_check(result.stdout)


def problems(found):
    return {check for check, item in found.items() if item["status"] == "problem"}


def write_foreign_program(path):
    program = bytearray(Path(shutil.which("true")).read_bytes())
    program[18:20] = FOREIGN_NUMBER.to_bytes(2, "little")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(program)
    path.chmod(0o755)


def test_a_healthy_machine_passes_and_nothing_is_started(cli):
    found = doctor_after(cli, "mkdir home; mount -t tmpfs -o size=10G tmpfs home")
    assert {check: item["status"] for check, item in found.items()} == dict.fromkeys(CHECKS, "ok")
    assert platform.python_version() in found["python"]["message"]
    assert "_raylet.so, raylet, gcs_server" in found["processor"]["message"]

    assert list(doctor(cli)) == CHECKS
    assert not list(cli.home.iterdir())


def test_a_python_with_no_ray_gets_its_fix_on_the_next_line(cli, tmp_path):
    make_environment(tmp_path)
    cli.env["PYTHONPATH"] = sysconfig.get_path("purelib")  # Pods do not inherit it.

    lines = cli("doctor", "--python", tmp_path, code=1).stdout.splitlines()

    assert lines[2].split()[:2] == ["problem", "ray"] and "it has no Ray" in lines[2]
    assert lines[3].split()[0] == "fix:" and f"{tmp_path}/bin/python -m pip install" in lines[3]
    assert lines[4].split()[:2] == ["ok", "processor"]


def test_a_missing_python_hides_no_other_check(cli):
    found = doctor(cli, "--python", "no-such-python", code=1)

    assert problems(found) == {"python"}
    assert list(found) == ["config", "python", "namespaces", "outbound", "disk"]
    assert problems(doctor(cli, "--python", shutil.which("true"), code=1)) == {"python"}


def test_ray_needs_its_extras(cli, tmp_path):
    make_environment(tmp_path, "2.54.0", extras=[])

    found = doctor(cli, "--python", tmp_path, code=1)

    assert problems(found) == {"ray"}
    assert "aiohttp" in found["ray"]["message"] and "ray[default]" in found["ray"]["fix"]


@pytest.mark.parametrize(
    ("version", "status"),
    [("2.9.3", "warning"), ("2.51.1", "warning"), ("2.52.0", "ok"), ("3.0.0.dev0", "ok")],
)
def test_a_ray_with_no_token_is_a_warning(cli, tmp_path, version, status):
    make_environment(tmp_path, version)

    ray = doctor(cli, "--python", tmp_path)["ray"]

    assert ray["status"] == status and version in ray["message"]


def test_a_python_for_another_processor(cli, tmp_path):
    write_foreign_program(tmp_path / "python")

    processor = doctor(cli, "--python", tmp_path / "python", code=1)["processor"]

    assert processor["status"] == "problem"
    assert f"python is for {FOREIGN}" in processor["message"]


def test_a_ray_for_another_processor_is_seen_through_a_shim(cli, tmp_path):
    write_foreign_program(make_environment(tmp_path, "2.54.0") / "core/src/ray/gcs/gcs_server")
    shim = tmp_path / "shim"
    shim.write_text(f'#!/bin/sh\nexec {tmp_path}/bin/python "$@"\n')
    shim.chmod(0o755)

    found = doctor(cli, "--python", shim, code=1)

    assert problems(found) == {"processor"}
    assert found["processor"]["message"].endswith(f", but gcs_server is for {FOREIGN}")


def test_the_machine_is_what_the_kernel_says_and_not_what_uname_does(cli):
    found = doctor_after(
        cli,
        f"mount -t tmpfs tmpfs /proc/sys/kernel; echo {FOREIGN} >/proc/sys/kernel/arch",
        code=1,
    )

    assert found["processor"]["message"].startswith(f"this machine is {FOREIGN}, but python")
    assert "Rosetta" in found["processor"]["fix"]


@pytest.mark.parametrize(
    ("mount", "status", "text"),
    [
        ("size=1G tmpfs home", "warning", "only 1"),
        ("size=1M tmpfs home; ! cat /dev/zero >home/filler", "problem", "only 0"),
        ("size=10G,ro tmpfs home", "problem", "Read-only"),
        ("size=10G,nr_inodes=1 tmpfs home", "problem", "No space left"),
    ],
)
def test_a_disk_that_is_short_of_room(cli, mount, status, text):
    script = f"mkdir home; mount -t tmpfs -o {mount}"

    found = doctor_after(cli, script, code=int(status == "problem"))

    assert found["disk"]["status"] == status and text in found["disk"]["message"]
    assert problems(found) <= {"disk"}


def test_a_home_that_cannot_be_made(cli):
    cli.home.touch()
    cli.env["HELIOSTAT_HOME"] += "/below"

    found = doctor(cli, code=1)

    assert problems(found) == {"disk"} and found["ray"]["status"] == "ok"


def test_refused_namespaces_are_a_warning_that_names_the_setting(cli):
    # The limit is that of this one user namespace.
    found = doctor_after(
        cli,
        "echo 0 >/proc/sys/user/max_user_namespaces",
        unshare=["--user", "--map-root-user"],
        through="setpriv --bounding-set=-all --inh-caps=-all",
    )

    assert found["namespaces"]["status"] == "warning"
    assert "sysctl -w user.max_user_namespaces=" in found["namespaces"]["fix"]


@pytest.mark.parametrize(
    ("program", "check", "package"),
    [("bwrap", "namespaces", "bubblewrap"), ("slirp4netns", "outbound", "slirp4netns")],
)
def test_a_missing_package_is_named(cli, program, check, package):
    found = doctor_after(cli, f"mount --bind /dev/null {os.path.realpath(shutil.which(program))}")

    assert found[check]["status"] == "warning"
    assert f"apt install {package}" in found[check]["fix"]


def test_a_missing_tun_device_is_not_blamed_on_a_package(cli):
    outbound = doctor_after(cli, "mount -t tmpfs tmpfs /dev/net")["outbound"]

    assert outbound["status"] == "warning" and "modprobe tun" in outbound["fix"]


def test_the_config_file_and_all_that_it_names(cli, tmp_path):
    make_environment(tmp_path / "bare")
    file = cli.home / "config.yaml"
    cli.home.mkdir()

    def check(text, code):
        file.write_text(text)
        found = doctor(cli, code=code)
        assert problems(found) == ({"config"} if code else set())
        return found["config"]["message"]

    def config(python, folder):
        rule = {"match": "ours/*", "python": str(python), "workingDir": str(folder)}
        return json.dumps({"images": [rule], "claims": {"data": str(folder)}})

    assert "maps 1 image and 1 claim" in check(config(sys.executable, tmp_path), 0)
    assert str(file) in check("images: [", 1)
    faults = check(config(tmp_path / "bare", tmp_path / "gone"), 1)
    assert "image ours/*: there is no folder" in faults
    assert "it has no Ray" in faults
    assert "claim data: there is no folder" in faults


def test_with_a_context_only_the_cluster_can_fail(cli):
    words = ["--python", "no-such-python", "--kubeconfig", "no-such-file"]

    found = doctor(cli, *words, code=1)

    assert problems(found) == {"server"} and found["python"]["status"] == "warning"
