"""These tests take dist/, as ./dev package wrote it. They install with the network, and start Ray
only inside tools/offline."""

import shutil
import ssl

import pytest

from support.debian import copy_of
from support.release import DIST, VERSION, shell


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """The prefix that each processor's tarball was unpacked into."""
    prefixes = {name: tmp_path_factory.mktemp(name) for name in ("amd64", "arm64")}
    for name, prefix in prefixes.items():
        shell("tar", "-xf", DIST / f"heliostat-{VERSION}-linux-{name}.tar.gz", cwd=prefix)
    return prefixes


@pytest.fixture(scope="session")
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
def debian(pristine):
    with copy_of(pristine) as made:
        yield made
