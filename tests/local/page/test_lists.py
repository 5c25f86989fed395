"""The lists of the web page: their filters, their addresses, and how they keep up."""

import datetime

import pytest
import requests
from playwright.sync_api import expect

from support.api_server import serving
from support.cli import eventually
from support.manifests import job
from support.page import running_ui, tab_at


def held(name, command="true", namespace="default", **labels):
    """A job that starts no pods."""
    made = job(name, command, suspend=True)
    made["metadata"] |= {"namespace": namespace, "labels": labels}
    return made


def test_a_list_updates_by_itself_and_each_filter_has_an_address(cli, tab):
    names = tab.names("Jobs")
    expect(tab.role("main")).to_contain_text("heliostat run --working-dir . -- python train.py")
    assert "token" not in tab.url
    tab.examine("empty")

    cli.run(job("broken", "echo 'KeyError: \"Ünicorn\"'; exit 3"), code=3)
    cli("delete", "job", "broken")
    cli.apply([held("job-9", team="vision"), held("job-10"), held("far", namespace="other")])

    expect(names).to_have_text(["job-10@1", "job-9@1", "broken@1"])
    expect(tab.row("broken")).to_contain_text('Its last line was: KeyError: "Ünicorn"')
    expect(tab.row("broken")).to_contain_text("in history")
    tab.examine("jobs")

    tab.follow("Name")
    expect(names).to_have_text(["broken@1", "job-9@1", "job-10@1"])
    tab.follow("Suspended 2")
    expect(names).to_have_text(["job-9@1", "job-10@1"])
    tab.get_by_label("Labels").fill("team=vision")
    expect(names).to_have_text(["job-9@1"])
    tab.reload()
    expect(names).to_have_text(["job-9@1"])
    tab.go_back()
    expect(tab.get_by_label("Labels")).to_have_value("")
    expect(names).to_have_text(["job-9@1", "job-10@1"])
    tab.follow("Failed")
    expect(names).to_have_text(["broken@1"])

    tab.follow("All")
    tab.get_by_label("Namespace").fill("")
    expect(names).to_have_text(["broken@1", "job-9@1", "job-10@1", "far@1"])
    tab.role("searchbox").fill('keyerror: "Ünicorn"')
    expect(names).to_have_text(["broken@1"])
    tab.get_by_label("Created on").fill(str(datetime.date.today() - datetime.timedelta(days=2)))
    expect(tab.role("heading", "No jobs match")).to_be_visible()
    tab.get_by_label("Labels").fill("a b c")
    expect(tab.role("main").get_by_role("alert")).to_contain_text("a b c")


@pytest.mark.slow
def test_a_long_list_comes_in_parts(cli, tab):
    cli.apply([held(f"job-{number}") for number in range(1, 121)])

    expect(tab.role("link", "Suspended 120")).to_be_visible()
    expect(tab.names("Jobs")).to_have_count(100)
    tab.follow("Show more")

    expect(tab.names("Jobs")).to_have_count(120)
    expect(tab.role("link", "Show more")).to_have_count(0)


def test_the_keyboard_alone_finds_a_job_and_deletes_it(cli, tab):
    def tab_to(locator):
        expect(locator).to_be_visible()
        for _ in range(40):
            tab.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {locator}")

    cli.apply([held("wanted"), held("spared")])
    expect(tab.names("Jobs")).to_have_count(2)

    tab.keyboard.press("/")
    tab.keyboard.type("want")
    expect(tab.names("Jobs")).to_have_text(["wanted@1"])
    tab_to(tab.names("Jobs"))
    tab.keyboard.press("Enter")
    tab_to(tab.role("button", "Delete"))
    tab.keyboard.press("Enter")
    expect(tab.role("button", "Cancel")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(tab.role("button", "Delete")).to_be_focused()
    assert len(cli.get("jobs")) == 2
    tab.keyboard.press("Enter")
    tab_to(tab.role("dialog").get_by_role("button", name="Delete"))
    tab.keyboard.press("Enter")

    expect(tab.row("wanted")).to_contain_text("Deleted")
    assert [each["metadata"]["name"] for each in cli.get("jobs")] == ["spared"]


@pytest.mark.slow
def test_a_chosen_theme_is_kept(tab):
    tab.press("Dark theme")
    tab.reload()
    expect(tab.locator("html")).to_have_css("color-scheme", "dark")


@pytest.mark.slow
def test_a_lost_connection_is_said_and_recovers(cli, browser):
    cli.apply(held("before"))
    with serving(cli) as url:
        token = (cli.home / "api-token").read_text()
    address = f"--listen={url.removeprefix('http://')}"

    def start_server():
        server = cli.start("serve", address)
        assert server.stdout.readline()
        return server

    server = start_server()
    with tab_at(browser, url) as tab:
        tab.sign_in("wrong")
        expect(tab.role("main")).to_contain_text("The token is wrong")
        tab.examine("sign-in")
        tab.sign_in(f"Bearer {token}")
        expect(tab.names("Jobs")).to_have_text(["before@1"])

        server.terminate()
        server.wait()
        expect(tab.get_by_text("The connection is lost")).to_be_visible()
        expect(tab.names("Jobs")).to_have_text(["before@1"])
        tab.examine("outage")
        cli.apply(held("during"))
        start_server()
        expect(tab.names("Jobs")).to_have_text(["during@1", "before@1"])
        expect(tab.get_by_text("The connection is lost")).to_have_count(0)

        cli.kill_service()
        cli.apply(held("later"))
        expect(tab.names("Jobs")).to_have_count(3)


def test_a_list_keeps_a_job_that_is_deleted_while_it_is_open(cli):
    with running_ui(cli) as url:
        origin, _, token = url.partition("#token=")

        def states():
            headers = {"Authorization": token}
            listed = requests.get(f"{origin}page/jobs?namespace=default", headers=headers).json()
            return listed["isComplete"] and [(j["state"], j["exists"]) for j in listed["items"]]

        eventually(lambda: states() == [])
        cli.run(job("brief", "true"))
        eventually(lambda: states() == [("succeeded", True)])
        cli.run(job("brief", "false"), code=1)
        eventually(lambda: set(states() or []) == {("failed", True), ("succeeded", False)})
