"""What can be started and changed from the web page."""

import pytest
import yaml
from playwright.sync_api import expect

from support import services
from support.cli import eventually
from support.manifests import annotated, cluster, cron_job, job, job_on, workers


def test_a_job_is_started_from_the_form_and_then_controlled(cli, tab):
    tab.follow("New job")
    tab.role("textbox", "Command").fill("sleep 600")
    tab.role("textbox", "Name").fill("waits")
    tab.examine("new")
    tab.press("Start job")
    expect(tab.verdict).to_contain_text("The job is running")

    tab.confirm("Suspend")
    expect(tab.verdict).to_contain_text("was suspended")
    tab.press("Resume")
    expect(tab.verdict).to_contain_text("Attempt 2 is running")
    tab.press("Stop")
    tab.press("Cancel")
    assert "heliostat/stop" not in cli.get("job", "waits")["metadata"]["annotations"]
    tab.confirm("Stop")
    expect(tab.verdict).to_contain_text("was stopped")
    tab.confirm("Rerun")
    expect(tab.role("heading", "waits@2")).to_be_visible()
    tab.confirm("Delete")

    expect(tab.row("waits@2")).to_contain_text("in history")
    assert cli.get("jobs") == []


def test_pasted_yaml_gets_the_findings_of_check_at_their_lines(cli, tab):
    good = yaml.safe_dump(job("pasted", "echo hello"), sort_keys=False)
    bad = good.replace("entrypoint:", "entrypont:")
    (cli.folder / "bad.yaml").write_text(bad)
    (first, *_) = yaml.safe_load(cli("check", "bad.yaml", "-o", "yaml", code=1).stdout)
    editor = tab.role("textbox", "Manifest")

    tab.open("new/yaml")
    editor.fill(bad)
    expect(tab.role("list", "Findings")).to_contain_text(first["message"])
    expect(tab.locator(".under > div").nth(first["line"] - 1)).to_have_class("error")
    tab.role("button", f"Line {first['line']}").first.click()
    selected = editor.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)")
    assert selected == "  entrypont: echo hello"
    tab.press("Start job")
    expect(tab.role("main")).to_contain_text("The job was not started")
    tab.examine("yaml")
    assert cli.get("jobs") == []

    editor.fill("\ufeff" + good.replace("\n", "\r\n"))
    expect(tab.role("main")).to_contain_text("The check found nothing wrong")
    tab.press("Start job")
    expect(tab.verdict).to_contain_text("The job succeeded")

    tab.go_back()
    tab.press("Start job")
    expect(tab.role("dialog")).to_contain_text("RayJob pasted")
    tab.press("Replace")
    expect(tab.role("heading", "pasted@2")).to_be_visible()


@pytest.mark.slow
@pytest.mark.real_ray
def test_the_form_ships_a_folder(cli, tab):
    (cli.folder / "my code").mkdir()
    (cli.folder / "my code/greet.sh").write_text("echo hello from $((6*7))")
    tab.open("new")
    tab.role("textbox", "Command").fill("sh greet.sh")
    tab.get_by_label("Folder to ship").fill(" ~/my code ")
    tab.press("Start job")
    tab.follow("Logs")

    expect(tab.role("group", "Log")).to_contain_text("hello from 42")


@pytest.mark.slow
def test_a_form_with_a_mistake_says_so_and_keeps_what_was_typed(cli, tab):
    tab.open("new")
    tab.role("textbox", "Command").fill("true")
    tab.get_by_label("Folder to ship").fill("/no/such/folder")
    tab.press("Start job")
    expect(tab.role("main").get_by_role("alert")).to_contain_text("/no/such/folder")

    tab.get_by_label("Folder to ship").fill("")
    tab.role("textbox", "Name").fill("Not a name")
    tab.press("Start job")
    expect(tab.role("list", "Findings")).to_contain_text("metadata.name")
    tab.go_back()

    expect(tab.role("textbox", "Command")).to_have_value("true")
    assert cli.get("jobs") == []


def test_an_action_spares_an_object_that_has_replaced_the_one_shown(cli, tab):
    cli.apply(cluster("dev", suspend=True))
    tab.open("clusters/default/dev")
    tab.press("Delete")
    cli("delete", "cluster", "dev")
    cli.apply(cluster("dev", suspend=True))

    tab.role("dialog").get_by_role("button", name="Delete").click()

    expect(tab.role("status")).to_contain_text("has been replaced")
    assert len(cli.get("clusters")) == 1


@pytest.mark.slow
def test_a_cluster_shows_its_groups_queue_and_idle_time_and_is_scaled(cli, tab):
    shared = annotated(cluster("shared", workers(1, maxReplicas=3)), "max-running-jobs", "1")
    cli.apply(annotated(shared, "idle-timeout", "1h"))
    cli.run(job_on("shared", "first", "sleep 600"), "-d")
    eventually(lambda: cli.status("job", "first").get("jobStatus") == "RUNNING")
    cli.run(job_on("shared", "second", "sleep 600"), "-d")
    cli.run(job_on("shared", "urgent", "sleep 600"), "-d", "--priority=5")

    tab.follow("Clusters")
    expect(tab.row("shared", "Clusters")).to_contain_text("1 running, 2 waiting")
    tab.examine("clusters")
    tab.follow("shared")
    expect(tab.names("Queue")).to_have_text(["first@1", "urgent@1", "second@1"])
    tab.get_by_label("Replicas of workers").fill("2")
    tab.press("Scale workers")
    expect(tab.row("workers", "Groups")).to_contain_text("2 of 2")
    tab.examine("cluster")

    cli("stop", "first", "second", "urgent")
    expect(tab.role("region", "Details")).to_contain_text("Idle for")
    tab.get_by_label("Replicas of workers").fill("0")
    tab.press("Scale workers")
    expect(tab.role("dialog")).to_contain_text("loses 2 replicas")
    tab.examine("dialog")
    tab.press("Scale")
    eventually(lambda: len(cli.get("pods")) == 1)
    tab.confirm("Suspend")
    expect(tab.verdict).to_contain_text("is suspended")
    tab.press("Resume")
    expect(tab.verdict).to_contain_text("is ready")
    tab.confirm("Delete")
    expect(tab.role("main")).to_contain_text("heliostat up dev")


@pytest.mark.slow
def test_a_schedule_shows_its_next_and_past_runs(cli, tab):
    cli.apply(cron_job("nightly", "0 3 29 2 *", job("template", "true")))

    tab.follow("Schedules")
    expect(tab.row("nightly")).to_contain_text("0 3 29 2 *")
    tab.examine("schedules")
    tab.follow("nightly")
    expect(tab.row("Feb 29", "Next runs")).to_have_count(5)
    tab.press("Run now")
    expect(tab.verdict).to_contain_text("The job succeeded")
    tab.follow("nightly")
    expect(tab.row("nightly-now-", "Past runs")).to_contain_text("Succeeded")
    tab.examine("schedule")

    tab.press("Suspend")
    expect(tab.role("region", "Next runs")).to_contain_text("No run is planned")
    assert cli.get("cronjob", "nightly")["spec"]["suspend"]


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_service_shows_its_replicas_and_its_upgrade_and_is_rolled_back(cli, tab):
    config = services.serve_config(runtime_env={"env_vars": {"API_KEY": "hush-hush"}})
    cli.apply([services.CODE, services.service("1", config)])

    tab.follow("Services")
    expect(tab.row("echo")).to_contain_text("Running")
    tab.examine("services")
    tab.follow("echo")
    expect(tab.role("region", "Applications").locator("tbody tr")).to_contain_text("running")
    tab.follow("Manifest")
    expect(tab.role("region", "Manifest")).to_contain_text("API_KEY")
    assert "hush" not in tab.content()
    tab.follow("Overview")

    cli.apply(services.service("2", services.serve_config(import_path="echo:missing")))
    expect(tab.role("region", "Upgrade")).to_contain_text("0 of 1 running")
    expect(tab.verdict).to_contain_text("missing")
    tab.examine("service")
    tab.press("Roll back to revision 1")
    tab.press("Roll back")

    expect(tab.row("Revision 3")).to_contain_text("current")
    expect(tab.verdict).to_contain_text("The service is running")
    assert cli.get("service", "echo")["spec"]["serveConfigV2"] == config
