"""Jobs on one cluster that has token auth, TLS and Ray's autoscaler, while things go wrong."""

import base64
import contextlib
import json
import os
import random
import signal
import socket
import ssl
import subprocess
import time

import pytest

from support.api_server import Api
from support.cli import PROGRAM, await_line, eventually, finish
from support.control_plane import main_api_server_pid
from support.kube import OPERATOR_COMMAND
from support.manifests import IMAGE, annotated, cron_job, data_object, job_on, python


@pytest.fixture
def kubectl(shared_cluster):
    return shared_cluster


def template(**container):
    spec = {"restartPolicy": "Never", "containers": [{"name": "own", "image": IMAGE, **container}]}
    return {"submitterPodTemplate": {"spec": spec}}


def submitter_log(kubectl, name):
    eventually(lambda: kubectl.status("job", name).get("succeeded"))
    (pod,) = kubectl.names(
        "pods", "-l", f"job-name={name}", "--field-selector=status.phase=Succeeded"
    )
    return kubectl("logs", pod)


@pytest.mark.parametrize("mode", ["HTTPMode", "K8sJobMode"])
def test_the_entrypoint_runs_wholly_on_the_cluster(cli, kubectl, mode):
    entrypoint = """echo "$RAY_CLUSTER_NAME" '$(X) *' && echo "$LITERAL" && exit 3"""
    env = "env_vars: {LITERAL: 'a  \"b\" $NOT_SET'}"
    manifest = job_on("shared", mode.lower(), entrypoint, submissionMode=mode, runtimeEnvYAML=env)

    assert '\nshared $(X) *\na  "b" $NOT_SET\n' in cli.run(manifest, code=3).stdout
    if mode == "K8sJobMode":
        assert "\nshared $(X) *\n" in submitter_log(kubectl, "k8sjobmode")
        assert "failed" not in kubectl.status("job", "k8sjobmode")


@pytest.mark.own_node
def test_only_a_client_with_a_certificate_gets_through_to_ray(kubectl, tmp_path):
    for name, content in kubectl.get("secret", "ray-worker-secret-shared")["data"].items():
        (tmp_path / name).write_bytes(base64.b64decode(content))
    address = kubectl.status("raycluster", "shared")["head"]["podIP"]
    tls = ssl.create_default_context(cafile=tmp_path / "ca.crt")
    tls.set_alpn_protocols(["h2"])

    def greeting():
        with (
            contextlib.suppress(ssl.SSLEOFError, ConnectionResetError),
            socket.create_connection((address, 6379)) as plain,
            tls.wrap_socket(plain, server_hostname=address) as secure,
        ):
            return secure.recv(9)
        return b""

    assert greeting() == b""
    tls.load_cert_chain(tmp_path / "tls.crt", tmp_path / "tls.key")
    assert greeting()[3] == 4  # A server of HTTP/2 begins with a frame of the type SETTINGS.


def test_a_user_who_may_not_read_the_token_still_follows_the_log(cli_as, kubectl):
    user = kubectl.token_for(
        ("get,list,watch,create,patch,delete", "rayjobs"), ("get,list", "rayclusters,pods,pods/log")
    )
    command = cli_as(user).start_run(job_on("shared", "tokenless", "echo ready; sleep 600"))
    await_line(command.stdout, "ready")
    assert cli_as(user)("logs", "tokenless").stdout.count("ready\n") == 1
    command.send_signal(signal.SIGINT)
    assert "incomplete" not in finish(command, 130).stderr


def test_a_look_at_the_log_does_not_stand_for_the_runs_own_reading(cli):
    command = cli.start_run(job_on("shared", "watched", "echo ready; sleep 600"))
    await_line(command.stdout, "ready")

    def read():
        return cli.get("job", "watched")["metadata"]["annotations"]["heliostat/log-read"]

    cli.await_output("watched", "ready")
    assert read() == "0"
    command.send_signal(signal.SIGINT)
    finish(command, 130)
    assert read() == "1"


@pytest.mark.parametrize(
    "route", [("get", "pods/portforward"), ("create", "pods/portforward"), ("get", "pods/proxy")]
)
def test_any_one_right_to_reach_a_pod_is_enough(cli_as, kubectl, route):
    reads = [("get,list", "rayclusters,pods,secrets"), route]
    cli = cli_as(kubectl.token_for(("get,list,watch,create,patch", "rayjobs"), *reads))
    name = f"{route[0]}-{route[1].partition('/')[2]}"

    # The log is too long for one frame, and for the dashboard alone.
    ran = cli.run(job_on("shared", name, "seq 200000", submissionMode="HTTPMode"))

    assert [line for line in ran.stdout.split() if line.isdigit()] == list(
        map(str, range(1, 200001))
    )
    dashboard = cli.start("dashboard", name)
    address, _, token = dashboard.stdout.readline().strip().partition("/?token=")
    assert Api(address, f"Bearer {token}")("GET", "/api/version")["ray_version"]
    dashboard.terminate()
    finish(dashboard)


def test_ray_refuses_a_caller_without_the_token(kubectl):
    proxy = f"/api/v1/namespaces/{kubectl.namespace}/services/shared-head-svc:dashboard/proxy"

    refused = kubectl.attempt("get", "--raw", f"{proxy}/api/version")

    assert "provide credentials" in refused.stderr
    # Ray leaves this route open, so the refusal was not the API server's.
    assert kubectl("get", "--raw", f"{proxy}/api/gcs_healthz") == "success"


def test_interactive_mode_with_submit_through_the_dashboard(cli, kubectl):
    kubectl.apply(job_on("shared", "by-hand", "", submissionMode="InteractiveMode"))
    kubectl.await_job("by-hand", "Waiting")
    dashboard = cli.start("dashboard", "by-hand")
    address, _, token = dashboard.stdout.readline().strip().partition("/?token=")
    headers = json.dumps({"Authorization": f"Bearer {token}"})

    flags = ["--address", address, "--headers", headers, "--submission-id", "mine", "--no-wait"]
    subprocess.run([PROGRAM, "submit", *flags, "--", "true"], check=True)
    kubectl.patch("rayjob", "by-hand", jobId="mine")

    assert kubectl.await_job("by-hand")["jobStatus"] == "SUCCEEDED"
    dashboard.terminate()
    finish(dashboard)


def test_a_submitter_with_a_command_of_its_own_is_left_alone(kubectl):
    script = (
        "ray job submit --address http://$RAY_DASHBOARD_ADDRESS --no-wait "
        "--submission-id $RAY_JOB_SUBMISSION_ID -- true"
    )
    kubectl.apply(job_on("shared", "own", "false", **template(command=["bash", "-c", script])))

    assert kubectl.await_job("own")["jobStatus"] == "SUCCEEDED"


def test_a_failed_job_does_not_retry_a_light_submitter(kubectl, operator):
    arguments = operator.get("pods")[0]["spec"]["containers"][0]["args"]
    image = next(word for word in arguments if "submitter-image" in word).partition("=")[2]
    light = template(image=image, command=["/submitter"], args=["--", "sleep 2;", "exit", "3"])
    kubectl.apply(job_on("shared", "light", "", **light))

    assert kubectl.await_job("light", "Failed")["reason"] == "AppFailed"
    (pod,) = kubectl.names("pods", "-l", "job-name=light")
    assert "SUCC -- Job '" in kubectl("logs", pod)


def test_a_pod_with_the_files_does_the_submitting(kubectl):
    files = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "code"}}
    fields = template(volumeMounts=[{"name": "code", "mountPath": "/code"}])
    volumes = [{"name": "code", "configMap": {"name": "code"}}]
    fields["submitterPodTemplate"]["spec"]["volumes"] = volumes
    manifest = job_on("shared", "files", "cat note", runtimeEnvYAML="working_dir: /code", **fields)

    kubectl.apply({**files, "data": {"note": "from the pod\n"}}, manifest)

    assert kubectl.await_job("files")["jobStatus"] == "SUCCEEDED"
    assert "from the pod\n" in submitter_log(kubectl, "files")


def test_a_submitters_variable_from_a_secret_gets_its_value(kubectl):
    source = {"secretKeyRef": {"name": "words", "key": "word"}}
    fields = template(env=[{"name": "WORD", "valueFrom": source}])
    secret = data_object("Secret", "words", stringData={"word": "north"})

    kubectl.apply(secret, job_on("shared", "from-secret", "test x$WORD = xnorth", **fields))

    assert kubectl.await_job("from-secret")["jobStatus"] == "SUCCEEDED"
    assert kubectl.get("job", "from-secret")["spec"]["backoffLimit"] == 0


def test_an_annotation_restores_double_parsing(kubectl):
    manifest = job_on("shared", "twice", r"echo one \; echo $RAY_JOB_SUBMISSION_ID", jobId="two")
    manifest = annotated(manifest, "entrypoint-parsing", "kuberay")

    kubectl.apply(manifest)

    kubectl.await_job("twice")
    assert "\none\ntwo\n" in submitter_log(kubectl, "twice")


@pytest.mark.slow
def test_rays_autoscaler_goes_up_and_down(cli, kubectl):
    script = python("""
        import ray, socket
        where = ray.remote(resources={"special": 1})(lambda: socket.gethostname())
        print("ON", ray.get(where.remote()))
    """)

    result = cli.run(job_on("shared", "hungry", script, submissionMode="HTTPMode"))

    assert "\nON shared-elastic-worker-" in result.stdout
    eventually(lambda: not kubectl.names("pods", "-l", "ray.io/group=elastic"))


@pytest.mark.slow  # Kubernetes waits longer before each new pod.
@pytest.mark.own_node
def test_evicting_the_submitter_five_times_starts_one_driver(kubectl, doorman):
    kubectl.apply(job_on("shared", "evicted", doorman.entrypoint("evicted")))
    doorman.await_arrival("evicted")
    evicted = set()

    for _ in range(5):
        (pod,) = eventually(lambda: kubectl.names("pods", "-l", "job-name=evicted") - evicted)
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
        route = f"/api/v1/namespaces/{kubectl.namespace}/pods/{pod}/eviction"
        kubectl("create", "--raw", route, "-f", "-", given=json.dumps(eviction))
        evicted.add(pod)
    doorman.door.set()

    assert kubectl.await_job("evicted")["jobStatus"] == "SUCCEEDED"
    assert doorman.arrivals == ["evicted"]


@pytest.mark.own_node
@pytest.mark.disruptive
def test_the_standby_finishes_what_the_leader_began(kubectl, operator, doorman):
    kubectl.apply(job_on("shared", "handed-over", doorman.entrypoint("handed-over")))
    doorman.await_arrival("handed-over")
    first = operator.leader()

    operator("delete", "pod", first)
    doorman.door.set()

    assert kubectl.await_job("handed-over")["jobStatus"] == "SUCCEEDED"
    assert operator.leader() not in ("", first)
    assert doorman.arrivals == ["handed-over"]


@pytest.mark.slow
@pytest.mark.own_node
@pytest.mark.disruptive
def test_a_job_outlasts_an_outage_of_the_api_server(cli, operator, doorman):
    command = cli.start_run(job_on("shared", "outage", doorman.entrypoint("outage")))
    doorman.await_arrival("outage")
    server = main_api_server_pid()

    os.kill(server, signal.SIGSTOP)
    try:
        doorman.door.set()
        time.sleep(20)  # Longer than the Lease lasts.
    finally:
        os.kill(server, signal.SIGCONT)

    assert "\nbefore\nafter\n" in finish(command).stdout
    assert doorman.arrivals == ["outage"]
    assert not any(
        pod["status"]["containerStatuses"][0]["restartCount"] for pod in operator.get("pods")
    )


@pytest.mark.slow
@pytest.mark.own_node
@pytest.mark.disruptive
def test_twenty_kills_of_the_operator_start_no_driver_twice(kubectl, doorman, no_operator):
    command = [*OPERATOR_COMMAND, "--use-kubernetes-proxy"]
    names = [f"batch-{number}" for number in range(20)]
    doorman.door.set()

    for number, name in enumerate(names):
        entrypoint = f"{doorman.entrypoint(name)}; exit {number % 2}"
        kubectl.apply(job_on("shared", name, entrypoint, submissionMode="HTTPMode"))
        with subprocess.Popen(command) as victim:
            time.sleep(random.uniform(0.05, 1) ** 2)
            victim.kill()

    with subprocess.Popen(command) as survivor:
        try:
            for number, name in enumerate(names):
                kubectl.await_job(name, "Failed" if number % 2 else "Complete")
        finally:
            survivor.terminate()
    assert sorted(doorman.arrivals) == sorted(names)


def test_a_schedule_runs_its_shipped_code_until_it_is_suspended(cli, kubectl):
    (cli.folder / "project").mkdir()
    (cli.folder / "project/word").write_text("shipped\n")
    fields = {"submissionMode": "HTTPMode", "runtimeEnvYAML": "working_dir: project"}
    template = job_on("shared", "any", "cat word", **fields)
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
    assert not kubectl.names("rayjobs", "-l", "team=ml")
