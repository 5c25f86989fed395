"""Each cause that this machine can produce is provoked, and must be named."""

import json
import shutil
import struct
import sys
from pathlib import Path

import pytest

from support.manifests import cluster_spec, head, job, python, workers
from support.pythons import borrow_real_ray


def shell(script):
    """The comment keeps the command from being given a `ray start` of ours."""
    return {"command": ["bash", "-c", f"{script} # ray start"]}


def foreign_program(folder):
    """A real program, marked as being for a processor that nothing emulates."""
    program = Path(shutil.copy("/bin/true", folder / "foreign"))
    with program.open("r+b") as file:
        file.seek(18)
        file.write(struct.pack("<H", 75))
    return program


def diagnosis(cli, name):
    return json.loads(cli("why", name, "-o", "json").stdout)


def test_hopeless_causes_fail_the_job_with_no_retry(cli):
    heads = {
        "foreign": shell(f"{foreign_program(cli.folder)}; exit $?"),
        "no-ray": {"command": ["PATH=/nowhere"]},
        "unquoted": {**shell("ray-nowhere; exit 3"), "terminationMessagePolicy": "File"},
    }
    for name, container in heads.items():
        limit = 0 if name == "unquoted" else 3
        cli.apply(job(name, "true", cluster_spec(head_group=head(container)), backoffLimit=limit))

    for name, cause in (("foreign", "WrongArchitecture"), ("no-ray", "RayNotInstalled")):
        said = cli("wait", name, code=125).stderr
        found = diagnosis(cli, name)
        assert (found["cause"], cli.status("job", name)["failed"]) == (cause, 1)
        assert found["pod"].startswith(f"{name}-") and found["pod"] in found["summary"]
        assert found["remedy"] and found["remedy"] in said

    assert "died at start-up 5 times in a row" in cli("wait", "unquoted", code=125).stderr
    found = diagnosis(cli, "unquoted")
    assert (found["cause"], found["remedy"]) == ("Unknown", "")
    assert "ray-nowhere: command not found" in found["evidence"]


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_task_that_fits_no_group_is_named_while_its_driver_runs_on(cli):
    driver = python("""
        import os, ray, time
        ray.init()
        task = ray.remote(resources={"TPU": 4})(lambda: 1).remote()
        print("asked", flush=True)
        while not os.path.exists("cancel"): time.sleep(0.1)
        ray.cancel(task)
        while not os.path.exists("end"): time.sleep(0.1)
        raise SystemExit(3)
    """)
    cli.run(job("greedy", driver), "--detach")

    status = cli.await_message("greedy", "asks for 4 TPU on one node, which no group offers")

    assert status["jobStatus"] == "RUNNING"
    assert diagnosis(cli, "greedy")["cause"] == "InfeasibleResources"
    (cli.folder / "cancel").touch()
    cli.await_message("greedy", "Job is currently running")
    (cli.folder / "end").touch()
    cli("wait", "greedy", code=3)
    assert diagnosis(cli, "greedy")["cause"] == ""


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_job_that_ends_while_its_stacks_are_read_is_explained_as_ended(cli):
    programs = borrow_real_ray(cli.folder / "venv")
    spy = programs / "py-spy"
    spy.write_text(f"#!/bin/sh\ntouch {cli.folder}/end\nsleep 60\n")
    spy.chmod(0o755)
    driver = python("""
        import os, time
        print("started", flush=True)
        while not os.path.exists("end"): time.sleep(0.1)
        os.abort()
    """)
    cli.run(job("brief", driver), "--detach", "--python", programs / "python")
    cli.await_output("brief", "started\n")
    cli.await_message("brief", "Job is currently running")

    found = diagnosis(cli, "brief")

    assert (found["jobStatus"], found["cause"]) == ("FAILED", "DriverCrashed")


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_failing_runtime_env_is_given_in_pips_words(cli):
    pip = {"packages": ["--no-index", "no-such-package"], "pip_check": False}
    env = json.dumps({"pip": pip, "env_vars": {"API_TOKEN": "hunter2-hunter2"}})

    said = cli.run(job("unpinned", "true", runtimeEnvYAML=env), code=125).stderr

    found = diagnosis(cli, "unpinned")
    assert found["cause"] == "RuntimeEnvFailed"
    assert found["summary"].endswith("No matching distribution found for no-such-package")
    assert found["summary"] in said and "hunter2" not in said + json.dumps(found)


@pytest.mark.slow
@pytest.mark.real_ray
def test_an_entrypoint_that_fits_no_group_fails_the_job(cli):
    said = cli.run(job("vast", "true", entrypointNumCpus=4096), code=125).stderr

    assert "The entrypoint asks for 4096 CPU on one node, which no group offers" in said


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_worker_with_another_ray(cli):
    script = "import ray; ray.__version__ = '2.9.0'; from ray.scripts.scripts import main; main()"
    older = shell(f'{sys.executable} -c "{script}" start --block --address=$RAY_ADDRESS')

    # Ray compares the versions only once the node is up, so the driver may start meanwhile.
    said = cli.run(job("mixed", "sleep 600", cluster_spec(workers(1, older))), code=125).stderr

    assert "has Ray 2.9.0 on Python" in said
    assert diagnosis(cli, "mixed")["cause"] == "VersionMismatch"


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_worker_that_looks_for_the_head_in_the_wrong_place(cli):
    lost = workers(1)
    lost["rayStartParams"]["address"] = "$FQ_RAY_IP:6380"
    cli.run(job("astray", "true", cluster_spec(lost)), "--detach")

    status = cli.await_message("astray", "cannot reach the head")

    assert ":6380" in status["message"]
    assert status["jobDeploymentStatus"] == "Initializing"


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_client_server_whose_port_is_taken(cli):
    squatter = {"command": ["(python -m http.server 10001 &)"]}
    cli.run(job("client", "sleep 600", cluster_spec(head_group=head(squatter))), "--detach")

    cli.await_message("client", "The Ray Client server in pod client-")

    assert diagnosis(cli, "client")["cause"] == "ClientServerFailed"
