"""A day's work of an ML engineer, which must go the same way on both targets."""

import csv
import io
import json
import os
import subprocess
import sys
from unittest import mock

import pytest

import heliostat
from support.cli import PROGRAM, eventually

# The job with lr=1.0 and seed=2 fails, unless it is run with --clip.
TRAIN = """
import os, sys, time

lr, seed = float(os.environ["lr"]), int(os.environ["seed"])
began = time.time()
time.sleep(1)
if (lr, seed) == (1.0, 2) and "--clip" not in sys.argv:
    sys.exit("the loss has diverged")
with open("model.txt", "w") as model:
    model.write(f"weights for {lr} and {seed}")
print(f"heliostat-metrics: loss={abs(lr - 0.1) + seed / 100} began={began} ended={time.time()}")
"""
MATRIX = {"lr": ["1.0", "0.1", "0.01"], "seed": ["2", "1"]}


def make_project(folder):
    """Returns the project's folder and its commit."""
    project = folder / "project"
    project.mkdir()
    (project / "train.py").write_text(TRAIN)
    git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Train"]):
        subprocess.run([*git, *words], check=True)
    return project, subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def most_at_once(spans):
    return max(sum(began <= moment < ended for began, ended in spans) for moment, _ in spans)


def work_with_commands(cli, inbox, *sizes):
    project, commit = make_project(cli.folder)
    sweep = ["-l", "heliostat/sweep=tune"]
    assert cli("up", "team", "--max-running-jobs=3", *sizes).stdout == "cluster/team is ready\n"

    matrix = [f"--matrix={name}={','.join(values)}" for name, values in MATRIX.items()]
    flags = ["--cluster=team", "--name=tune", *matrix, "--max-parallel=2", "--detach"]
    assert cli("run", *flags, "--", "python", "train.py", cwd=project).stdout == "tune\n"
    cli.await_message("tune-6", "in the queue of RayCluster team")
    cli("wait", *sweep, code=1)

    table = cli("get", "jobs", *sweep, "--sort-by=metrics.loss", "-o", "csv").stdout
    *ranked, failed = csv.DictReader(io.StringIO(table))
    assert [row["run"] for row in ranked] == [f"tune-{n}@1" for n in (4, 3, 6, 5, 2)]
    assert (failed["name"], failed["state"], failed["metrics.loss"]) == ("tune-1", "Failed", "")
    spans = [(float(row["metrics.began"]), float(row["metrics.ended"])) for row in ranked]
    assert most_at_once(spans) <= 2

    best = json.loads(cli("describe", "tune-4@1", "-o", "json").stdout)
    assert best["parameters"] == {"lr": "0.1", "seed": "1"}
    assert best["git"] == {"commit": commit, "dirty": False}
    assert best["metrics"]["loss"] == 0.01
    cli("outputs", "tune-4@1", "--to", "best")
    assert (cli.folder / "best/model.txt").read_text() == "weights for 0.1 and 1"
    compared = [line.split() for line in cli("diff", "tune-4", "tune-6").stdout.splitlines()]
    assert ["parameters.lr", "0.1", "0.01"] in compared
    assert "parameters.seed" not in [row[0] for row in compared]

    assert inbox.await_message("tune-4", "JobSucceeded")["metrics"]["loss"] == 0.01
    failure = inbox.await_message("tune-1", "JobFailed")
    assert (failure["exitCode"], failure["cause"]) == (1, "AppFailed")
    assert "heliostat logs tune-1" in failure["remedy"]

    cli("up", "team", "--idle-timeout=5s")
    eventually(lambda: cli.status("cluster", "team").get("state") == "suspended")
    assert cli.get("pods") == []

    # The next job wakes the cluster, and the failed run can still be opened after its rerun.
    (project / "train.py").write_text(TRAIN.replace("sleep(1)", "sleep(0)"))
    assert "tune-1@2" in cli("rerun", "--failed", *sweep, "--", "python train.py --clip").stdout
    assert "the loss has diverged" in cli("logs", "tune-1@1").stdout
    assert len(inbox.about("tune-4", "JobSucceeded")) == 1
    cli("checkout", "tune-1@1", "restored")
    assert [path.read_text() for path in (cli.folder / "restored").iterdir()] == [TRAIN]


def sdk_environment(cli):
    """Makes the SDK in this process act as the user of `cli`."""
    return mock.patch.dict(os.environ, cli.env, HELIOSTAT_PROGRAM=str(PROGRAM))


def work_with_sdk(cli, inbox, target, **sizes):
    project, _ = make_project(cli.folder)
    team = heliostat.up("team", **target, **sizes)
    assert heliostat.list_clusters(**target) == [team]

    place = {"cluster": "team", "working_dir": project, **target}
    sweep = heliostat.sweep("python train.py", matrix=MATRIX, max_parallel=2, name="tune", **place)
    (failure,) = sweep.wait()
    assert (failure.job.parameters, failure.exit_code) == ({"lr": "1.0", "seed": "2"}, 1)
    assert "the loss has diverged" in str(failure)
    assert inbox.await_message(failure.job.name, "JobFailed")["uid"] == failure.job.uid

    best = sweep.best("loss")
    assert (best.id, best.metrics["loss"]) == ("tune-4@1", 0.01)
    (model,) = best.outputs(cli.folder / "best")
    assert model.read_text() == "weights for 0.1 and 1"
    (difference,) = [f for f in best.diff(sweep.jobs()[5])["fields"] if "param" in f["field"]]
    assert difference == {"field": "parameters.lr", "first": "0.1", "second": "0.01"}

    heliostat.up("team", idle_timeout=5, **target)
    eventually(lambda: team.state == "suspended")
    job = heliostat.run(["python", "-c", "print(6 * 7); exit(75)"], **place)
    with pytest.raises(heliostat.JobFailedError) as raised:
        job.wait()
    assert raised.value.exit_code == 75
    assert "42\n" in job.logs()


# Ray is imported first, as in a notebook. The cluster must stay up while that is connected.
NOTEBOOK = """
import json, sys, time
import ray
import heliostat

options = json.loads(sys.argv[1])
with heliostat.cluster(idle_timeout="10s", **options) as address:
    ray.init(address)
    time.sleep(15)
    print(ray.get(ray.remote(lambda: 6 * 7).remote()))
assert not ray.is_initialized()
"""


def work_in_notebook(cli, **options):
    command = [sys.executable, "-c", NOTEBOOK, json.dumps(options)]
    assert subprocess.check_output(command, text=True, cwd=cli.folder) == "42\n"
    assert cli.get("clusters") == []
