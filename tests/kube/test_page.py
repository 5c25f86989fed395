"""The web page on Kubernetes: from `heliostat ui`, and as the chart runs it for a team."""

import re

import pytest
import requests
import yaml
from playwright.sync_api import expect

from browser import chromium
from support.api_server import deploy
from support.cli import without_banner
from support.manifests import AFTER_BANNER, cluster, cron_job, head, job
from support.page import SCRIPT, running_ui, tab_at
from support.services import service

pytestmark = pytest.mark.own_node

VIEWER = ("get,list,watch", "rayjobs,rayclusters,pods,events")


@pytest.fixture
def browser():
    with chromium() as made:
        yield made


def test_the_lists_and_a_job(cli, kubectl, on_stand_in, browser):
    too_big = head({"resources": {"requests": {"cpu": "1000"}}})
    kubectl.apply(
        on_stand_in(job("live", f'{AFTER_BANNER}echo "{SCRIPT}"; sleep 600')),
        cluster("vast", head_group=too_big),
        cron_job("nightly", "0 3 * * *", job("template", "true")),
        service(suspend=True),
    )
    with running_ui(cli) as url, tab_at(browser, url) as tab:
        for kind, name, text in [
            ("Clusters", "vast", "is not scheduled"),
            ("Services", "echo", "Suspended"),
            ("Schedules", "nightly", "Scheduled"),
            ("Jobs", "live", "Running"),
        ]:
            tab.follow(kind)
            expect(tab.row(name, kind)).to_contain_text(text)

        tab.follow("live@1")
        expect(tab.verdict).to_contain_text("The job is running")
        tab.follow("Logs")
        expect(tab.role("group", "Log")).to_contain_text(re.compile(f"^{re.escape(SCRIPT)}$", re.M))
        tab.follow("Pods and events")
        expect(tab.row("headgroup", "Pods")).to_contain_text("Running")
        expect(tab.role("table", "Events")).to_contain_text("Scheduled")
        tab.examine("kubernetes-pods")

        tab.confirm("Delete")
        expect(tab.row("live@1")).to_contain_text("in history")
        tab.follow("live@1")
        tab.follow("Logs")
        assert SCRIPT.encode() in without_banner(tab.save("Download")[1])


@pytest.mark.slow
def test_a_teams_page_shows_each_person_only_what_kubernetes_lets_them_see(
    cli, kubectl, operator, on_stand_in, browser
):
    space = kubectl.namespace
    url = deploy(kubectl, history_in=operator.namespace)
    for word in ("one", "two"):
        (cli.folder / "code").mkdir(exist_ok=True)
        (cli.folder / "code/word.txt").write_text(word)
        cli.run(on_stand_in(job("done", "echo private-$((6*7))")), "--working-dir=code")
    viewer = kubectl.token_for(VIEWER)["token"]
    reader = kubectl.token_for(VIEWER, ("get", "pods/log"))["token"]
    outsider = kubectl.token_for()["token"]

    def failure(tab):
        return tab.role("main").get_by_role("alert")

    with tab_at(browser, f"{url}/#/jobs?namespace={space}") as tab:
        tab.sign_in("made-up")
        expect(failure(tab)).to_contain_text("Kubernetes does not know this token")
        tab.sign_in(reader)
        expect(tab.names("Jobs")).to_have_text(["done@2", "done@1"])
        tab.open(f"compare/{space}/done@1/done@2")
        expect(tab.role("region", "Changed files")).to_contain_text("word.txt")
        tab.open("new/yaml")
        tab.role("textbox", "Manifest").fill("my draft")

        tab.press("Sign out")
        tab.sign_in(reader)
        expect(tab.role("textbox", "Manifest")).to_have_value("")
        tab.open(f"jobs/{space}/done@1/logs")
        expect(tab.role("group", "Log")).to_contain_text("private-42")

        tab.press("Sign out")
        tab.sign_in(viewer)
        expect(failure(tab)).to_contain_text("pods/log")
        assert "private-42" not in tab.content()
        tab.open(f"jobs/{space}/done@2")
        tab.confirm("Delete")
        expect(tab.role("status")).to_contain_text("forbidden")
        tab.open("jobs?namespace=*")
        expect(tab.role("main")).to_contain_text("Type a namespace")
        tab.examine("denied")
        tab.get_by_label("Namespace").fill(space)
        expect(tab.names("Jobs")).to_have_count(2)

        tab.press("Sign out")
        tab.sign_in(outsider)
        expect(failure(tab)).to_contain_text("forbidden")
        tab.open(f"jobs/{space}/done@1")
        expect(failure(tab)).to_contain_text("forbidden")

        tab.press("Sign out")
        tab.sign_in(viewer)
        tab.open(f"jobs?namespace={space}")
        expect(tab.names("Jobs")).to_have_count(2)
        kubectl("delete", "rolebindings", "--all")
        expect(failure(tab)).to_contain_text("forbidden")
        expect(tab.names("Jobs")).to_have_count(0)


@pytest.mark.slow
def test_a_teams_page_starts_a_job_but_ships_none_of_the_servers_files(kubectl, operator, browser):
    url = deploy(kubectl, history_in=operator.namespace)
    author = kubectl.token_for(VIEWER, ("create", "rayjobs"), ("get", "pods/log"))["token"]
    manifest = job("pasted", "sleep 600", runtimeEnvYAML="working_dir: /var/run/secrets")

    check = f"{url}/page/new/check?namespace={kubectl.namespace}"
    assert requests.post(check, json={}, headers={"Authorization": "made-up"}).status_code == 401

    # A link that holds a Kubernetes token signs nobody in.
    with tab_at(browser, f"{url}/#token={author}") as tab:
        tab.sign_in(author)
        expect(tab.role("button", "Sign out")).to_be_visible()
        tab.open(f"new/yaml?namespace={kubectl.namespace}")
        tab.role("textbox", "Manifest").fill(yaml.safe_dump(manifest))
        expect(tab.role("main")).to_contain_text("Not shipping /var/run/secrets")
        tab.press("Start job")
        expect(tab.verdict).to_contain_text("The job is running")
        tab.press("Ray dashboard")
        expect(tab.role("dialog")).to_contain_text("heliostat dashboard job/pasted")
        tab.examine("team-dashboard")

    assert "heliostat/code" not in kubectl.get("rayjob", "pasted")["metadata"]["annotations"]


@pytest.mark.slow
def test_a_log_that_history_lacks_is_read_from_ray(cli, kubectl, on_stand_in, browser):
    kubectl.apply(on_stand_in(job("long", AFTER_BANNER + "seq 300000; sleep 600")))
    cli.await_output("long", "\n300000\n")
    cli.env["HELIOSTAT_OPERATOR_NAMESPACE"] = kubectl.namespace

    with running_ui(cli) as url, tab_at(browser, url) as tab:
        expect(tab.role("main")).to_contain_text("Deleted jobs are left out")
        tab.follow("long")
        tab.follow("Logs")
        expect(tab.role("group", "Log")).to_contain_text("299999\n300000")
        saved = without_banner(tab.save("Download")[1])

    assert saved == cli("logs", "long", text=False).stdout
