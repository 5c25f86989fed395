"""A real Kubernetes, through kubectl."""

import contextlib
import http.server
import json
import os
import secrets
import socket
import subprocess
import threading
from pathlib import Path

import yaml

from support.cli import PATIENCE, PROGRAM, eventually, without_banner
from support.failure_report import shown_on_failure
from support.manifests import data_object, job

NODE_ADDRESS = "10.244.0.1"
ON_TEST_NODE = socket.gethostname() == "test-node"
TEST_LABEL = "heliostat/test"
# The command that runs an operator outside a pod, with no Lease and no open port.
OPERATOR_COMMAND = [
    PROGRAM,
    "operator",
    "--enable-leader-election=false",
    "--metrics-addr=0",
    "--health-probe-bind-address=0",
]


class Kubectl:
    def __init__(self, namespace):
        self.namespace = namespace
        self._env = dict(os.environ)  # A later change to KUBECONFIG must not affect this object.

    def attempt(self, *words, given=None):
        command = ["kubectl", "-n", self.namespace, *map(str, words)]
        options = {"env": self._env, "capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(command, input=given, **options)

    def __call__(self, *words, given=None):
        result = self.attempt(*words, given=given)
        assert result.returncode == 0, result.stderr
        return without_banner(result.stdout) if words[0] == "logs" else result.stdout

    def apply(self, *objects):
        self("apply", "-f", "-", given=yaml.safe_dump_all(objects))

    def get(self, *words):
        found = json.loads(self("get", *words, "-o", "json"))
        return found.get("items", found)

    def names(self, *words):
        return {item["metadata"]["name"] for item in self.get(*words)}

    def patch(self, kind, name, **spec):
        self("patch", kind, name, "--type=merge", "-p", json.dumps({"spec": spec}))

    def status(self, kind, name):
        return self.get(kind, name).get("status", {})

    def await_status(self, kind, name, **fields):
        """The status, once it has these values. A job that ends otherwise fails the test."""

        def probe():
            status = self.status(kind, name)
            if fields.items() <= status.items():
                return status
            assert "endTime" not in status, status
            return None

        return eventually(probe)

    def await_job(self, name, state="Complete"):
        return self.await_status("rayjob", name, jobDeploymentStatus=state)

    def token_for(self, *grants):
        """A kubeconfig's user, with each of `grants`, verbs and a resource, in this namespace."""
        name = f"user-{secrets.token_hex(3)}"
        self("create", "serviceaccount", name)
        for number, (verbs, resource) in enumerate(grants):
            role = f"{name}-{number}"
            self("create", "role", role, f"--verb={verbs}", f"--resource={resource}")
            account = f"--serviceaccount={self.namespace}:{name}"
            self("create", "rolebinding", role, f"--role={role}", account)
            self.await_permission(name, verbs.split(",")[0], resource.split(",")[0])
        return {"token": self("create", "token", name).strip()}

    def await_permission(self, account, verb, resource, granted=True):
        """The API server's authorizer learns of a changed Role a moment after the change."""
        kind, _, part = resource.partition("/")
        who = f"--as=system:serviceaccount:{self.namespace}:{account}"
        question = ["auth", "can-i", verb, kind, f"--subresource={part}", who]
        eventually(lambda: self.attempt(*question).stdout.startswith("yes" if granted else "no"))

    def await_crds(self):
        """Unlike `kubectl wait`, it bears a CRD that has no conditions yet."""

        def is_established(crd):
            conditions = crd["status"]["conditions"] or []
            return any((c["type"], c["status"]) == ("Established", "True") for c in conditions)

        eventually(lambda: all(map(is_established, self.get("crds"))))

    def skip_webhook(self):
        """Lets invalid objects into the namespace, as an operator that is down does."""
        self("label", "namespace", self.namespace, "heliostat/webhook=disabled")
        invalid = json.dumps(job("invalid", "true", backoffLimit=-1))
        eventually(lambda: self.attempt("create", "--dry-run=server", "-f-", given=invalid).stdout)

    def event_reasons(self):
        return {event["reason"] for event in self.get("events")}

    def overview(self):
        objects = self.attempt("get", "rayjobs,rayservices,rayclusters,pods", "-o", "wide")
        return objects.stdout + self.attempt("get", "events", "--sort-by=.lastTimestamp").stdout


@contextlib.contextmanager
def fresh_namespace():
    """Gives kubectl for a new namespace, and afterwards waits until all its pods have gone."""
    kubectl = Kubectl(f"test-{secrets.token_hex(3)}")
    metadata = {"name": kubectl.namespace, "labels": {TEST_LABEL: "true"}}
    kubectl.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
    eventually(lambda: kubectl.names("serviceaccounts"))

    def has_no_pods():
        kubectl("delete", "pods", "--all", "--grace-period=1")
        return not kubectl.names("pods")

    with shown_on_failure(f"The namespace {kubectl.namespace}", kubectl.overview):
        try:
            yield kubectl
        finally:
            kinds = "raycronjobs,rayjobs,rayservices,rayclusters,jobs,deployments"
            kubectl("delete", kinds, "--all")
            eventually(has_no_pods)
            # An empty namespace takes some seconds to go, so only the fixture `operator` waits.
            kubectl("delete", "namespace", kubectl.namespace, "--wait=false")


@contextlib.contextmanager
def spare_volumes(kubectl, count):
    """The test cluster has no provisioner, so this offers folders of its node to claims of 1Gi."""
    names = [f"{kubectl.namespace}-{number}" for number in range(count)]
    for name in names:
        folder = Path("/var/lib") / name
        folder.mkdir()
        folder.chmod(0o777)
        spec = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"]}
        spec["hostPath"] = {"path": str(folder)}
        kubectl.apply(data_object("PersistentVolume", name, spec=spec))
    try:
        yield
    finally:
        kubectl("delete", "pv", *names, "--wait=false")


class Doorman(http.server.ThreadingHTTPServer):
    """Counts the drivers that start, and keeps each running until the door is opened."""

    def __init__(self):
        self.arrivals = []
        self.door = threading.Event()
        doorman = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                doorman.arrivals.append(self.path[1:])
                doorman.door.wait()
                self.send_response(204)
                self.end_headers()

        super().__init__((NODE_ADDRESS, 0), Handler)

    def server_close(self):
        self.door.set()
        super().server_close()

    def entrypoint(self, name):
        url = f"http://{NODE_ADDRESS}:{self.server_port}/{name}"
        return f"echo before; wget -q -t 1 -O- {url}; echo after"

    def await_arrival(self, name):
        eventually(lambda: name in self.arrivals)
