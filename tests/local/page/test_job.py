"""The web page's view of one job, and of two runs or a sweep."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.cli import CASES, eventually, without_banner
from support.manifests import AFTER_BANNER, cluster_spec, data_object, head, job, python
from support.page import SCRIPT

# It fails in its first attempt. In its second, it prints more each time that a file appears.
TRAINING = rf"""
import os, sys, time

def await_file(name):
    while not os.path.exists(os.path.join(os.environ["SIGNALS"], name)):
        time.sleep(0.05)

if os.environ["HELIOSTAT_ATTEMPT"] == "1":
    sys.exit("the first attempt fails")
print({SCRIPT!r})
print("\x1b[4:3m\x1b[31mred\x1b(B\x1b[0m and \x1b[32mgreen\x1b[0m")
print("\r 10%|#   |\r 50%|##  |", end="", flush=True)
await_file("more")
print("\r100%|####|\ndone", flush=True)
open("mödel; rm.bin", "wb").write(bytes(range(256)) * 8192)
await_file("end")
"""


def ship(cli, script):
    (cli.folder / "code").mkdir(exist_ok=True)
    (cli.folder / "code/train.py").write_text(script)
    return "--working-dir=code"


@pytest.mark.real_ray
def test_a_job_shows_its_attempts_log_outputs_and_manifest_as_text(cli, tab):
    manifest = job("train", AFTER_BANNER + "python train.py", backoffLimit=1)
    manifest["metadata"]["annotations"] = {"note": SCRIPT}
    cli.run(manifest, "-d", ship(cli, TRAINING), f"--env=SIGNALS={cli.folder}")
    cli.await_output("train", "50%")

    tab.follow("train@1")
    expect(tab.verdict).to_contain_text("Attempt 2 is running")
    expect(tab.role("region", "Timeline").locator(".bar .stage-running")).to_have_count(2)
    digest = cli.get("job", "train")["metadata"]["annotations"]["heliostat/code-digest"]
    expect(tab.role("region", "Details")).to_contain_text(digest)
    tab.follow("Attempt 1")
    expect(tab.verdict).to_contain_text("Attempt 1 failed (AppFailed) with exit code 1")
    expect(tab.verdict).to_contain_text("the first attempt fails")
    tab.examine("failed-attempt")
    tab.go_back()
    expect(tab.verdict).to_contain_text("Attempt 2 is running")

    tab.follow("Logs")
    log = tab.role("group", "Log")
    expect(log).to_contain_text(f"{SCRIPT}\nred and green\n 50%|##  |")
    assert "10%" not in log.inner_text()
    assert log.get_by_text("red", exact=True).get_attribute("style") == "--fg: rgb(187, 0, 0);"
    expect(log.locator(".fg")).to_have_text(["red", "green"])
    (cli.folder / "more").touch()
    expect(log).to_contain_text("and green\n100%|####|\ndone")
    tab.get_by_label("Search the log").fill("RED AND")
    tab.keyboard.press("Enter")
    expect(tab.role("region", "Matches").get_by_role("link")).to_have_text(["red and green"])
    tab.examine("log")

    tab.follow("Pods and events")
    expect(tab.row("headgroup", "Pods")).to_contain_text("Running")
    expect(tab.role("table", "Events")).to_contain_text("CreatedHeadPod")
    tab.follow("Manifest")
    expect(tab.role("region", "Manifest")).to_contain_text(SCRIPT)

    (cli.folder / "end").touch()
    expect(tab.verdict).to_contain_text("Attempt 2 succeeded")
    cli("delete", "job", "train")
    expect(tab.role("button", "Delete")).to_have_count(0)
    tab.follow("Outputs")
    assert tab.save("Download mödel; rm.bin") == ("mödel; rm.bin", bytes(range(256)) * 8192)
    tab.examine("outputs")
    tab.follow("Logs")
    name, saved = tab.save("Download")
    assert name == "train-attempt-2.log"
    assert without_banner(saved) == cli("logs", "train", text=False).stdout


def test_no_secret_value_reaches_the_browser(cli, tab):
    finished = []
    tab.on("requestfinished", lambda request: finished.append(request))
    from_secret = {"secretKeyRef": {"name": "keys", "key": "key"}}
    variables = [{"name": "A", "valueFrom": from_secret}, {"name": "HF_TOKEN", "value": "hush-2"}]
    runtime_env = {
        "env_vars": {"DB_PASSWORD": "hush-3", "INDEX": "https://ada:hush-4@example.test/"},
    }
    spec = cluster_spec(head_group=head({"env": variables}))
    command = "sleep 600 # postgres://ada:hush-5@db/x"
    first = job("keyed", command, spec, runtimeEnvYAML=json.dumps(runtime_env))
    secret = data_object("Secret", "keys", stringData={"key": "hush-1"})
    cli.run([secret, first], "-d", "--env=WANDB_API_KEY=hush-6")
    cli.run(job("plain", "true"))
    cluster = cli.status("job", "keyed")["rayClusterName"]

    def look_at(address, text):
        tab.open(address)
        expect(tab.role("main")).to_contain_text(text)

    look_at("jobs", "postgres://***@db/x")
    look_at("jobs/default/keyed", "WANDB_API_KEY")
    look_at("jobs/default/keyed/manifest", "HF_TOKEN")
    tab.examine("manifest")
    look_at("jobs/default/keyed/pods", "headgroup")
    tab.examine("pods")
    look_at(f"clusters/default/{cluster}/manifest", "HF_TOKEN")
    look_at("compare/default/keyed/plain", "variables.DB_PASSWORD")
    cli("delete", "job", "keyed")
    look_at("jobs/default/keyed/manifest", "runtimeEnvYAML")

    answers = [request.response().text() for request in finished.copy() if "/page/" in request.url]
    assert any("DB_PASSWORD" in answer for answer in answers)
    assert not [found for answer in answers for found in re.findall("hush-.", answer)]


def test_a_long_log_opens_at_its_end_and_all_of_it_can_be_reached(cli, tab):
    source = """
        for number in range(100_000):
            print(f"line {number} é", "needle" if number == 41_234 else "")
        print("x" * 150_000, "\\x1b[32mthe end\\x1b[0m", end="")
    """
    cli.run(job("long", AFTER_BANNER + python(source)))
    log = tab.role("group", "Log")

    def numbers():
        return [int(number) for number in re.findall(r"^line (\d+) é", log.inner_text(), re.M)]

    tab.open("jobs/default/long/logs")
    expect(log.get_by_text("the end", exact=True)).to_be_in_viewport()
    tab.follow("Earlier")
    expect(log).not_to_contain_text("the end")
    tab.follow("Earlier")
    expect(log).to_contain_text(re.compile("line 99999 é \nx{18000,}$"))
    tab.follow("Start")
    expect(log).to_contain_text("line 0 é")
    first = numbers()
    tab.follow("Later")
    expect(log).not_to_contain_text("line 0 é")
    second = numbers()
    assert first + second == list(range(len(first + second)))
    tab.follow("Earlier")
    expect(log).to_contain_text(f"line {first[-1]} é")
    assert numbers()[-1] == first[-1]

    tab.get_by_label("Search the log").fill("é needle")
    tab.keyboard.press("Enter")
    tab.follow("line 41234 é needle")
    expect(log.locator("mark")).to_be_in_viewport()
    tab.examine("long-log")
    assert without_banner(tab.save("Download")[1]) == cli("logs", "long", text=False).stdout


@pytest.mark.slow
def test_scrolling_up_pauses_a_followed_log(cli, tab):
    cli.run(job("chatty", "seq 500; while sleep 0.1; do echo tick $((n+=1)); done"), "-d")
    tab.open("jobs/default/chatty/logs")
    log, follow = tab.role("group", "Log"), tab.get_by_label("Follow")
    expect(log).to_contain_text("tick 5")

    log.hover()
    tab.mouse.wheel(0, -2000)
    expect(follow).not_to_be_checked()
    cli("stop", "chatty")
    expect(tab.verdict).to_contain_text("was stopped")
    assert log.evaluate("pane => pane.scrollHeight - pane.scrollTop") > 2000
    follow.click()

    last = re.findall(r"tick \d+", cli("logs", "chatty").stdout)[-1]
    expect(log).to_contain_text(last)


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_stuck_job_shows_its_cause_its_use_and_its_dashboard(cli, tab):
    cli("run", "-d", CASES / "group-too-big.yaml")

    expect(tab.row("group-too-big")).to_contain_text("A placement group asks for 3 CPU")
    tab.follow("group-too-big@1")
    expect(tab.verdict).to_contain_text("InfeasibleResources")
    expect(tab.verdict).to_contain_text("Ask for fewer or smaller bundles")
    expect(tab.locator("figure:has(canvas) strong")).to_have_text(["CPU", "Memory"])
    # On a busy machine, the stacks may not be read in time.
    eventually(
        lambda: tab.press("What is it doing now?") or tab.role("group", "Where it is").count()
    )
    expect(tab.role("group", "Where it is")).to_contain_text("driver")
    tab.examine("stuck")

    with tab.context.expect_page() as opened:
        tab.press("Ray dashboard")
    expect(opened.value).to_have_title("Ray Dashboard")
    assert not opened.value.url.startswith(f"{tab.origin}/")
    opened.value.close()
    tab.confirm("Stop")
    expect(tab.verdict).to_contain_text("was stopped")
    expect(tab.role("button", "Ray dashboard")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.real_ray
def test_two_runs_are_compared_and_show_their_workers_and_use(cli, tab):
    script = """
import ray, time
ray.get(ray.remote(lambda: print("from a worker") or time.sleep(12)).remote())
print("heliostat-metrics: loss={}")
"""
    for loss, memory in (("0.5", "2Gi"), ("0.25", "3Gi")):
        code = ship(cli, script.format(loss))
        sizes = ["--cpus=1", f"--memory={memory}"]
        cli("run", "--name=train", code, *sizes, "--", "python", "train.py")

    tab.get_by_label("Compare train@2").check()
    tab.get_by_label("Compare train@1").check()
    tab.follow("Compare the two runs")
    expect(tab.row("metrics.loss").get_by_role("cell")).to_have_text(
        ["metrics.loss", "0.5", "0.25"]
    )
    expect(tab.row("limits.memory")).to_contain_text("2Gi3Gi")
    changes = tab.role("region", "Changed files")
    expect(changes).to_contain_text('+print("heliostat-metrics: loss=0.25")')
    expect(tab.role("region", "Timelines").locator(".bar")).to_have_count(2)
    expect(tab.role("region", "Usage")).to_contain_text(re.compile("2 GiB requested.*3 GiB req"))
    tab.examine("compare")

    # This machine has no GPU, so the stored samples are given one.
    uid = cli.get("job", "train")["metadata"]["uid"]
    (stored,) = cli.home.glob(f"history/**/{uid}/*.usage")
    series = json.loads(stored.read_text())
    for point in series["points"]:
        point["used"]["gpu"] = 0.75
    stored.write_text(json.dumps(series))
    tab.follow("train@2")
    expect(tab.locator("figure", has_text="GPU")).to_contain_text("peak 0.75")
    expect(tab.locator("figure", has_text="CPU")).to_contain_text("1 requested")
    tab.examine("job")
    tab.follow("Logs")
    tab.follow("Workers")
    expect(tab.role("group", "Log")).to_contain_text(re.compile(r"==> .*from a worker", re.S))
    tab.examine("workers")


@pytest.mark.slow
def test_a_sweep_is_one_table(cli, tab):
    command = 'echo "heliostat-metrics: loss=$((size % 7))"'
    command += '; [ $size != 9 ] || echo "heliostat-metrics: constructor=1"'
    cli("run", "--name=tune", "--matrix=size=10,9,100", "--", AFTER_BANNER + command)

    tab.role("link", "sweep tune").first.click()
    names = tab.names("Jobs of the sweep")
    expect(names).to_have_text(["tune-1@1", "tune-2@1", "tune-3@1"])
    tab.follow("size")
    expect(names).to_have_text(["tune-2@1", "tune-1@1", "tune-3@1"])
    tab.follow("loss")
    expect(tab.locator("td[data-heading=loss]")).to_have_text(["3", "2", "2"])
    tab.follow("loss")
    expect(tab.locator("td[data-heading=loss]")).to_have_text(["2", "2", "3"])
    expect(tab.locator("td[data-heading=constructor]")).to_have_text(["1", "", ""])
    tab.examine("sweep")
