"""`heliostat serve`, and what its clients send."""

import contextlib
import subprocess

import requests

from support.cli import CHECKOUT, PATIENCE
from support.failure_report import last_lines, shown_on_failure
from support.manifests import IMAGE


class Api:
    def __init__(self, url, token=None, namespace="default"):
        self.url = url
        self.namespace = namespace
        self.headers = {"Authorization": token} if token else {}

    def send(self, method, path, body=None, *, headers=None, **options):
        """A path with no slash in front is a v1 route in the namespace."""
        if not path.startswith("/"):
            path = f"/apis/v1/namespaces/{self.namespace}/{path}"
        headers = {**self.headers, **(headers or {})}
        return requests.request(
            method, self.url + path, json=body, headers=headers, timeout=PATIENCE, **options
        )

    def __call__(self, method, path, body=None, *, status=200, **options):
        reply = self.send(method, path, body, **options)
        assert reply.status_code == status, reply.text
        return reply.json()

    def create(self, collection, name, status=200, **fields):
        message = {"name": name, "namespace": self.namespace, "user": "tests", **fields}
        return self("POST", collection, message, status=status)


@contextlib.contextmanager
def serving(cli, *words):
    """Gives the server's address. Its log is `serve.log` in the folder of `cli`."""
    path = cli.folder / "serve.log"
    with path.open("w") as log:
        server = cli.start("serve", "--listen", "127.0.0.1:0", *words, stderr=log)
    with shown_on_failure("The API server's log", lambda: last_lines(path)):
        try:
            url = server.stdout.readline().strip()
            assert url
            yield url
            assert server.poll() is None
        finally:
            server.terminate()
            server.communicate()


def deploy(kubectl, *settings, history_in=None):
    """The address of a server that has rights in the test's namespace alone."""
    space = kubectl.namespace
    chart = ["ours", CHECKOUT / "deploy/chart", "-n", space, "-s", "templates/api-server.yaml"]
    values = ",".join(
        [
            f"watchNamespaces={{{space}}}",
            *(f"apiServer.{one}" for one in ("enabled=true", *settings)),
        ]
    )
    rendered = subprocess.check_output(["helm", "template", *chart, "--set", values], text=True)
    # The chart expects the operator in the server's own namespace.
    rendered = rendered.replace(f'value: "{space}"', f'value: "{history_in or space}"')
    kubectl("apply", "-f", "-", given=rendered)
    kubectl("rollout", "status", "deployment/ours-api")
    (pod,) = kubectl.get("pods", "-l", "app.kubernetes.io/name=heliostat-api")
    return f"http://{pod['status']['podIP']}:8888"


def head_only(template, **fields):
    params = {"object-store-memory": "100000000"}
    group = {"computeTemplate": template, "image": IMAGE, "rayStartParams": params}
    return {"headGroupSpec": {**group, **fields}}


def run_data_prep_kit(url, namespace, workers, *variables):
    """What the pipeline printed."""
    python = CHECKOUT / "build/data-prep-kit/bin/python"
    script = CHECKOUT / "tests/cases/data_prep_pipeline.py"
    result = subprocess.run(
        [python, script, url, namespace, IMAGE, str(workers), *variables],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
