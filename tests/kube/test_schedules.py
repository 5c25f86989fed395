"""RayCronJobs, under the operator that the chart installs."""

import json

from support.cli import eventually
from support.manifests import cron_job, job


def test_a_schedule_runs_its_shipped_code_until_it_is_suspended(cli, kubectl, on_stand_in):
    (cli.folder / "project").mkdir()
    (cli.folder / "project/word").write_text("shipped\n")
    fields = {"submissionMode": "HTTPMode", "runtimeEnvYAML": "working_dir: project"}
    template = on_stand_in(job("any", "cat word", **fields))
    settings = {"concurrency_policy": "Forbid", "job_labels": "team=ml"}

    cli.apply(cron_job("often", "@every 1s", template, **settings))

    name = min(eventually(lambda: kubectl.names("rayjobs", "-l", "team=ml")))
    cli("suspend", "cronjob/often")
    kubectl.await_job(name)
    assert "shipped\n" in cli("logs", name).stdout
    tick = kubectl.get("rayjob", name)["metadata"]["annotations"]
    recorded = kubectl.status("raycronjob", "often")["lastScheduleTime"]
    assert recorded >= tick["ray.io/cronjob-scheduled-timestamp"]
    cli("delete", "cronjob", "often")
    assert not kubectl.names("rayjobs")


def test_the_operators_image_knows_time_zones_and_a_bad_schedule_is_named(cli, kubectl):
    def why(name):
        return json.loads(cli("why", f"cronjob/{name}", "-o", "json").stdout)

    # Sydney is on daylight saving time at the new year.
    summer = cron_job("summer", "@yearly", job("any", "true"))
    summer["spec"]["timeZone"] = "Australia/Sydney"

    kubectl.apply(summer, cron_job("bad", "61 * * * *", job("any", "true")))

    assert eventually(lambda: why("summer")["nextScheduleTime"]).endswith("-12-31T13:00:00Z")
    assert eventually(lambda: why("bad")["message"]).startswith('spec.schedule: has "61"')
    eventually(lambda: "InvalidRayCronJobSpec" in kubectl.event_reasons())
