"""Each test gets a user with a home of their own.

Its pods run the stand-in for Ray, unless the test is marked `real_ray` or --real-ray is given.
"""

import contextlib
import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from support.cli import CHECKOUT
from support.failure_report import shown_on_failure
from support.local_cli import LocalCli
from support.machine import leaving_no_process, let_everyone_reach
from support.pythons import install_stand_in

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
def stand_in_python():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield install_stand_in(Path(folder))


@pytest.fixture(scope="session")
def new_user(stand_in_python, tmp_path_factory):
    """Makes a LocalCli with no Heliostat home folder yet. A process left behind fails the test."""
    let_everyone_reach(CHECKOUT, tmp_path_factory.mktemp("stash"))

    @contextlib.contextmanager
    def make(request, isolation, user):
        is_real = request.node.get_closest_marker("real_ray") or request.config.option.real_ray
        folder = Path(tempfile.mkdtemp())
        if user:
            shutil.chown(folder, user, user)
        cli = LocalCli(
            folder, isolation, user, Path(sys.executable) if is_real else stand_in_python
        )
        if request.config.option.plain_start:
            cli.env["RAY_START_HOOK"] = ""
        with (
            shown_on_failure("The logs of the service and its pods", cli.logs),
            leaving_no_process(),
        ):
            try:
                yield cli
            finally:
                cli.shut_down()
        shutil.rmtree(folder)

    return make


@pytest.fixture
def first_use_cli(request, setup, new_user):
    """For tests of what happens before the home folder exists. The service is not kept."""
    with new_user(request, *setup) as made:
        yield made


@pytest.fixture
def cli(first_use_cli):
    first_use_cli.keep_service()
    return first_use_cli


@pytest.fixture(scope="module")
def module_cli(request, setup, new_user):
    with new_user(request, *setup) as made:
        made.keep_service()
        yield made


@pytest.fixture
def ordinary_cli(request, new_user):
    with new_user(request, "namespaces", NOBODY) as made:
        made.keep_service()
        yield made


@pytest.fixture
def outbound(setup):
    isolation, user = setup
    if isolation == "namespaces" and user and not os.stat("/dev/net/tun").st_mode & 0o006:
        pytest.skip("this machine keeps /dev/net/tun for root")
