"""Sweeps, queues and retries, whose jobs need no more of Ray than the stand-in has."""

import json
import signal

import pytest
import yaml

from support.cli import eventually, finish
from support.manifests import cluster, job, workers

UNTIL_GO = "echo $n >>started; until [ -e go ]; do sleep 0.05; done"


def started(cli):
    path = cli.folder / "started"
    return path.read_text().split() if path.exists() else []


def rows_of(table):
    header, *rows = [line.split("   ") for line in table.splitlines()]
    clean = lambda cells: [cell.strip() for cell in cells if cell]  # noqa: E731
    return [dict(zip(clean(header), clean(row), strict=True)) for row in rows]


def test_a_sweep_shows_one_table_and_reruns_only_what_failed(cli):
    script = 'echo "$n" >>started; echo heliostat-metrics: score=$n; [ $n != 10 -o -e mended ]'
    words = ["--name=tune", "--matrix=n=9,10,2", '--matrix=pad_token=["a b, c"]', "--", script]

    result = cli("run", *words, code=1)

    assert [
        (r["RUN"], r["DRIVER"], r["pad_token"], r["score"]) for r in rows_of(result.stdout)
    ] == [
        ("tune-1@1", "SUCCEEDED", "a b, c", "9"),
        ("tune-2@1", "FAILED", "a b, c", "10"),
        ("tune-3@1", "SUCCEEDED", "a b, c", "2"),
    ]
    assert "`heliostat rerun --failed -l heliostat/sweep=tune`" in result.stderr
    ranked = cli("get", "jobs", "--sort-by=metrics.score", "--descending", "-o", "name").stdout
    assert ranked.split() == ["job/tune-2", "job/tune-1", "job/tune-3"]
    assert "there are metrics.score" in cli("get", "jobs", "--sort-by=metrics.scor").stderr

    (cli.folder / "mended").touch()
    cli("rerun", "--failed", "-l", "heliostat/sweep=tune")
    assert started(cli) == ["9", "10", "2", "10"]
    assert len(cli.get("clusters")) == 1

    # A smaller sweep of the same name leaves no job of the last one in its table.
    cli("run", "--name=tune", "--matrix=n=1", "--", "true")
    assert cli("get", "jobs", "-o", "name").stdout == "job/tune-1\n"

    # A run of the earlier sweep brings its own cluster back.
    cli("delete", "clusters", "--all")
    cli("rerun", "tune-3@1")
    assert "pad_token=a b, c" in cli("describe", "tune-3@1").stdout
    assert started(cli)[-1] == "2"


def test_the_cluster_of_a_sweep_can_replace_its_pods_after_its_first_job_is_deleted(cli):
    cli("run", "--name=tune", "--matrix=n=1,2", "--retries=1", "--detach", "--", UNTIL_GO)
    eventually(lambda: started(cli))
    cli("delete", "job", "tune-1")
    eventually(lambda: len(started(cli)) == 2)

    cli("delete", "pods", "--all")

    eventually(lambda: started(cli) == ["1", "2", "2"])


def test_up_changes_only_the_settings_that_it_is_given(cli):
    cli("up", "team", "--workers=1", "--max-running-jobs=2")
    cli("up", "team", "--workers=1", "--idle-timeout=1h")
    assert "exists with other sizes" in cli("up", "team", "--cpus=8", code=1).stderr
    assert cli.get("cluster", "team")["spec"]["workerGroupSpecs"][0]["replicas"] == 1

    cli("up", "team", "-", "--detach", given=cluster("team"))

    settings = cli.get("cluster", "team")["metadata"]["annotations"]
    assert (settings["heliostat/max-running-jobs"], settings["heliostat/idle-timeout"]) == (
        "2",
        "1h",
    )


def test_a_sweep_outlives_its_command_and_a_restart_of_the_service(cli):
    process = cli.start(
        "run", "--name=tune", "--matrix=n=1,2,3", "--max-parallel=2", "--", UNTIL_GO
    )
    eventually(lambda: len(started(cli)) == 2)
    process.kill()
    cli.kill_service()

    assert "at place 1 in the queue" in cli.await_message("tune-3", "queue")["message"]
    assert (
        "has not ended" in cli("run", "--name=tune", "--matrix=n=1", "--", "true", code=125).stderr
    )
    assert len(started(cli)) == 2
    (cli.folder / "go").touch()
    cli("wait", "tune-1", "tune-2", "tune-3")
    assert sorted(started(cli)) == ["1", "2", "3"]


def test_ctrl_c_stops_every_job_of_a_sweep_and_starts_no_other(cli):
    process = cli.start("run", "--matrix=n=1,2,3", "--", UNTIL_GO)
    eventually(lambda: started(cli))
    process.send_signal(signal.SIGINT)

    assert [row["DRIVER"] for row in rows_of(finish(process, 130).stdout)] == ["STOPPED"] * 3
    assert started(cli) == ["1"]


def test_a_queue_goes_by_priority_and_then_by_age(cli):
    cli("up", "team", "-", "--max-running-jobs=1", given=cluster("other-name", workers(1)))
    for name, priority in {"first": 0, "low": -1, "old": 0, "young": 0, "urgent": 5}.items():
        flags = [f"--name={name}", f"--priority={priority}", f"--env=n={name}", "--label=team=ml"]
        cli("run", "--cluster=team", "--detach", *flags, "--", UNTIL_GO)
        eventually(lambda: started(cli))

    cli.await_message("low", "at place 4 in the queue of RayCluster team")
    assert rows_of(cli("get", "clusters").stdout)[0]["JOBS"] == "1 running, 4 waiting"
    timeline = json.loads(cli("why", "low", "-o", "json").stdout)["timeline"]
    assert [span["stage"] for span in timeline] == ["queued"]
    cli("wait", "first", "low", "--timeout=100ms", code=124)
    (cli.folder / "go").touch()
    cli("wait", "-l", "team=ml")
    assert started(cli) == ["first", "urgent", "old", "young", "low"]

    cli("delete", "jobs", "-l", "team=ml")
    assert cli.get("jobs") == []
    assert (
        "no job in namespace default matches team=ml" in cli("stop", "-l", "team=ml", code=1).stderr
    )


def test_an_idle_cluster_lets_the_service_exit_and_wakes_for_a_job(cli):
    cli("up", "team", "--idle-timeout=1s", "--cpus=2")
    eventually(lambda: cli.status("cluster", "team").get("state") == "suspended")
    cli.await_service_exit()

    assert "awake" in cli("run", "--cluster=team", "--", "echo awake").stdout


def test_a_cluster_shows_the_cpus_that_ray_has(cli):
    manifest = cluster("plain", workers(2))
    for group in (manifest["spec"]["headGroupSpec"], *manifest["spec"]["workerGroupSpecs"]):
        del group["template"]["spec"]["containers"][0]["resources"]
        group["rayStartParams"]["num-cpus"] = "2"
    cli.apply(manifest)

    assert rows_of(cli("get", "clusters").stdout)[0]["CPUS"] == "6"


@pytest.mark.parametrize("place", ["own", "selected"])
def test_a_retry_goes_by_the_exit_code_and_may_keep_its_cluster(cli, place):
    script = "echo $HELIOSTAT_ATTEMPT $RAY_CLUSTER_NAME >>started; exit $((74 + HELIOSTAT_ATTEMPT))"
    flags = ["--retries=5", "--annotation=heliostat/retry-on-exit-codes=75,76"]
    if place == "own":
        flags.append("--annotation=heliostat/retry-on-same-cluster=true")
    else:
        cli("up", "team")
        flags.append("--cluster=team")

    cli("run", *flags, "--", script, code=77)

    assert started(cli)[::2] == ["1", "2", "3"]
    assert len(set(started(cli)[1::2])) == 1
    assert len(cli.get("clusters")) == (place == "selected")


def test_a_manifest_can_be_swept(cli):
    printed = cli.run(
        job("tune", "echo $n"), "--matrix=n=1,2", "--max-parallel=2", "--dry-run"
    ).stdout
    jobs = list(yaml.safe_load_all(printed))

    assert jobs[0]["spec"]["clusterSelector"] == jobs[1]["spec"]["clusterSelector"]
    assert [yaml.safe_load(each["spec"]["runtimeEnvYAML"]) for each in jobs] == [
        {"env_vars": {"n": "1"}},
        {"env_vars": {"n": "2"}},
    ]
    created = cli.run(job("tune", "echo $n"), "--matrix=n=1,2", "-d", "-o", "json").stdout
    assert [each["metadata"]["name"] for each in json.loads(created)["items"]] == [
        "tune-1",
        "tune-2",
    ]
    cli("wait", "-l", "heliostat/sweep=tune")
