"""Sharing one machine: among jobs, and with its other users."""

import json
import os
import signal
import socket
import subprocess
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.cli import CHECKOUT, eventually, finish
from support.machine import exposed_listeners, listeners, processes
from support.manifests import cluster, cluster_spec, head, job, python, workers

UNTIL_GO = "echo $((6 * 7)); until [ -e go ]; do sleep 0.1; done"


def test_a_job_waits_its_turn_for_memory_and_one_alone_always_starts(cli):
    cli.configure(memory="500Mi")
    huge = cluster_spec(head_group=head({"resources": {"requests": {"memory": "900Gi"}}}))
    cli.run(job("first", UNTIL_GO, huge), "--detach")
    cli.await_output("first", "\n42\n")

    cli.run(job("second", "true"), "--detach")
    cli.run(job("third", "true"), "--detach")

    cli.await_message("third", "behind job second")
    cli.await_message("second", "needs about 1 GiB in addition to what is used by job first")

    cli.configure(memory="2Gi")

    cli("wait", "second")
    cli("wait", "third")
    assert cli.status("job", "first")["jobStatus"] == "RUNNING"


@pytest.mark.everywhere("none")
@pytest.mark.real_ray
def test_with_no_isolation_every_listener_is_on_loopback_and_jobs_need_the_token(cli):
    script = python("""
        import pathlib, ray, time
        ray.init()
        holder = ray.remote(num_cpus=1)(type("Holder", (), {})).remote()
        ray.get(holder.__ray_ready__.remote())
        print(6 * 7, flush=True)
        while not pathlib.Path("go").exists():
            time.sleep(0.1)
    """)
    spec = cluster_spec(workers(1), head_group=head(rayStartParams={"num-cpus": "0"}))
    cli.run(job("quiet", script, spec), "--detach")
    cli.await_output("quiet", "\n42\n")

    def answer(line):
        url = f"http://127.0.0.1:{line.split()[3].rpartition(':')[2]}/api/jobs/"
        body = json.dumps({"entrypoint": "touch intruder"}).encode()
        try:
            return urllib.request.urlopen(url, body, timeout=2).read()
        except urllib.error.HTTPError as error:
            return error.code
        except Exception:
            return None

    assert exposed_listeners() == []
    with ThreadPoolExecutor(64) as pool:
        answers = eventually(
            lambda: 401 in (found := list(pool.map(answer, listeners()))) and found
        )
    assert not any(b"submission_id" in body for body in answers if isinstance(body, bytes))
    (cli.folder / "go").touch()
    cli("wait", "quiet")
    assert not (cli.folder / "intruder").exists()


def test_a_machine_without_namespaces_falls_back_and_says_so_once(cli):
    del cli.env["HELIOSTAT_ISOLATION"]
    refusing = cli.folder / "bin/bwrap"
    refusing.parent.mkdir()
    refusing.write_text("#!/bin/sh\necho 'setting up uid map: Permission denied' >&2; exit 1")
    refusing.chmod(0o755)
    cli.env["PATH"] = f"{refusing.parent}:{cli.env['PATH']}"
    manifest = job("plain", "echo $((6 * 7))", cluster_spec(enableInTreeAutoscaling=True))

    result = cli.run(manifest)

    assert "\n42\n" in result.stdout
    assert result.stderr.count("isolation none (this machine refuses user namespaces") == 1
    assert "enableInTreeAutoscaling: ignored" in result.stderr
    assert "uid map" in cli.run(manifest, "--isolation", "namespaces", code=125).stderr


def test_ray_client_is_only_for_its_own_user_where_there_is_no_token(cli):
    cli.apply(cluster("open"))
    eventually(lambda: cli.status("cluster", "open").get("state") == "ready")
    relay = cli.start("dashboard", "open", "--client")
    port = int(relay.stdout.readline().rpartition(":")[2])
    greeting = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"

    with socket.create_connection(("127.0.0.1", port)) as own:
        own.sendall(greeting)
        assert own.recv(100)
    reader = ["bash", "-c", f"head -c 1 </dev/tcp/127.0.0.1/{port}"]
    assert subprocess.check_output(reader, user=65534, cwd="/") == b""

    relay.send_signal(signal.SIGINT)
    assert "refused a connection from another user" in finish(relay).stderr


@pytest.mark.slow
@pytest.mark.everywhere("namespaces")
@pytest.mark.parametrize("ray", [".venv", "build/newest-ray"])
@pytest.mark.real_ray
def test_the_autoscaler_adds_workers_under_load_and_removes_idle_ones(cli, ray):
    script = python("""
        import ray, time
        ray.init()

        def await_nodes(count):
            while sum(node["Alive"] for node in ray.nodes()) != count:
                time.sleep(0.2)
            print("NODES", count)

        await_nodes(1)
        Holder = ray.remote(num_cpus=1)(type("Holder", (), {}))
        holders = [Holder.remote(), Holder.remote()]
        ray.get([holder.__ray_ready__.remote() for holder in holders])
        await_nodes(3)
        del holders
        await_nodes(1)
    """)
    spec = cluster_spec(
        workers(0, minReplicas=0, maxReplicas=100, rayStartParams={"num-cpus": "1"}),
        head_group=head(rayStartParams={"num-cpus": "0"}),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"idleTimeoutSeconds": 5},
    )

    result = cli.run(job("elastic", script, spec), "--python", CHECKOUT / ray)

    counts = [line for line in result.stdout.splitlines() if line.startswith("NODES")]
    assert counts == ["NODES 1", "NODES 3", "NODES 1"]
    assert "enableInTreeAutoscaling" not in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["namespaces", "none"])
def test_fifty_jobs_leak_nothing(cli, isolation):
    cli("get", "jobs")
    service = Path(f"/proc/{cli.service_pid()}")

    def run_jobs(numbers):
        def run(number):
            manifest = job(f"soak-{number}", f"seq 1000; exit {number % 2}")
            cli.run(manifest, "--isolation", isolation, code=number % 2)
            cli("delete", "job", f"soak-{number}")

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(run, numbers))
        eventually(lambda: not any("internal pod" in words for words in processes().values()))
        eventually(lambda: not any("internal network" in words for words in processes().values()))

    def held():
        return {
            "processes": sorted(processes()),
            "mounts": Path("/proc/mounts").read_text(),
            "descriptors": len(os.listdir(service / "fd")),
            "files": [*(cli.home / "pods").iterdir(), *(cli.home / "networks").iterdir()],
        }

    def kilobytes():
        return int((service / "status").read_text().split("RssAnon:")[1].split()[0])

    # By then the service's window of recent changes is full.
    run_jobs(range(12))
    before, memory_before = held(), kilobytes()

    run_jobs(range(12, 50))

    print(f"service: {memory_before} kB after 12 jobs, {kilobytes()} kB after 50")
    assert held() == before
    assert kilobytes() < memory_before * 1.1
