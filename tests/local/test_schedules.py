"""RayCronJobs on this machine."""

import json
import os

import pytest
import yaml

from support.cli import CHECKOUT, eventually
from support.manifests import cron_job, job

EXAMPLE = CHECKOUT / "examples/nightly.yaml"


def complete_jobs(cli):
    jobs = cli.get("jobs")
    return [each for each in jobs if each.get("status", {}).get("jobStatus") == "SUCCEEDED"]


@pytest.mark.real_ray
def test_a_schedule_keeps_its_code_and_its_secrets_through_restarts(cli):
    runs = cli.folder / "runs"
    runs.touch()
    os.chmod(runs, 0o666)
    (cli.folder / "project").mkdir()
    (cli.folder / "project/word").write_text("shipped")
    script = f'echo "$(cat word) $API_TOKEN" >> {runs}'
    template = job("any", script, runtimeEnvYAML="working_dir: project")
    manifest = cron_job("often", "@every 1s", template, concurrency_policy="Forbid")
    cli("apply", "-f", "-", "--env", "API_TOKEN=hunter2", given=manifest)
    (cli.folder / "project/word").write_text("edited")
    eventually(lambda: complete_jobs(cli))

    cli.kill_service()
    cli("suspend", "often")
    assert "is suspended" in cli("why", "often").stdout
    # An idle service removes the secret values of ended jobs, and then code past its retention.
    cli.await_service_exit()
    cli.configure(retention={"age": "1s"})
    eventually(lambda: not cli.get("jobs") or cli.await_service_exit())
    earlier = len(runs.read_text().splitlines())
    cli("resume", "cronjob/often")

    eventually(lambda: len(runs.read_text().splitlines()) > earlier)
    assert set(runs.read_text().splitlines()) == {"shipped hunter2"}
    cli("delete", "cronjob", "often")
    assert not cli.get("jobs")


def test_a_job_is_started_by_hand_and_counts_towards_the_limit(cli):
    settings = {"finished_jobs_limit": "1", "job_labels": "team=ml"}
    manifest = cron_job("yearly", "0 0 1 1 *", job("any", "echo $WORD"), **settings)
    manifest["spec"]["timeZone"] = "Asia/Kolkata"
    cli("apply", "-f", "-", "--env", "WORD=kept", given=manifest)

    for name in ("first", "second"):
        assert "kept\n" in cli("run", "--from", "cronjob/yearly", "--name", name).stdout

    eventually(lambda: len(cli.get("jobs", "-l", "team=ml")) == 1)
    why = json.loads(cli("why", "cronjob/yearly", "-o", "json").stdout)
    assert why["nextScheduleTime"].endswith("-12-31T18:30:00Z")
    assert why["jobs"] == [
        {"name": "second", "jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED"}
    ]
    heading, row = cli("get", "cronjobs").stdout.splitlines()
    assert row[heading.index("NEXT-RUN") :].startswith("in ")
    assert "give none of those" in cli("run", "--from", "yearly", "--", "true", code=2).stderr


@pytest.mark.slow
def test_a_schedule_keeps_the_service_running(cli):
    cli.apply(cron_job("slow", "@every 8s", job("any", "true")))
    pid = cli.service_pid()

    with cli.service_unattended():
        eventually(lambda: list(cli.home.glob("pods/*")))

    assert cli.service_pid() == pid


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ('"30 2 * * *"', '"30 24 * * *"', '10:3: spec.schedule: has "24" for the hour'),
        ("Europe/Berlin", "Europe/Berln", '11:3: spec.timeZone: "Europe/Berln" is not a time zone'),
        ("Forbid", "Never", "7:5: metadata.annotations.heliostat/concurrency-policy"),
        ("entrypoint:", "entrypont:", "13:5: spec.jobTemplate.entrypont: unknown field"),
    ],
)
def test_a_mistake_is_refused_at_its_line_and_column(cli, old, new, finding):
    (cli.folder / "bad.yaml").write_text(EXAMPLE.read_text().replace(old, new))

    for words in (["check"], ["apply", "-f"]):
        assert f"bad.yaml:{finding}" in cli(*words, "bad.yaml", code=1).stderr


def test_check_warns_of_a_date_that_never_comes_and_of_clusters_that_would_pile_up(cli):
    manifest = cron_job("never", "0 0 30 2 *", job("any", "true"))
    del manifest["spec"]["jobTemplate"]["shutdownAfterJobFinishes"]

    found = json.loads(cli("check", "-", "-o", "json", given=manifest).stdout)

    assert {each["rule"] for each in found} == {"ClusterLeftRunning", "NeverScheduled"}


def test_render_shows_a_job_of_the_schedule_and_its_pods(cli):
    cli("check", "--strict", EXAMPLE)

    items = yaml.safe_load(cli("render", EXAMPLE).stdout)["items"]

    assert [item["kind"] for item in items][:3] == ["RayCronJob", "RayJob", "RayCluster"]
    assert items[1]["metadata"]["labels"] == {"ray.io/cronjob-name": "nightly"}
    assert "Pod" in {item["kind"] for item in items}
