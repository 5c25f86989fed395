"""What is known about a job afterwards."""

import contextlib
import http.client
import json
import socket

from support.manifests import cluster_spec, job, workers


def ask_service(cli, path):
    with contextlib.closing(http.client.HTTPConnection("localhost")) as connection:
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.connect(str(cli.home / "service.sock"))
        connection.request("GET", path)
        return json.load(connection.getresponse())


def test_every_attempt_outlives_its_job_and_can_be_run_again(cli):
    script = r"echo try $HELIOSTAT_ATTEMPT $WORD | tee -a tries; printf '\033[2J'; exit 4"
    cli.run(job("twice", script, backoffLimit=1), "--env", "WORD=kept", code=4)
    cli("delete", "job", "twice")
    cli.await_service_exit()

    assert "try 1 kept\n" in cli("logs", "twice", "--attempt", 1).stdout
    assert "try 2 kept\n" in cli("logs", "twice").stdout
    assert "has had only 2 attempts" in cli("logs", "twice", "--attempt", 3, code=1).stderr
    assert cli.get("jobs") == []
    assert cli("get", "jobs", "--all").stdout.splitlines()[1].split()[:4] == [
        *("twice", "twice@1", "Failed", "(deleted)")
    ]
    text = cli("why", "twice").stdout
    assert text.startswith("Attempt 2 of job twice failed (AppFailed) with exit code 4.\n")
    assert "\x1b" not in text
    first = json.loads(cli("why", "twice", "--attempt", 1, "-o", "json").stdout)
    stages = [span["stage"] for span in first["timeline"]]
    assert (stages[0], *stages[-3:]) == ("queued", "starting", "installing", "running")
    assert "try 1 kept" in first["evidence"]

    notice = cli("rerun", "twice", cwd="/", code=4).stderr

    assert f"shipped no working dir, so it runs the code that is in {cli.folder} now" in notice
    assert (cli.folder / "tries").read_text() == "try 1 kept\ntry 2 kept\n" * 2
    assert len(cli.get("jobs", "--all")) == 2
    assert len(cli.get("jobs", "--all", "--limit", 1)) == 1
    newest = ask_service(cli, "/heliostat/v1/jobs?limit=1")
    oldest = ask_service(cli, f"/heliostat/v1/jobs?limit=1&continue={newest['continue']}")
    uids = [page["items"][0]["metadata"]["uid"] for page in (oldest, newest)]
    assert uids == [each["metadata"]["uid"] for each in cli.get("jobs", "--all")]
    assert oldest["continue"] == ""


def test_a_lost_head_leaves_its_log_and_a_dead_worker_its_last_lines(cli):
    once = {"command": ["[ -e died ] || { touch died; echo last words; exit 9; }"]}
    spec = cluster_spec(workers(1, once))
    cli.run(job("lost", "echo $((6 * 7)); sleep 600", spec), "--detach")
    cli.await_output("lost", "\n42\n")
    assert cli("why", "lost").stdout.startswith("Job lost is running.\n")

    cli("delete", "pod", cli.get("pods", "-l", "ray.io/node-type=head")[0]["metadata"]["name"])
    cli("wait", "lost", code=125)
    cli("delete", "job", "lost")

    assert "\n42\n" in cli("logs", "lost").stdout
    report = json.loads(cli("why", "lost", "-o", "json").stdout)
    assert "The head was lost" in report["message"]
    assert (report["deaths"][0]["exitCode"], report["deaths"][0]["lastLines"]) == (9, "last words")


def test_a_damaged_history_is_named_and_harms_no_job(cli):
    records = cli.home / "history/history.db"
    records.parent.mkdir(parents=True)
    records.write_bytes(b"damage" * 1000)

    assert "\n42\n" in cli.run(job("fine", "echo $((6 * 7))")).stdout

    assert str(records) in cli("get", "jobs", "--all", code=1).stderr
    assert cli("why", "fine").stdout.startswith("Job fine succeeded.\n")
    assert records.read_bytes() == b"damage" * 1000
