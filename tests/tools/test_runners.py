"""A run that has tested nothing, or the wrong thing, must not pass."""

import os
import subprocess

import pytest

from support import cli, contract


def run_contract_tests(*flags, **variables):
    env = {name: value for name, value in os.environ.items() if not name.startswith("CONTRACT_")}
    command = [contract.PROGRAM, *flags]
    return subprocess.run(command, env=env | variables, capture_output=True, text=True)


def test_a_filter_that_selects_no_test_fails():
    result = run_contract_tests("--gtest_filter=Misspelt.*")

    assert (result.returncode, result.stderr) == (1, "No test was selected.\n")


@pytest.mark.parametrize(
    ("suite", "variable"), [("RayContract", "CONTRACT_RAY"), ("StoreContract", "CONTRACT_STORE")]
)
def test_a_contract_does_not_fall_back_to_the_model(suite, variable):
    result = run_contract_tests(f"--gtest_filter={suite}.*")

    assert result.returncode != 0
    assert f"set {variable}" in result.stderr


def test_a_command_that_hangs_fails_though_any_exit_code_would_do(monkeypatch):
    monkeypatch.setattr(cli, "PATIENCE", 0.1)

    with pytest.raises(AssertionError, match="timed out"):
        cli.finish(subprocess.Popen(["sleep", "600"]), code=None)
