"""Whom the API server lets in, and what it does with bad input."""

import contextlib
import json
import socket
import stat
import subprocess
import urllib.parse

import pytest

from support.api_server import Api, serving
from support.cli import CHECKOUT, PATIENCE, eventually


@pytest.fixture(scope="module")
def api(module_cli):
    token_file = module_cli.folder / "token"
    token_file.write_text("\ufeffsesame\r\n")
    with serving(module_cli, "--token-file", token_file, "--allow-host", "Ray.Example") as url:
        yield Api(url, "sesame")


def connect(api):
    address = urllib.parse.urlsplit(api.url)
    return socket.create_connection((address.hostname, address.port), timeout=PATIENCE)


def last_words(connection):
    """The status and the body of the reply that comes before the server hangs up."""
    head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)


def test_a_token_is_made_and_kept(cli):
    with serving(cli) as url:
        token = (cli.home / "api-token").read_text().strip()
        assert Api(url)("GET", "clusters", status=401)["code"] == 16
    assert stat.S_IMODE((cli.home / "api-token").stat().st_mode) == 0o600
    with serving(cli) as url:
        assert Api(url, token)("GET", "clusters") == {"clusters": []}


def test_an_empty_token_file_is_refused(cli):
    (cli.folder / "empty").write_text("\n")
    assert "empty must hold one token" in cli("serve", "--token-file", "empty", code=1).stderr


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": "Bearer sesame"}, 200),
        ({"Authorization": "sesam"}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"Host": "ray.example:8888"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_who_is_let_in(api, headers, status):
    api("GET", "clusters", headers=headers, status=status)
    for method in ("POST", "PUT", "DELETE", "OPTIONS") if status != 200 else ():
        api(method, "/apis/ray.io/v1/rayjobs", headers=headers, status=status)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"name": ', 400, "the body"),
        ("[" * 100_000, 400, "the body"),
        ('{"cpu": -1}', 400, "cpu: must be a whole number"),
        (" " * (3 << 20), 413, ""),
    ],
    ids=["cut", "deep", "negative", "large"],
)
def test_bad_bodies(api, body, status, cause):
    assert cause in api("POST", "compute_templates", data=body, status=status)["message"]


@pytest.mark.parametrize(
    ("request_fields", "status", "reason"),
    [
        ({"headers": {"Authorization": "wrong"}}, 401, "Unauthorized"),
        ({"headers": {"Origin": "null"}}, 403, "Forbidden"),
        ({"data": " " * (3 << 20)}, 413, "RequestEntityTooLarge"),
    ],
    ids=["401", "403", "413"],
)
def test_a_refusal_on_a_v2_route_is_a_kubernetes_status(api, request_fields, status, reason):
    path = "/apis/ray.io/v1/namespaces/default/rayjobs"

    body = api("POST", path, status=status, **request_fields)

    assert (body["kind"], body["code"], body["reason"]) == ("Status", status, reason)


def test_slow_clients_hold_up_nobody(api):
    with connect(api) as silent, connect(api) as slow:
        silent.sendall(b"GET /healthz HT")
        slow.sendall(
            b"POST /apis/v1/namespaces/default/jobs HTTP/1.1\r\nHost: localhost\r\n"
            b"Authorization: sesame\r\nContent-Length: 100\r\n\r\n{"
        )
        api("GET", "clusters")
        assert last_words(slow)[0] == 408
        assert silent.recv(1) == b""


def test_too_many_connections(api):
    eventually(lambda: "heliostat_api_connections 1\n" in api.send("GET", "/metrics").text)
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(connect(api)) for _ in range(401)]
        message = "there are 400 connections already"
        assert last_words(connections[-1]) == (503, {"code": 14, "message": message})
    eventually(lambda: api.send("GET", "/healthz").ok)
    assert 'heliostat_api_replies_total{code="503"}' in Api(api.url).send("GET", "/metrics").text


@pytest.mark.slow
def test_schemathesis_finds_nothing_undocumented(api, tmp_path):
    # So that requests get past the first checks, and no watch waits for an hour.
    (tmp_path / "schemathesis.toml").write_text(
        '[parameters]\n"query.watch" = false\n"path.namespace" = "default"\n'
        '"body.namespace" = "default"\n'
    )
    # No check for 500, which KubeRay's contract gives for some bad requests.
    checks = ",".join(
        [f"{part}_conformance" for part in ("status_code", "content_type", "response_schema")]
    )
    command = [CHECKOUT / "build/schemathesis/bin/st", "run", f"{api.url}/openapi.json"]
    options = [
        "--seed=1",
        "--max-examples=10",
        f"--checks={checks}",
        "--phases=coverage,fuzzing",
    ]
    result = subprocess.run(
        [*command, *options, "--header", "Authorization: Bearer sesame"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    print(result.stdout[-4500:])
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr
