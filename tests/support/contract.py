"""Runs the suites of tests/contract against a server."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from support.cli import CHECKOUT

PROGRAM = CHECKOUT / "build/release/contract_tests"


def assert_keeps_contract(suite, variable, server, **variables):
    """Every test of `suite` must pass, and must report that it spoke to `server`."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [PROGRAM, f"--gtest_filter={suite}.*", f"--gtest_output=json:{report}"]
        subprocess.run(command, env={**os.environ, variable: server, **variables}, check=True)
        (ran,) = json.loads(report.read_text())["testsuites"]
    assert {test["server"] for test in ran["testsuite"]} == {server}
