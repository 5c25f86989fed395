import subprocess
import sys

import pytest


def pytest_addoption(parser):
    parser.addoption("--jitter", action="store_true", help="pause processes at random")


@pytest.fixture(scope="session", autouse=True)
def jitter(request):
    if not request.config.getoption("--jitter"):
        yield
        return
    command = [sys.executable, request.config.rootpath / "tests/support/jitter.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as pauser:
        yield
        assert pauser.poll() is None, "the tests ran with no jitter"
