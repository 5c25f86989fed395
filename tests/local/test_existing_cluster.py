"""Jobs and commands on one long-lived cluster."""

import asyncio
import http.client
import json
import shlex
import signal
import subprocess
import sys
import urllib.parse

import aiohttp
import pytest

from support.api_server import Api, serving
from support.cli import eventually, finish, without_banner
from support.manifests import annotated, cluster, job_on, python, workers
from support.outputs import FAR
from support.ways_in import check_debug, check_rays_clients

pytestmark = [pytest.mark.everywhere, pytest.mark.real_ray]


@pytest.fixture(scope="module")
def cli(module_cli):
    manifest = cluster(
        "shared", workers(1, maxReplicas=1, resources=FAR), authOptions={"mode": "token"}
    )
    manifest = annotated(manifest, "debugger", "pdb")
    assert module_cli.apply(manifest).stdout == "cluster/shared created\n"
    module_cli.run(job_on("shared", "first", "true"))
    assert module_cli.apply(manifest).stdout == "cluster/shared unchanged\n"
    return module_cli


def test_the_cluster_outlives_its_jobs(cli):
    assert cli.status("job", "first")["jobStatus"] == "SUCCEEDED"
    row = ["shared", "ready", "1/1"]
    eventually(lambda: cli("get", "clusters").stdout.splitlines()[1].split()[:3] == row)


def test_output_and_entrypoint_arrive_byte_for_byte(cli):
    entrypoint = r"""printf 'a\r\n\377\000%s' "$WORDS" && printf ' it'"'"'s done'"""
    manifest = job_on("shared", "bytes", entrypoint, runtimeEnvYAML="env_vars: {WORDS: 'a  \"b\"'}")

    result = finish(cli.start("run", "-", text=False), given=json.dumps(manifest).encode())

    assert b'a\r\n\xff\0a  "b" it\'s done' in result.stdout
    assert result.stdout.count(b"\xff") == 1


def test_an_entrypoint_may_span_lines(cli):
    cli.run(job_on("shared", "lines", "cat >lines <<END\none\n$((1 + 1))\nEND\nexit 6\n"), code=6)

    assert (cli.folder / "lines").read_text() == "one\n2\n"


def test_workers_avoid_the_exporter_that_can_kill_them_before_ray_2_55(cli):
    script = "echo open telemetry: $RAY_enable_open_telemetry"

    assert "open telemetry: 0\n" in cli.run(job_on("shared", "exporter", script)).stdout


def test_a_deadline_stops_the_driver(cli):
    script = "trap 'echo told to stop; exit' TERM; echo $((6 * 7)); sleep 600 & wait"
    cli.apply(job_on("shared", "late", script))
    cli.await_output("late", "\n42\n")

    cli.apply(job_on("shared", "late", script, activeDeadlineSeconds=1))

    assert "job late failed (DeadlineExceeded)" in cli("wait", "late", code=130).stderr
    assert "told to stop\n" in cli("logs", "late").stdout
    assert cli.status("job", "late")["message"].endswith("and its driver was stopped")


def test_stop_ends_a_job_and_a_live_job_is_not_replaced(cli):
    manifest = job_on("shared", "endless", "echo $((6 * 7)); sleep 600")
    assert cli.run(manifest, "-d").stdout == "endless\n"
    follower = cli.start("logs", "-f", "endless")
    cli.await_output("endless", "\n42\n")
    assert "exists, and has not ended" in cli.run(manifest, code=125).stderr
    cli("wait", "endless", "--timeout", "200ms", code=124)

    assert cli("stop", "endless").stdout == "job endless was stopped\n"

    cli("wait", "endless", code=130)
    assert finish(follower).stdout.count("\n42\n") == 1


def test_a_used_job_id_is_not_mistaken_for_ours(cli):
    cli.run(job_on("shared", "owner", "true", jobId="taken"))

    result = cli.run(job_on("shared", "latecomer", "false", jobId="taken"), code=125)

    assert 'already has a job with the id "taken"' in result.stderr


def test_a_job_that_deletes_itself_still_gives_its_verdict_and_output(cli):
    strategy = {"onSuccess": {"policy": "DeleteSelf"}, "onFailure": {"policy": "DeleteSelf"}}
    manifest = job_on("shared", "fleeting", "seq 50000; exit 4", deletionStrategy=strategy)

    assert "\n49999\n50000\n" in cli.run(manifest, code=4).stdout


def test_a_missing_cluster_is_named(cli):
    result = cli.run(job_on("absent", "waiting", "true", preRunningDeadlineSeconds=2), code=125)

    assert "PreRunningDeadlineExceeded" in result.stderr
    assert "RayCluster absent does not exist" in result.stderr


def test_scale_adds_and_removes_workers(cli):
    count_nodes = python("import ray; ray.init(); print('NODES', len(ray.nodes()))")

    assert "maxReplicas is now 2" in cli("scale", "shared", "--replicas", 2).stderr
    eventually(lambda: cli.status("cluster", "shared").get("readyWorkerReplicas") == 2)
    assert "NODES 3\n" in cli.run(job_on("shared", "census", count_nodes)).stdout

    cli("scale", "cluster", "shared", "--replicas", 1)
    eventually(lambda: len(cli.get("pods")) == 2)
    assert "limit here is 64" in cli("scale", "shared", "--replicas", 64, code=1).stderr


@pytest.fixture
def dashboard(cli):
    command = cli.start("dashboard", "shared")
    url = urllib.parse.urlsplit(command.stdout.readline().strip())

    def ask(path, body=None, **headers):
        connection = http.client.HTTPConnection(url.netloc)
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return connection.getresponse()

    ask.address = url.geturl()
    ask.token = url.query.removeprefix("token=")
    assert url.hostname == "127.0.0.1"
    yield ask
    command.send_signal(signal.SIGINT)
    finish(command)


def test_the_dashboard_wants_its_token_and_its_own_origin(dashboard):
    cookie = dashboard(f"/?token={dashboard.token}").headers["Set-Cookie"].split(";")[0]

    assert b"<title>Ray Dashboard" in dashboard("/", Cookie=cookie).read()
    assert json.load(dashboard("/api/version", Cookie=cookie))["ray_version"].startswith("2.")
    assert dashboard("/api/version").status == 401
    assert dashboard("/api/version", Cookie=cookie, Host="rebound.example").status == 403
    assert dashboard("/api/version", Cookie=cookie, Origin="http://other.example").status == 403
    assert dashboard("/%2e%2e/log", Cookie=cookie).status == 400


@pytest.mark.slow
def test_rays_own_client_takes_the_dashboards_address(cli, dashboard):
    check_rays_clients(cli, dashboard.address)


def test_a_path_may_be_appended_to_the_dashboards_address(dashboard):
    nodes = json.load(dashboard(f"/?token={dashboard.token}/api/v0/nodes&limit=1"))

    assert len(nodes["data"]["result"]["result"]) == 1
    assert dashboard(f"/?token={dashboard.token[:-1]}/api/version").status == 401
    assert dashboard(f"/?token={dashboard.token}/%2e%2e/log").status == 400


def test_debug_reaches_a_task_an_actor_and_the_driver(cli):
    check_debug(cli)


def test_interactive_mode_follows_the_job_that_the_user_submits(cli, dashboard):
    manifest = job_on("shared", "by-hand", "", submissionMode="InteractiveMode")
    cli.apply(manifest)
    eventually(lambda: cli.status("job", "by-hand").get("jobDeploymentStatus") == "Waiting")

    request = {"entrypoint": "echo mine; exit 5", "submission_id": "my-own"}
    assert dashboard("/api/jobs/", request, Authorization=f"Bearer {dashboard.token}").status == 200
    manifest["spec"]["jobId"] = "my-own"
    assert cli.apply(manifest).stdout == "job/by-hand configured\n"

    cli("wait", "by-hand", code=5)
    assert "mine\n" in cli("logs", "by-hand").stdout


async def read_websocket(url, headers):
    async with aiohttp.ClientSession(headers=headers) as session, session.ws_connect(url) as socket:
        return "".join([message.data async for message in socket])


def test_the_api_server_relays_the_dashboards_websocket(cli):
    cli.run(job_on("shared", "tailed", "echo $((6 * 7))", jobId="tailed"))
    proxy = "/api/v1/namespaces/default/services/http:shared-head-svc:dashboard/proxy"

    with serving(cli) as url:
        api = Api(url, (cli.home / "api-token").read_text().strip())
        tail = read_websocket(f"{url}{proxy}/api/jobs/tailed/logs/tail", api.headers)

        assert "\n42\n" in without_banner(asyncio.run(tail))


def test_ray_client_reaches_the_cluster(cli):
    relay = cli.start("dashboard", "shared", "--client")
    address = relay.stdout.readline().strip()
    variables = dict(word.split("=", 1) for word in shlex.split(relay.stdout.readline()))
    source = (
        f"import ray; ray.init('{address}'); print(ray.get(ray.remote(lambda: 6 * 7).remote()))"
    )

    answer = subprocess.check_output([sys.executable, "-c", source], env=cli.env | variables)

    assert answer == b"42\n"
    relay.send_signal(signal.SIGINT)
    finish(relay)
