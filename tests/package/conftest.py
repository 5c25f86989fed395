"""These tests take dist/, as ./dev package wrote it. They install with the network, and start Ray
only inside tools/offline."""

import pytest

from support.release import DIST, VERSION, shell


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """The prefix that each processor's tarball was unpacked into."""
    prefixes = {name: tmp_path_factory.mktemp(name) for name in ("amd64", "arm64")}
    for name, prefix in prefixes.items():
        shell("tar", "-xf", DIST / f"heliostat-{VERSION}-linux-{name}.tar.gz", cwd=prefix)
    return prefixes
