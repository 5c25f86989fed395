"""Admission webhooks that are served from the node of the test cluster."""

import base64
import contextlib
import json
import ssl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.certificates import AUTHORITY, issue
from support.cli import eventually
from support.fault_proxy import serving
from support.kube import NODE_ADDRESS
from support.manifests import IMAGE


@contextlib.contextmanager
def registered(kubectl, port, path, group, resource, everywhere=False, updates=(), role="Mutating"):
    """Has the API server show this port each new object of a resource in kubectl's namespace.

    With `everywhere`, it shows those of every namespace but the operator's. It also shows each
    update of the subresources in `updates`.
    """
    spaces = {"operator": "In", "values": [kubectl.namespace]}
    if everywhere:
        spaces = {"operator": "NotIn", "values": ["heliostat"]}
    client = {
        "url": f"https://{NODE_ADDRESS}:{port}{path}",
        "caBundle": base64.b64encode(AUTHORITY.read_bytes()).decode(),
    }
    rule = {"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource]}
    webhook = {
        "name": "test.heliostat.internal",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": client,
        "rules": [
            {**rule, "operations": ["CREATE"]},
            *({**rule, "resources": [each], "operations": ["UPDATE"]} for each in updates),
        ],
        "namespaceSelector": {
            "matchExpressions": [{"key": "kubernetes.io/metadata.name", **spaces}]
        },
    }
    kind, name = f"{role}WebhookConfiguration", f"{kubectl.namespace}-{resource}"
    header = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind}
    kubectl.apply({**header, "metadata": {"name": name}, "webhooks": [webhook]})
    try:
        yield
    finally:
        kubectl("delete", kind, name)


@contextlib.contextmanager
def mutating_pods(kubectl, folder, mutate, **where):
    """While it lasts, `mutate` changes the spec of each new pod in kubectl's namespace."""
    reviewed = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = review.pop("request")
            spec = request["object"]["spec"]
            mutate(spec)
            patch = json.dumps([{"op": "replace", "path": "/spec", "value": spec}]).encode()
            review["response"] = {"uid": request["uid"], "allowed": True, "patchType": "JSONPatch"}
            review["response"]["patch"] = base64.b64encode(patch).decode()
            body = json.dumps(review).encode()
            reviewed.append(request["uid"])
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*issue(folder))
    with (
        serving(ThreadingHTTPServer((NODE_ADDRESS, 0), Handler), tls) as server,
        registered(kubectl, server.server_port, "/", "", "pods", **where),
    ):
        probe = ["run", "probe", f"--image={IMAGE}", "--dry-run=server"]
        eventually(lambda: kubectl(*probe) and reviewed)
        yield
