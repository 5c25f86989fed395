"""A real Kubernetes, through kubectl."""

import http.server
import json
import secrets
import subprocess
import threading

import yaml

from support.cli import eventually, without_banner

NODE_ADDRESS = "10.244.0.1"


class Kubectl:
    def __init__(self, namespace):
        self.namespace = namespace

    def __call__(self, *words, given=None):
        command = ["kubectl", "-n", self.namespace, *map(str, words)]
        result = subprocess.run(command, input=given, capture_output=True, text=True)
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
        return {"token": self("create", "token", name).strip()}

    def event_reasons(self):
        return {event["reason"] for event in self.get("events")}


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
