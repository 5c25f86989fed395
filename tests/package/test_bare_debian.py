"""On a Debian 12 that has nothing but apt, so that nothing installed here hides a missing step."""

import contextlib
import os
import secrets
import shutil
import ssl

import pytest

from support.cli import CHECKOUT
from support.release import DIST, OFFLINE, VERSION, attempt, shell

# A test here may build the whole project, and run its tests.
pytestmark = pytest.mark.timeout(3600)

IN_CLONE = f"cd '{CHECKOUT}';"
# Not chroot, in which the kernel refuses user namespaces.
ENTER = """mount --rbind "$0" "$0" && cd "$0" && mount -t proc proc proc
    for folder in dev sys; do mount --rbind /$folder $folder; done
    mount --bind "$1" var/cache/ccache && pivot_root . mnt && umount --lazy /mnt || exit
    shift; "$@"; exit"""


class Debian:
    def __init__(self, root):
        self.root = root

    def command(self, script):
        compiled = shell("ccache", "--get-config=cache_dir").strip()
        variables = {
            "PATH": "/usr/sbin:/usr/bin",
            "HOME": "/root",
            "CCACHE_DIR": "/var/cache/ccache",
            "PIP_CERT": "/etc/authorities.crt",
            "NODE_EXTRA_CA_CERTS": "/etc/authorities.crt",
            **{name: value for name, value in os.environ.items() if name.endswith("_proxy")},
        }
        isolate = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
        clean = ["env", "-i", *map("=".join, variables.items())]
        return [*isolate, "sh", "-c", ENTER, self.root, compiled, *clean, "bash", "-ec", script]

    def __call__(self, script):
        return shell(*self.command(script))


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    root = tmp_path_factory.mktemp("pristine")
    shell("debootstrap", "--variant=minbase", "bookworm", root)
    root.chmod(0o755)
    (root / "var/cache/ccache").mkdir()
    # This machine's way to its package index.
    shutil.copy(ssl.get_default_verify_paths().cafile, root / "etc/authorities.crt")
    shutil.copy("/etc/hosts", root / "etc")
    yield root
    shutil.rmtree(root)


@contextlib.contextmanager
def copy_of(pristine):
    root = pristine.with_name("debian-" + secrets.token_hex(3))
    shell("cp", "--archive", pristine, root)
    try:
        yield Debian(root)
    finally:
        shutil.rmtree(root)


@pytest.fixture
def debian(pristine):
    with copy_of(pristine) as made:
        yield made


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
