"""Starts Ray with `ray start`, outside Heliostat, and submits jobs to it."""

import contextlib
import json
import os
import signal
import subprocess
import urllib.request

from support.cli import PATIENCE, PROGRAM, eventually, finish

SUBMIT = PROGRAM.with_name("heliostat-submit")
PORT = 8265
TOKEN = "0123456789abcdef"
AUTH = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": TOKEN}


@contextlib.contextmanager
def ray_node(ray, flags, log):
    """Runs `ray start` with the given `ray` command, and afterwards kills all its processes."""
    small = ["--num-cpus=1", "--object-store-memory=100000000"]
    any_ports = ["--min-worker-port=0", "--max-worker-port=0"]
    # Before Ray 2.55, a race in the OpenTelemetry exporter now and then kills a new worker.
    env = {**os.environ, **AUTH, "RAY_enable_open_telemetry": "0"}
    with log.open("a") as output:
        node = subprocess.Popen(
            [*ray, "start", "--block", *small, *any_ports, *flags],
            env=env,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield node
    finally:
        node.terminate()
        node.wait()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(node.pid, signal.SIGKILL)


class Dashboard:
    def __init__(self, port=PORT):
        self.port = port

    def open(self, method, path, body=None, headers=None):
        headers = {"Authorization": f"Bearer {TOKEN}"} if headers is None else headers
        url = f"http://127.0.0.1:{self.port}{path}"
        request = urllib.request.Request(
            url, body and json.dumps(body).encode(), headers, method=method
        )
        return urllib.request.urlopen(request, timeout=PATIENCE)

    def __call__(self, method, path, body=None, headers=None):
        with self.open(method, path, body, headers) as reply:
            return json.load(reply)

    def read(self, path):
        with self.open("GET", path) as reply:
            return reply.read()

    def status(self, job):
        try:
            return self("GET", f"/api/jobs/{job}")["status"]
        except OSError as error:
            return "unknown" if getattr(error, "code", None) == 404 else "unreachable"


def await_completion_event(read, job):
    """Waits until Ray's job monitor, which polls once a second, has seen that the job ended.

    If the job is deleted before then, the monitor stores it again, as FAILED. `read` returns the
    bytes at a path of the dashboard.
    """
    node = json.loads(read(f"/api/jobs/{job}"))["driver_node_id"]
    events = f"/api/v0/logs/file?node_id={node}&filename=events/event_JOBS.log&lines=-1"
    eventually(lambda: f"Completed a ray job {job} ".encode() in read(events))


def start(*words, program=(SUBMIT,), stdout=subprocess.PIPE, **variables):
    return subprocess.Popen(
        [*program, *map(str, words)],
        env={**os.environ, **AUTH, **variables},
        stdout=stdout,
        stderr=subprocess.PIPE,
    )


def submit(*words, code=0, **options):
    return finish(start(*words, **options), code)


def address(server, scheme="http"):
    return f"--address={scheme}://127.0.0.1:{server.server_port}"
