"""Notifications from the local service."""

import json
import socket

import pytest

from support.cli import eventually
from support.fault_proxy import serving
from support.inbox import Inbox
from support.manifests import job, job_on


@pytest.fixture
def inbox():
    with serving(Inbox()) as server:
        yield server


def notify(cli, *receivers):
    cli.configure(notifications={"delay": "200ms", "receivers": list(receivers)})


def test_each_receiver_gets_the_events_that_it_asks_for_in_its_own_form(cli, inbox):
    (cli.home / "slack-url").write_text(f"http://{inbox.address}/slack?key=1\n")
    record = 'cd "$1"; echo "$2" >>text; printenv HELIOSTAT_NOTIFICATION >json'
    notify(
        cli,
        {"webhookFile": "slack-url", "format": "slack", "events": ["JobFailed"]},
        {"webhook": f"http://{inbox.address}/team", "selector": "team=ml"},
        {"command": ["sh", "-c", record, "sh", str(cli.folder)], "events": ["JobSucceeded"]},
    )

    cli.run(job("good", "echo heliostat-metrics: loss=0.5"), "--label=team=ml")
    cli.run(job("bad", "echo private; exit 3"), code=3)
    cli.await_service_exit()

    plain, slack = sorted(inbox.messages, key=lambda message: message["path"], reverse=True)
    assert (plain["path"], plain["name"], plain["event"]) == ("/team", "good", "JobSucceeded")
    assert slack["path"] == "/slack?key=1"
    assert slack["text"] == (
        "Job bad in namespace default failed.\n"
        "Cause: Job entrypoint command failed with exit code 3\n"
        "Remedy: `heliostat why bad` has the evidence, and `heliostat logs bad` the output"
    )
    text = "Job good in namespace default succeeded.\nMetrics: loss=0.5\n"
    assert (cli.folder / "text").read_text() == text
    assert json.loads((cli.folder / "json").read_text())["metrics"] == {"loss": 0.5}


def test_a_notification_outlasts_an_outage_and_a_restart_and_is_sent_once(cli, inbox):
    notify(cli, {"webhook": f"http://{inbox.address}/secret-path"})
    inbox.status = 503
    cli.run(job("train", "true"))
    eventually(lambda: "and will try again" in (cli.home / "service.log").read_text())
    assert "secret-path" not in (cli.home / "service.log").read_text()

    cli.kill_service()
    inbox.status = 200
    annotations = lambda: cli.get("job", "train")["metadata"]["annotations"]  # noqa: E731
    eventually(lambda: annotations()["heliostat/notified"].endswith("JobSucceeded"))
    cli.kill_service()
    cli.run(job("next", "true"))

    inbox.await_message("next", "JobSucceeded")
    assert len(inbox.about("train", "JobSucceeded")) == 1


def test_receivers_that_hang_or_fail_hold_up_neither_jobs_nor_other_receivers(cli, inbox):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hangs = {"webhook": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        notify(cli, hangs, {"command": ["false"]}, {"webhook": f"http://{inbox.address}"})

        cli.run(job("train", "true"))
        cli("delete", "job", "train")

        inbox.await_message("train", "JobSucceeded")
        eventually(lambda: "false exited with code 1" in (cli.home / "service.log").read_text())


def test_a_job_that_is_stuck_is_notified_of_with_its_cause(cli, inbox):
    notify(cli, {"webhook": f"http://{inbox.address}"})
    cli.apply(job_on("absent", "train", "true"))

    assert "RayCluster absent does not exist" in inbox.await_message("train", "JobStuck")["text"]
    cli("stop", "train")
    inbox.await_message("train", "JobStopped")


def test_a_receiver_that_is_wrong_is_named_with_its_line(cli):
    notify(cli, {"webhook": "hooks.example/secret"})

    said = cli.run(job("train", "true"), code=125).stderr

    assert "notifications.receivers[0].webhook: must be a URL" in said
