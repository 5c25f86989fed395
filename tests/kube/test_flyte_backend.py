"""Flyte's own back end with its Ray plugin. HELIOSTAT_TEST_FLYTE names its single binary."""

import secrets
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import CASES, PATIENCE, eventually
from support.flyte_backend import flyte_backend
from support.kube import NODE_ADDRESS, fresh_namespace
from support.manifests import IMAGE
from support.peers import peer

FLYTE, pytestmark = peer("FLYTE")


class Flyte:
    def __init__(self, config):
        from flytekit.configuration import Config
        from flytekit.remote import FlyteRemote

        self._config = config
        self.remote = FlyteRemote(Config.auto(str(config)), "flytesnacks", "development")

    def run(self, task, *inputs):
        """Starts a task with `pyflyte run --remote`, and gives its execution."""
        name = f"e{secrets.token_hex(4)}"
        command = [Path(sys.executable).with_name("pyflyte"), "--config", self._config, "run"]
        command += ["--remote", "--image", IMAGE, "--name", name, "tasks.py", task, *inputs]
        subprocess.run(command, cwd=CASES / "flyte_project", check=True, timeout=PATIENCE)
        return self.remote.fetch_execution(name=name)

    def await_end(self, execution):
        """The execution's phase."""
        from flytekit.models.core.execution import WorkflowExecutionPhase

        eventually(lambda: self.remote.sync_execution(execution).is_done, pause=1)
        return WorkflowExecutionPhase.enum_to_string(execution.closure.phase)

    def errors(self, execution):
        """What Flyte shows of each try of the task that failed."""
        self.remote.sync_execution(execution, sync_nodes=True)
        tries = (
            each for node in execution.node_executions.values() for each in node.task_executions
        )
        return [each.closure.error.message for each in tries if each.closure.error]


@pytest.fixture(scope="module")
def kubectl(operator):
    with fresh_namespace() as made:
        yield made


@pytest.fixture(scope="module")
def flyte(kubectl, tmp_path_factory):
    with flyte_backend(FLYTE, kubectl, tmp_path_factory.mktemp("flyte")) as config:
        yield Flyte(config)
    for name in kubectl.names("flyteworkflows"):
        kubectl(
            "patch", "flyteworkflow", name, "--type=merge", '-p={"metadata":{"finalizers":null}}'
        )


@pytest.fixture(autouse=True)
def no_jobs_afterwards(kubectl):
    yield
    kubectl("delete", "rayjobs", "--all")
    eventually(lambda: not kubectl.names("pods"))


def start_waiting_task(flyte, doorman):
    execution = flyte.run("wait_at", "--door", f"http://{NODE_ADDRESS}:{doorman.server_port}/task")
    doorman.await_arrival("task")
    return execution


def test_a_task_succeeds_and_its_worker_imports_the_users_module(flyte):
    execution = flyte.run("succeed", "--number", "7")

    assert flyte.await_end(execution) == "SUCCEEDED", flyte.errors(execution)
    assert execution.outputs["o0"].startswith("49 on ")
    assert "-g-worker-" in execution.outputs["o0"]


def test_a_task_that_fails_shows_its_cause(flyte):
    execution = flyte.run("fail")

    assert flyte.await_end(execution) == "FAILED"
    assert "the input has no rows" in execution.closure.error.message


def test_a_task_that_is_aborted_leaves_no_pod(flyte, kubectl, doorman):
    execution = start_waiting_task(flyte, doorman)

    flyte.remote.terminate(execution, "no longer needed")

    assert flyte.await_end(execution) == "ABORTED"
    eventually(lambda: not kubectl.names("rayjobs,rayclusters,jobs,pods"))


@pytest.mark.parametrize("evictions_are_free", [False, True])
def test_a_task_that_loses_its_head_is_retried(flyte, kubectl, doorman, evictions_are_free):
    execution = start_waiting_task(flyte, doorman)
    if evictions_are_free:
        kubectl("annotate", "rayjobs", "--all", "heliostat/free-evictions=true")

    kubectl("delete", "pods", "-l", "ray.io/node-type=head", "--wait=false")

    eventually(lambda: len(doorman.arrivals) == 2)
    doorman.door.set()
    assert flyte.await_end(execution) == "SUCCEEDED"
    losses = ["The head was lost" in message for message in flyte.errors(execution)]
    assert losses == ([] if evictions_are_free else [True])


def test_a_task_that_is_stopped_does_not_pass(flyte, cli, kubectl, doorman):
    execution = start_waiting_task(flyte, doorman)
    (name,) = kubectl.names("rayjobs")

    assert "was stopped" in cli("stop", name).stdout

    # Flyte runs the task again, so it has neither passed it nor cached a result.
    eventually(lambda: len(doorman.arrivals) == 2)
    assert ["stopped" in message for message in flyte.errors(execution)] == [True]
    doorman.door.set()
    assert flyte.await_end(execution) == "SUCCEEDED"
