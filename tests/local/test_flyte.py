"""Flyte's Ray tasks, under the real flytekit and the real Flyte 2."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap

import pytest

from support.cli import CHECKOUT, PROGRAM, await_line, eventually, finish
from support.pythons import make_environment
from support.wheels import write_wheel

pytestmark = pytest.mark.real_ray

PRELUDE = """
import os, pathlib, time
import flytekit, ray
from flytekitplugins.ray import *

def on_ray(workers=(), **options):
    return flytekit.task(task_config=RayJobConfig(list(workers)), **options)
"""


@pytest.fixture
def project(cli):
    cli.env["PATH"] = f"{PROGRAM.parent}:{cli.env['PATH']}"
    cli.env["COLUMNS"] = "1000"
    return shutil.copytree(CHECKOUT / "examples/flyte", cli.folder / "project")


def start(cli, *words, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    env = cli.env | variables
    return subprocess.Popen(words, env=env, cwd=cli.folder / "project", process_group=0, **pipes)


def call(cli, *words, code=0, **variables):
    return finish(start(cli, *words, **variables), code).stdout


def write(project, source):
    (project / "flow.py").write_text(PRELUDE + textwrap.dedent(source))


def assert_ran_on_shipped_copy(output, group, words="running"):
    assert re.search(rf"{words} in group {group}, from /\S+/_ray_pkg_\w+/whereabouts.py", output), (
        output
    )


@pytest.mark.slow
def test_a_cached_task_with_a_pip_env_runs_on_its_worker_once(cli, project):
    write_wheel(cli.folder, "humanize", "def intcomma(number): return f'{number:,}'")
    cli.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(cli.folder)}
    words = ["pyflyte", "run", "squares.py", "sum_of_squares", "--n", "1000"]

    first, second = call(cli, *words), call(cli, *words)

    assert_ran_on_shipped_copy(first, "adders")
    assert first.split()[-1] == second.split()[-1] == "332,833,500"
    assert "is in Flyte's cache" in second
    assert "is in Flyte's cache" not in first
    assert len(cli.get("jobs")) == 1
    eventually(lambda: cli.get("clusters") == [])


def test_a_pool_on_three_workers_sees_an_edit_and_not_what_is_excluded(cli, project):
    helper = project / "whereabouts.py"
    listing = "    print('beside', sorted(os.listdir()))\n"
    helper.write_text(helper.read_text().replace("running", "edited") + listing)

    output = call(cli, "pyflyte", "run", "pool.py", "estimate_pi")

    assert_ran_on_shipped_copy(output, "throwers", "edited")
    assert "'pool.py', 'sitecustomize.py', 'whereabouts.py']" in output
    assert float(output.split()[-1]) == pytest.approx(3.14, abs=0.01)
    (group,) = cli.get("jobs")[0]["spec"]["rayClusterSpec"]["workerGroupSpecs"]
    assert group["replicas"] == 3


def test_flyte_2_runs_its_task_on_a_worker(cli, project):
    output = call(cli, "flyte", "run", "--local", "cubes.py", "main", "--n", "10")

    assert_ran_on_shipped_copy(output, "cubers")
    assert "the cubes add up to 2025" in output
    eventually(lambda: cli.get("clusters") == [])


@pytest.mark.slow
def test_files_pass_through_a_dynamic_and_a_map(cli, project):
    (project / "in put.txt").write_text("abc")
    write(
        project,
        """
        from flytekit.types.directory import FlyteDirectory
        from flytekit.types.file import FlyteFile

        @on_ray(environment={"SUFFIX": "$(HOME) é"})
        def shout(file: FlyteFile) -> FlyteDirectory:
            out = pathlib.Path(flytekit.current_context().working_directory, "out")
            out.mkdir()
            (out / "loud").write_text(open(file).read().upper() + os.environ["SUFFIX"])
            return FlyteDirectory(str(out))

        @on_ray()
        def cluster(n: int) -> str:
            return f"{n} {os.environ['RAY_CLUSTER_NAME']}"

        @flytekit.dynamic
        def outer(file: FlyteFile) -> FlyteDirectory:
            return shout(file=file)

        @flytekit.workflow
        def main(file: FlyteFile) -> tuple[FlyteDirectory, list[str]]:
            return outer(file=file), flytekit.map_task(cluster)(n=[1, 2])

        if __name__ == "__main__":
            os.chdir("..")
            folder, names = main(file=FlyteFile("project/in put.txt"))
            print("RESULT", pathlib.Path(folder, "loud").read_text(), *names)
        """,
    )

    result = re.search("RESULT (.*) 1 (.*) 2 (.*)", call(cli, "python", project / "flow.py"))

    assert result[1] == "ABC$(HOME) é"
    assert result[2] != result[3]


@pytest.mark.slow
def test_only_a_recoverable_error_is_retried_and_a_timeout_holds(cli, project):
    write(
        project,
        """
        from flytekit.exceptions.user import FlyteRecoverableException

        @on_ray(retries=5)
        def flaky():
            checkpoint = flytekit.current_context().checkpoint
            if saved := checkpoint.read():
                raise ValueError(f"{saved.decode()} in try {os.environ['FLYTE_ATTEMPT_NUMBER']}")
            checkpoint.write(b"restored")
            raise FlyteRecoverableException("once more")

        @on_ray(timeout=3)
        def slow():
            time.sleep(600)
        """,
    )

    output = call(cli, "pyflyte", "run", "flow.py", "flaky", code=1)

    assert "restored in try 1" in output.rpartition("HeliostatError")[2]
    assert len(cli.get("jobs")) == 2
    assert "DeadlineExceeded" in call(cli, "pyflyte", "run", "flow.py", "slow", code=1)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_cluster_survives_the_launcher(cli, project, number):
    write(project, "@on_ray()\ndef endless():\n    print('begun', flush=True); time.sleep(600)")
    launcher = start(cli, "pyflyte", "run", "flow.py", "endless")
    await_line(launcher.stdout, "begun")

    os.killpg(launcher.pid, number)

    launcher.communicate()
    eventually(lambda: cli.get("pods") == cli.get("clusters") == [])
    assert cli.get("jobs")[0]["status"]["jobStatus"] == "STOPPED"


def test_a_task_never_runs_in_the_launcher_unannounced(cli, project):
    write(project, "ray.init = lambda **_: None\n@on_ray()\ndef where():\n    print('IN PROCESS')")
    renamed = "lambda task, context, inputs: task.dispatch_execute(context, inputs)"
    moved = f"import flytekit; flytekit.PythonFunctionTask.sandbox_execute = {renamed}"
    run = "import flow; flow.where()"

    for refusal, output in {
        "cannot find the `heliostat` program": call(
            cli, "python", "-c", run, code=1, HELIOSTAT_PROGRAM="/none"
        ),
        "has changed where Heliostat hooks in": call(
            cli, "python", "-c", f"{moved}; {run}", code=1
        ),
        "was called as a function": call(
            cli, "python", "-c", "import cubes; cubes.cubes(1)", code=1
        ),
    }.items():
        assert refusal in output
        assert "IN PROCESS" not in output
    output = call(cli, "python", "-c", run, HELIOSTAT_FLYTE="off")
    assert "runs in this process, with no workers\nIN PROCESS" in output
    assert cli.get("jobs") == []


def test_doctor_says_whether_the_hook_is_active(cli):
    def finding(*words, **variables):
        checks = json.loads(
            cli("doctor", "-o", "json", *words, code=None, env=cli.env | variables).stdout
        )
        return next((one["status"], one["message"]) for one in checks if one["check"] == "flyte")

    bare = cli.folder / "bare"
    make_environment(bare).with_name("flytekit.py").touch()

    assert finding("--python", sys.executable) == (
        "ok",
        "Ray tasks of flytekit and flyte run on Heliostat",
    )
    assert finding(HELIOSTAT_FLYTE="off")[0] == "warning"
    assert "package is missing" in finding("--python", bare)[1]
