"""The unpacked programs on real Ray, away from the checkout."""

import os
import shlex

import pytest

from support.release import OFFLINE, attempt, shell


@pytest.fixture(scope="module")
def user(unpacked, tmp_path_factory):
    """How to run a command as someone who has the tarball, and has followed its advice."""
    folder = tmp_path_factory.mktemp("user")
    path = f"{unpacked['amd64']}/bin:/usr/sbin:/usr/bin"
    options = {"cwd": folder, "env": {**os.environ, "PATH": path, "HELIOSTAT_HOME": str(folder)}}
    refusal = attempt(OFFLINE, "heliostat", "run", "--", "true", **options).stderr
    shell(*shlex.split(refusal.partition("Run `")[2].partition("`")[0]), **options)
    return options


def test_the_tarball_runs_the_main_job(unpacked, user):
    job = unpacked["amd64"] / "share/doc/heliostat/examples/pi.yaml"

    assert "pi is about 3.14" in shell(OFFLINE, "heliostat", "run", job, **user)


def test_the_arm64_submitter_ships_code_and_gives_the_drivers_verdict(unpacked, user):
    (code := user["cwd"] / "code").mkdir()
    (code / "main.py").write_text("import ray; print(ray.get(ray.put('shipped'))); exit(7)")
    script = """PATH=$PWD/python/bin:$PATH
        ray start --head --num-cpus=1 --object-store-memory=100000000 >&2
        qemu-aarch64-static "$0" --connect-timeout=2m --working-dir=code -- python main.py"""

    result = attempt(
        OFFLINE, "sh", "-c", script, unpacked["arm64"] / "bin/heliostat-submit", **user
    )

    assert result.returncode == 7, result.stderr
    assert "shipped\n" in result.stdout
