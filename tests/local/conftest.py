import contextlib
import os
import shutil
import signal
import socket
import tempfile
from pathlib import Path

import pytest

from support.cli import CHECKOUT, Cli, eventually
from support.machine import let_everyone_reach, processes

NOBODY = 65534
SLOW = pytest.mark.slow
SETUPS = [
    ("namespaces", None, "root"),
    ("none", NOBODY, "user"),
    ("namespaces", NOBODY, "user"),
    ("none", None, "root"),
]


def pytest_sessionstart():
    if socket.gethostname() != "offline":
        pytest.exit("these tests start Ray: run them with ./dev test, or inside tools/offline", 2)


def pytest_generate_tests(metafunc):
    """Tests marked `everywhere` run in each isolation, as root and as an ordinary user.

    All but the first `quick` of those runs count as slow.
    """
    mark = metafunc.definition.get_closest_marker("everywhere")
    if not mark:
        return
    isolations = mark.args or ("namespaces", "none")
    setups = [setup for setup in SETUPS if setup[0] in isolations]
    quick = mark.kwargs.get("quick", 1)
    params = [
        pytest.param((isolation, user), id=f"{isolation}-{name}", marks=[SLOW] * (index >= quick))
        for index, (isolation, user, name) in enumerate(setups)
    ]
    metafunc.parametrize("setup", params, indirect=True, scope="module")


@pytest.fixture(scope="module")
def setup(request):
    return getattr(request, "param", ("namespaces", None))


@pytest.fixture(scope="session")
def open_checkout(tmp_path_factory):
    let_everyone_reach(CHECKOUT, tmp_path_factory.mktemp("stash"))


@contextlib.contextmanager
def fresh_cli(isolation, user):
    """A user with a home of their own, who must leave no process behind."""
    folder = Path(tempfile.mkdtemp())
    if user:
        shutil.chown(folder, user, user)
    before = processes().keys()
    cli = Cli(folder, user=user, HOME=str(folder), HELIOSTAT_ISOLATION=isolation)
    cli.isolation = isolation
    try:
        yield cli
    finally:
        if (cli.home / "service.log").exists():
            for kind in ("jobs", "clusters"):
                cli("delete", kind, "--all")
            print((cli.home / "service.log").read_text())
            # Quicker than waiting for it to go idle, which test_service.py covers.
            with contextlib.suppress(ProcessLookupError, TypeError):
                os.kill(cli.service_pid(), signal.SIGTERM)
        eventually(lambda: processes().keys() <= before, patience=20)
        shutil.rmtree(folder)


@pytest.fixture
def cli(setup, open_checkout):
    with fresh_cli(*setup) as made:
        yield made


@pytest.fixture(scope="module")
def module_cli(setup, open_checkout):
    with fresh_cli(*setup) as made:
        yield made


@pytest.fixture
def ordinary_cli(open_checkout):
    with fresh_cli("namespaces", NOBODY) as made:
        yield made


@pytest.fixture
def outbound(setup):
    isolation, user = setup
    if isolation == "namespaces" and user and not os.stat("/dev/net/tun").st_mode & 0o006:
        pytest.skip("this machine keeps /dev/net/tun for root")
