"""`run --keep`, and the runs that come after it."""

import json
import re

import pytest

from support.cli import eventually
from support.manifests import (
    cluster_spec,
    data_object,
    head,
    is_ready,
    job,
    job_on,
    python,
    workers,
)

# Ray's session lasts as long as the head, and the task needs the worker.
REPORT = python("""
    import os, ray
    ray.init()
    word = ray.get(ray.remote(resources={"far": 1})(lambda: os.environ["WORD"]).remote())
    print("REPORT", ray._private.worker._global_node.session_name, word)
""")


def report(result):
    return re.search(r"^REPORT (\S+) (\S+)$", result.stdout, re.M).groups()


def manifest(name, word):
    container = {"envFrom": [{"configMapRef": {"name": "words", "optional": True}}]}
    spec = cluster_spec(workers(1, container, resources={"CPU": "1", "far": "1"}))
    return [data_object("ConfigMap", "words", data={"WORD": word}), job(name, REPORT, spec)]


@pytest.mark.slow
@pytest.mark.real_ray
@pytest.mark.everywhere
def test_later_runs_get_the_same_ray_and_its_workers(cli):
    first = cli.run(manifest("loop", "red"), "--keep")

    assert report(cli.run(manifest("loop", "red"), "--keep")) == report(first)
    assert report(cli.run(manifest("other", "red"))) == report(first)


@pytest.mark.everywhere
def test_a_kept_cluster_serves_runs_of_its_shape_until_one_does_not_keep_it(cli):
    def run(name, *flags):
        return cli.run(
            job(name, "echo $RAY_CLUSTER_NAME >>clusters", cluster_spec(workers(1))), *flags
        )

    def ready_workers():
        pods = cli.get("pods", "-l", "ray.io/node-type=worker")
        return {pod["metadata"]["name"] for pod in pods if is_ready(pod)}

    assert "--keep keeps cluster loop-" in run("loop", "--keep").stderr
    (worker,) = ready_workers()

    # Replacing the job that made the cluster takes neither the cluster nor its means to grow.
    run("loop", "--keep")
    assert ready_workers() == {worker}
    cli("delete", "pod", worker)
    eventually(lambda: ready_workers() - {worker})

    run("other")
    first, second, third = (cli.folder / "clusters").read_text().split()
    assert first == second == third
    eventually(lambda: cli.get("clusters") == cli.get("pods") == [])


def test_a_job_whose_cluster_has_passed_on_leaves_it_alone(cli):
    cli.run(job("first", "true"), "--keep")
    assert "reusing cluster" in cli.run(job("second", "sleep 600"), "--detach").stderr
    eventually(lambda: cli.status("job", "second").get("jobStatus") == "RUNNING")

    assert "job first has no cluster" in cli("dashboard", "first", code=1).stderr
    cli("delete", "job", "first")

    assert cli.status("job", "second")["jobStatus"] == "RUNNING"
    assert len(cli.get("pods")) == 1


def test_another_shape_gets_another_cluster(cli):
    def try_run(objects, *flags):
        """Returns what `run` said, and whether the job got the kept cluster."""
        said = cli.run(objects, "--detach", *flags).stderr
        name = eventually(lambda: cli.status("job", "next").get("rayClusterName"))
        cli("delete", "job", "next")
        return said, name.startswith("kept-")

    def shaped(name, word="red", **container):
        container["envFrom"] = [{"configMapRef": {"name": "words", "optional": True}}]
        spec = cluster_spec(head_group=head(container))
        return [data_object("ConfigMap", "words", data={"WORD": word}), job(name, "exit 3", spec)]

    cli.run(shaped("kept"), "--keep", code=3)

    for objects, flags, difference in (
        (shaped("next", word="blue"), [], "ConfigMap words"),
        (shaped("next", workingDir="/"), [], "rayClusterSpec.headGroupSpec"),
        (shaped("next"), ["--env", "COLOUR=blue"], "--env"),
    ):
        said, reuses = try_run(objects, *flags)
        assert not reuses
        assert f"this job starts a new one, since they differ in: {difference}\n" in said

    # JSON keeps the order of the keys, which must make no difference.
    reordered = json.loads(
        json.dumps(shaped("next")), object_pairs_hook=lambda pairs: dict(pairs[::-1])
    )
    said, reuses = try_run("\n".join(map(json.dumps, reordered)))
    assert reuses
    assert "reusing cluster kept-" in said
    eventually(lambda: cli.get("clusters") == [])


@pytest.mark.parametrize(
    ("manifest", "field"),
    [
        (job("j", "true", jobId="mine"), "jobId"),
        (job("j", "true", submissionMode="SidecarMode"), "SidecarMode"),
        (job_on("shared", "j", "true"), "clusterSelector"),
    ],
)
def test_a_cluster_that_no_run_could_reuse_is_not_kept(cli, manifest, field):
    assert f"--keep cannot be used with {field}" in cli.run(manifest, "--keep", code=125).stderr


def test_keep_on_failure_needs_a_cluster_of_the_jobs_own(cli):
    shared = cli.run(job_on("shared", "j", "true"), "--keep-on-failure", code=125)
    sweep = cli.run(job("j", "true"), "--keep-on-failure", "--matrix=a=1,2", code=2)

    assert "--keep-on-failure cannot be used with clusterSelector" in shared.stderr
    assert "--keep-on-failure cannot be used with --matrix" in sweep.stderr
