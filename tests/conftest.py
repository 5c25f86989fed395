"""What every suite shares: the options, the order of the tests, their time limits and reports."""

import os
import subprocess
import sys

import pytest

from support import failure_report

# The time limit of a slow test. pyproject.toml sets the limit of all other tests.
SLOW_TEST_SECONDS = 3600


def pytest_addoption(parser):
    parser.addoption("--jitter", action="store_true", help="pause processes at random")
    parser.addoption("--real-ray", action="store_true", help="use real Ray, not the stand-in")
    parser.addoption("--plain-start", action="store_true", help="turn fast start off")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.timeout(SLOW_TEST_SECONDS))


def pytest_collection_finish(session):
    session.items.sort(key=lambda item: item.get_closest_marker("disruptive") is not None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed:
        report.sections += failure_report.sections()
    return report


def pytest_terminal_summary(terminalreporter):
    """Notes the skipped tests for ./dev test, which lists them at its end."""
    if path := os.environ.get("HELIOSTAT_TEST_SKIPPED_FILE"):
        with open(path, "a") as file:
            for report in terminalreporter.stats.get("skipped", []):
                print(f"{report.nodeid}: {report.longrepr[2].removeprefix('Skipped: ')}", file=file)


@pytest.fixture(scope="session", autouse=True)
def jitter(request):
    if not request.config.getoption("--jitter"):
        yield
        return
    command = [sys.executable, request.config.rootpath / "tests/support/jitter.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as pauser:
        yield
        assert pauser.poll() is None, "the tests ran with no jitter"
