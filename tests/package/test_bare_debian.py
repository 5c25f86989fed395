"""Each way to install Heliostat, on a bare Debian."""

import re
import shlex
import shutil

import pytest

from support.cli import CHECKOUT
from support.debian import copy_of
from support.release import DIST, OFFLINE, VERSION, attempt, shell

# A test here may build the whole project, and run its tests.
pytestmark = pytest.mark.timeout(3600)

IN_CLONE = f"cd '{CHECKOUT}';"


@pytest.fixture(scope="module")
def cloned(pristine):
    """With a clone in which ./dev demo has installed and built all that it needs."""
    with copy_of(pristine) as debian:
        shell("git", "clone", f"file://{CHECKOUT}", f"{debian.root}{CHECKOUT}")
        # It has the network, and stops short of Ray for want of this context.
        stopped = attempt(*debian.command(f"{IN_CLONE} HELIOSTAT_CONTEXT=none ./dev demo"))
        assert stopped.returncode == 125, stopped.stderr[-5000:]
        yield debian


def test_the_deb_runs_the_main_job_for_an_ordinary_user(debian):
    for file in (DIST / f"heliostat_{VERSION}_amd64.deb", OFFLINE):
        shutil.copy(file, debian.root / "opt")
    debian("apt-get -qq update; apt-get -qq install /opt/*.deb; useradd --create-home ada")
    as_user = "cd /home/ada; runuser -u ada -- heliostat"

    debian(f"{as_user} setup")
    run = f"{as_user} run --isolation=namespaces /usr/share/doc/heliostat/examples/pi.yaml"

    assert "pi is about 3.14" in debian(f"/opt/offline sh -c '{run}'")


def test_the_wheel_alone_has_the_program_the_sdk_and_the_page(debian):
    [wheel] = DIST.glob("*x86_64.whl")
    shutil.copy(wheel, debian.root / "opt")
    debian("apt-get -qq update; apt-get -qq install python3-venv; python3 -m venv /opt/env")

    debian("/opt/env/bin/pip install --no-index /opt/*.whl")

    check_installation(debian)


def check_installation(debian):
    probe = """
import heliostat, subprocess, urllib.request
print("jobs:", heliostat.list_jobs())
ui = subprocess.Popen(["/opt/env/bin/heliostat", "ui", "--no-browser"], stdout=subprocess.PIPE)
print(urllib.request.urlopen(ui.stdout.readline().decode().strip()).read().decode())
"""
    printed = debian(f"/opt/env/bin/python -c {shlex.quote(probe)}")
    assert "jobs: []" in printed
    assert "<title>Heliostat</title>" in printed


def test_pip_names_what_it_lacks_to_build_the_repository_and_then_builds_it(debian):
    shell("git", "clone", f"file://{CHECKOUT}", debian.root / "opt/source")
    debian("apt-get -qq update; apt-get -qq install git python3-venv; python3 -m venv /opt/env")
    install = "/opt/env/bin/pip install git+file:///opt/source"

    refusal = attempt(*debian.command(install))
    [advice] = re.findall(r"sudo (apt install .*)", refusal.stderr)
    debian(f"{advice} --yes; {install}")

    assert refusal.returncode == 1
    check_installation(debian)


def test_the_readmes_demo_works_in_a_clone(cloned):
    assert "pi is about 3.14" in cloned(f"{IN_CLONE} tools/offline ./dev demo")


def test_the_readmes_test_command_passes_in_a_clone(cloned):
    assert " passed" in cloned(f"{IN_CLONE} ./dev test")


def test_what_a_clone_installs_runs_the_main_job_without_it(cloned):
    shutil.copy(OFFLINE, cloned.root / "opt")
    cloned(f"{IN_CLONE} cmake --install build/release --prefix /opt/heliostat")
    # tools/offline has a HOME of its own.
    away = f"mount -t tmpfs hidden '{CHECKOUT}'; cd /opt/heliostat; export HELIOSTAT_HOME=/opt/own;"

    cloned(f"{away} bin/heliostat setup")
    run = "/opt/offline bin/heliostat run share/doc/heliostat/examples/pi.yaml"

    assert "pi is about 3.14" in cloned(f"{away} {run}")
