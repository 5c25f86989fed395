"""`heliostat run` from start to end, each time on a cluster of its own."""

import functools
import hashlib
import http.server
import json
import os
import pty
import re
import signal
import threading
from pathlib import Path

import pytest
import yaml

from support.cli import CASES, await_line, await_text, eventually, finish
from support.machine import exposed_listeners, processes
from support.manifests import cluster_spec, head, job, python, workers
from support.wheels import write_wheel

pytestmark = pytest.mark.everywhere

TWO_WORKERS = "RESULT primes=9592 hosts=2 greeting=hello\n"
GREET = python("import greeter; print(greeter.WORD.upper())")
READY_ON_GO = {"readinessProbe": {"exec": {"command": ["test", "-e", "go"]}, "periodSeconds": 1}}


def pod_processes():
    return [words for words in processes().values() if "/ray" in words or "ray::" in words]


@pytest.mark.real_ray
def test_two_workers_run_and_leave_nothing_behind(cli):
    had_the_mount_point = os.path.exists("/home/ray")

    result = cli("run", CASES / "two-workers.yaml")

    assert TWO_WORKERS in result.stdout
    assert "image: your Python environment is used instead" in result.stderr
    assert "heliostat:" not in result.stdout
    eventually(lambda: cli.get("pods") == cli.get("clusters") == [])
    assert pod_processes() == []
    assert os.path.exists("/home/ray") == had_the_mount_point
    assert not any(link.resolve().is_relative_to(cli.home) for link in Path("/tmp").iterdir())
    assert TWO_WORKERS in cli("logs", "two-workers").stdout
    assert json.loads(cli("why", "two-workers", "-o", "json").stdout)["cause"] == ""


@pytest.mark.everywhere(quick=2)
def test_run_counts_the_ready_pods_while_it_waits(cli):
    command = cli.start_run(job("gated", "true", cluster_spec(workers(2, READY_ON_GO))))

    await_text(command.stderr, "Starting the cluster: 1 of 3 pods ready")

    (cli.folder / "go").touch()
    finish(command)
    eventually(lambda: cli.get("pods") == [])
    assert pod_processes() == []
    assert not any(link.resolve().is_relative_to(cli.home) for link in Path("/tmp").iterdir())


def test_on_a_terminal_the_count_is_redrawn_in_place(cli):
    terminal, screen = pty.openpty()
    spec = cluster_spec(head_group=head(READY_ON_GO))
    cli.start_run(job("gated", "true", spec), stderr=screen)
    os.close(screen)

    with open(terminal, "rb", buffering=0) as shown:
        seen = b""
        while not re.search(
            rb"\r\[\d+s] gated: Starting the cluster: 0 of 1 pod ready\x1b\[K", seen
        ):
            seen += shown.read(4096)


def test_two_copies_run_at_once(cli):
    """Each driver ends only once the other has started."""
    script = "touch $RAY_CLUSTER_NAME.up; until [ $(ls *.up | wc -l) = 2 ]; do sleep 0.1; done"
    spec = cluster_spec(workers(1))

    for copy in [cli.start_run(job(name, script, spec)) for name in ("left", "right")]:
        finish(copy)


def test_a_failing_drivers_code_comes_back_and_a_second_run_replaces_it(cli):
    failed = cli.run(job("once", "echo about to fail; exit 7"), code=7)
    assert "about to fail\n" in failed.stdout
    assert "job once failed (AppFailed)" in failed.stderr
    cli("wait", "once", code=7)

    assert "second run\n" in cli.run(job("once", "echo second run")).stdout
    assert "about to fail" not in cli("logs", "once").stdout


def test_a_retry_runs_on_a_new_cluster(cli):
    script = (
        "echo $RAY_CLUSTER_NAME >>clusters; echo try $(wc -l <clusters); rm fail-once && exit 3; :"
    )
    (cli.folder / "fail-once").touch()

    result = cli.run(job("retried", script, backoffLimit=1))

    assert result.stdout.index("try 1\n") < result.stdout.index("try 2\n")
    assert "Attempt 1 failed, and will be retried" in result.stderr
    assert len(set((cli.folder / "clusters").read_text().split())) == 2
    status = cli.status("job", "retried")
    assert (status["failed"], status["succeeded"]) == (1, 1)


@pytest.mark.everywhere(quick=2)
def test_suspend_stops_the_driver_and_resume_starts_another(cli):
    script = "trap 'touch saved; exit' TERM; [ -e saved ] && echo from the checkpoint && exit; "
    cli.run(job("paused", script + "echo $((6 * 7)); sleep 600 & wait"), "--detach")
    cli.await_output("paused", "\n42\n")
    assert pod_processes() != []
    assert exposed_listeners() == []

    cli("suspend", "paused")
    assert cli.status("job", "paused")["jobDeploymentStatus"] == "Suspended"
    assert pod_processes() == []

    cli("resume", "paused")
    cli("wait", "paused")
    assert "\nfrom the checkpoint\n" in cli("logs", "paused").stdout


def test_ctrl_c_stops_the_job_and_cleans_up(cli):
    command = cli.start("run", "--name", "brief", "--", "echo ready && sleep 600")
    await_line(command.stdout, "ready")

    command.send_signal(signal.SIGINT)

    finish(command, 130)
    assert cli.status("job", "brief")["jobStatus"] == "STOPPED"
    assert pod_processes() == []


@pytest.mark.everywhere(quick=2)
def test_a_command_may_set_pythonpath_before_ray_starts(cli):
    spec = cluster_spec(head_group=head({"command": ["export PYTHONPATH=/mine"]}))

    printed = cli.run(job("pathed", 'echo "[$PYTHONPATH]"', spec)).stdout

    assert "/heliostat-debugger:/mine]\n" in printed


def test_a_lost_head_fails_the_attempt_and_is_named(cli):
    cli.run(job("headless", "echo started >>starts; cat starts; sleep 600"), "--detach")
    cli.await_output("headless", "\nstarted\n")

    cli("delete", "pod", cli.get("pods")[0]["metadata"]["name"])

    assert "The head was lost" in cli("wait", "headless", code=125).stderr
    assert (cli.folder / "starts").read_text() == "started\n"


def test_a_worker_that_keeps_dying_ends_the_job_with_its_last_lines(cli):
    dying = workers(1, {"command": ["bash", "-c", "echo no ray start for me; exit 9"]})

    result = cli.run(job("doomed", "true", cluster_spec(dying)), code=125)

    assert "died at start-up 5 times in a row" in result.stderr
    assert "exited with code 9. Its last lines:\nno ray start for me" in result.stderr


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_cloud_sized_manifest_fits(cli):
    limits = {"cpu": "96", "memory": "40Gi", "google.com/tpu": "4", "nvidia.com/gpu": "8"}
    pod = {
        "nodeSelector": {"pool": "big"},
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "datasets"}}],
    }
    mounts = [{"name": "data", "mountPath": "/mnt/data/sets"}]
    big = head({"resources": {"limits": limits}, "volumeMounts": mounts}, pod, rayStartParams={})
    script = python("""
        import os, ray, sys
        ray.init()
        have = ray.cluster_resources()
        amounts = [int(have[name]) for name in ("CPU", "GPU", "TPU", "memory")]
        print(*amounts, os.listdir(sys.argv[1]))
    """)

    result = cli.run(job("big", script + " /mnt/data/sets", cluster_spec(head_group=big)))

    assert f"\n96 8 4 {40 << 30} []\n" in result.stdout
    assert "nodeSelector: ignored" in result.stderr
    assert f"persistentVolumeClaim volume data: a folder in {cli.home}/volumes/" in result.stderr


@pytest.fixture
def greeter_wheel(cli, outbound):
    """Serves the package `greeter`, and gives the address of the folder that has it."""
    write_wheel(cli.folder, "greeter", "WORD = 'hello from a wheel'")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=cli.folder)
    with http.server.ThreadingHTTPServer(("10.77.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever).start()
        cli.env["PIP_TRUSTED_HOST"] = "10.77.0.1"
        yield f"http://10.77.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.slow  # Ray copies the whole virtual environment.
@pytest.mark.real_ray
def test_pip_installs_local_wheels_over_an_outbound_connection(cli, greeter_wheel):
    cli.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=greeter_wheel)
    (cli.folder / "requirements.txt").write_text("greeter\n")
    (cli.folder / "ballast").write_bytes(bytes(2 << 20))
    wanted = "-r ${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}/requirements.txt"
    env = yaml.dump({"pip": [wanted], "working_dir": "."})

    result = cli.run(job("pip", f"ls ballast && {GREET}", runtimeEnvYAML=env))

    assert "HELLO FROM A WHEEL\n" in result.stdout


@pytest.mark.slow  # Ray copies the whole virtual environment.
@pytest.mark.real_ray
def test_the_pip_flag_installs_a_requirements_file_with_options_and_hashes(cli, greeter_wheel):
    [wheel] = cli.folder.glob("*.whl")
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    (cli.folder / "sources.txt").write_text(f"--no-index\n--find-links {greeter_wheel}\n")
    (cli.folder / "requirements.txt").write_text(
        f"-r sources.txt\ngreeter==1.0 \\\n    --hash=sha256:{digest}  # pinned\n"
    )

    result = cli("run", "--pip=requirements.txt", "--", GREET)

    assert "HELLO FROM A WHEEL\n" in result.stdout


def test_a_claim_outlives_its_pods_and_is_shared_by_name(cli):
    def run(script, source):
        mount = {"volumeMounts": [{"name": "data", "mountPath": "/mnt/data"}]}
        spec = cluster_spec(head_group=head(mount, {"volumes": [{"name": "data", **source}]}))
        return cli.run(job("saver", script, spec))

    claim, other = ({"persistentVolumeClaim": {"claimName": name}} for name in ("ckpt", "other"))
    share = {"nfs": {"server": "files.invalid", "path": "/a"}}
    count = "echo >>/mnt/data/runs; echo runs=$(wc -l </mnt/data/runs)"

    results = [run(count, source) for source in (claim, share, other, claim, share)]

    assert [re.search(r"runs=(\d)", each.stdout)[1] for each in results] == list("11122")
    assert f"a folder in {cli.home}/volumes/default is used instead" in results[0].stderr
    assert (cli.home / "volumes/default/ckpt/runs").read_text() == "\n\n"


def test_the_submitters_variables_get_their_values(cli):
    variables = [{"name": "SHARDS", "value": "4"}, {"name": "HOME_REGION", "value": "north"}]
    manifest = job(
        "expanded",
        'echo "shards=[$SHARDS] run=[$RAY_JOB_SUBMISSION_ID] region=[$REGION]"',
        runtimeEnvYAML='env_vars: {REGION: "$(HOME_REGION)"}',
        submitterPodTemplate={"spec": {"containers": [{"name": "submitter", "env": variables}]}},
    )

    printed = cli.run(manifest).stdout

    assert f"shards=[4] run=[{cli.status('job', 'expanded')['jobId']}] region=[north]\n" in printed
