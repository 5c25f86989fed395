"""A kubeconfig's ways to log in, against the real API server."""

import json
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from support.api_server import Api
from support.api_server import serving as api_server
from support.certificates import issue
from support.cli import await_line, finish
from support.fault_proxy import serving

ADMIN = {"user": "someone", "group": "system:masters"}


def plugin(script, **fields):
    fields = {"apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "Never", **fields}
    return {"exec": {"command": "sh", "args": ["-c", script], **fields}}


def write_answer(folder, **status):
    header = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential"}
    (folder / "answer").write_text(json.dumps({**header, "status": status}))


def as_status(certificate, key):
    return {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()}


@pytest.fixture
def token(kubectl):
    return kubectl.token_for(("list", "rayjobs"))["token"]


def test_a_plugin_is_asked_again_when_its_token_is_refused(cli_as, token, tmp_path):
    write_answer(tmp_path, token=token)
    stale = json.dumps({"status": {"token": "stale"}})
    cli = cli_as(plugin(f"[ -e asked ] && exec cat answer; touch asked; echo '{stale}'"))

    assert cli.get("jobs") == []
    assert "cannot list resource" in cli("get", "pods", code=1).stderr


@pytest.mark.parametrize("seconds", [0, pytest.param(70, marks=pytest.mark.slow)])
def test_a_login_shows_its_prompt_and_may_take_any_time(cli_as, token, tmp_path, seconds):
    script = "echo 'Open this page' >&2; until [ -e answer ]; do sleep 0.1; done; cat answer"
    command = cli_as(plugin(script)).start("get", "jobs")

    await_line(command.stderr, "Open this page")
    time.sleep(seconds)
    (tmp_path / "draft").mkdir()
    write_answer(tmp_path / "draft", token=token)
    (tmp_path / "draft/answer").rename(tmp_path / "answer")

    finish(command)


def test_a_plugin_is_told_what_kubectl_tells_it(cli_as, kubectl, token, tmp_path):
    write_answer(tmp_path, token=token)
    script = f'echo "$KUBERNETES_EXEC_INFO" >>{tmp_path}/told; cat {tmp_path}/answer'
    extension = {"name": "client.authentication.k8s.io/exec", "extension": {"audience": "a"}}
    cluster = {"extensions": [extension], "tls-server-name": "kubernetes"}
    cli = cli_as(plugin(script, provideClusterInfo=True), **cluster)

    cli.get("jobs")
    kubectl("get", "rayjobs", *cli.flags)

    ours, kubectls = map(json.loads, (tmp_path / "told").read_text().split())
    assert ours == kubectls


@pytest.mark.own_node
def test_a_plugins_token_does_not_displace_its_certificate(cli_as, tmp_path):
    write_answer(tmp_path, token="for-a-proxy", **as_status(*issue(tmp_path, **ADMIN)))

    assert cli_as(plugin("cat answer")).get("jobs") == []


@pytest.mark.own_node
@pytest.mark.parametrize("source", ["files", "plugin"])
def test_a_renewed_certificate_takes_the_place_of_the_old(cli_as, kubectl, tmp_path, source):
    def renew(seconds):
        certificate, key = issue(tmp_path, **ADMIN, seconds=seconds)
        write_answer(tmp_path, **as_status(certificate, key))
        return {"client-certificate": str(certificate), "client-key": str(key)}

    files = renew(2)
    expiry = time.time() + 3
    cli = cli_as(files if source == "files" else plugin("cat answer"))
    cli.flags = cli.flags[:2]
    with api_server(cli, "--auth", "none") as url:
        api = Api(url, namespace=kubectl.namespace)
        api.send("GET", "clusters")  # This leaves a connection open that has the old certificate.
        renew(3600)
        time.sleep(max(0, expiry - time.time()))

        api("GET", "clusters")


class Issuer(ThreadingHTTPServer):
    """An OpenID provider that takes each refresh token once."""

    def __init__(self, id_token):
        self.refreshes = 0
        issuer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                assert self.path == "/realm/.well-known/openid-configuration"
                self.answer(200, {"token_endpoint": f"{issuer.url}/token"})

            def do_POST(self):
                form = urllib.parse.parse_qs(self.rfile.read(int(self.headers["Content-Length"])))
                is_client = self.headers["Authorization"] == "Basic aWQ6c2VjcmV0"
                if is_client and form[b"refresh_token"] == [b"a+b&%d" % issuer.refreshes]:
                    issuer.refreshes += 1
                    tokens = {"id_token": id_token, "refresh_token": f"a+b&{issuer.refreshes}"}
                    self.answer(200, tokens)
                else:
                    self.answer(400, {"error": "invalid_grant"})

            def answer(self, status, body):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/realm"


def test_an_expired_oidc_token_is_renewed_once_and_stored_for_kubectl(cli_as, kubectl, token):
    with serving(Issuer(token)) as issuer:
        config = {"idp-issuer-url": issuer.url, "client-id": "id", "client-secret": "secret"}
        config |= {"id-token": "e30.eyJleHAiOjF9.e30", "refresh-token": "a+b&0"}
        user = {"auth-provider": {"name": "oidc", "config": config}}
        cli = cli_as(user)

        for command in [cli.start("get", "jobs") for _ in range(3)]:
            finish(command)
        kubectl("get", "rayjobs", *cli.flags)

        assert issuer.refreshes == 1
        stored = yaml.safe_load(cli.flags[1].read_text())["users"][0]["user"]["auth-provider"]
        assert stored["config"] == config | {"id-token": token, "refresh-token": "a+b&1"}
        assert "answered 400 invalid_grant" in cli_as(user)("get", "jobs", code=1).stderr
