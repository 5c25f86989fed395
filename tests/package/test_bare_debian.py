"""On a Debian 12 that has nothing but apt, so that nothing installed here hides a missing step."""

import os
import shutil
import ssl

import pytest

from support.cli import CHECKOUT
from support.release import DIST, OFFLINE, VERSION, attempt, shell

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


@pytest.fixture
def debian(pristine, tmp_path):
    shell("cp", "--archive", pristine, tmp_path / "root")
    yield Debian(tmp_path / "root")
    shutil.rmtree(tmp_path / "root")


def test_the_deb_runs_the_main_job_for_an_ordinary_user(debian):
    for file in (DIST / f"heliostat_{VERSION}_amd64.deb", OFFLINE):
        shutil.copy(file, debian.root / "opt")
    debian("apt-get -qq update; apt-get -qq install /opt/*.deb; useradd --create-home ada")
    as_user = "cd /home/ada; runuser -u ada -- heliostat"

    debian(f"{as_user} setup")
    run = f"{as_user} run --isolation=namespaces /usr/share/doc/heliostat/examples/pi.yaml"

    assert "pi is about 3.14" in debian(f"/opt/offline sh -c '{run}'")


def test_the_readmes_two_commands_work_in_a_clone(debian):
    # At the same path, so that the compiler's cache serves it.
    shell("git", "clone", f"file://{CHECKOUT}", f"{debian.root}{CHECKOUT}")
    inside = f"cd '{CHECKOUT}';"

    # It installs and builds with the network, and stops short of Ray for want of this context.
    stopped = attempt(*debian.command(f"{inside} HELIOSTAT_CONTEXT=none ./dev demo"))
    assert stopped.returncode == 125, stopped.stderr[-5000:]

    assert "pi is about 3.14" in debian(f"{inside} tools/offline ./dev demo")
    print(debian(f"{inside} ./dev test"))
