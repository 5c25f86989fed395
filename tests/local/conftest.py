import contextlib
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from support.cli import CHECKOUT, Cli, eventually
from support.machine import let_everyone_reach, processes

NOBODY = 65534


def pytest_sessionstart():
    if socket.gethostname() != "offline":
        pytest.exit("these tests start Ray: run them with ./dev test, or inside tools/offline", 2)


@contextlib.contextmanager
def fresh_cli(user=None):
    """A user with a home of their own, who must leave no process behind."""
    folder = Path(tempfile.mkdtemp())
    if user:
        shutil.chown(folder, user, user)
    before = processes().keys()
    cli = Cli(folder, user=user, HOME=str(folder))
    try:
        yield cli
    finally:
        if (cli.home / "service.log").exists():
            for kind in ("jobs", "clusters"):
                cli("delete", kind, "--all")
            print((cli.home / "service.log").read_text())
            service = cli.home / "service.pid"
            eventually(lambda: not service.exists())
        eventually(lambda: processes().keys() <= before, patience=20)
        shutil.rmtree(folder)


@pytest.fixture
def cli():
    with fresh_cli() as made:
        yield made


@pytest.fixture(scope="module")
def module_cli():
    with fresh_cli() as made:
        yield made


@pytest.fixture
def ordinary_cli(tmp_path):
    let_everyone_reach(CHECKOUT, tmp_path)
    with fresh_cli(NOBODY) as made:
        yield made
