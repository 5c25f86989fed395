"""Who may reach the web page's server, and what it accepts."""

import gzip
import subprocess
import sys

import pytest
import requests

from support.cli import PATIENCE, eventually
from support.manifests import job
from support.page import running_ui

FILES = ["", "page.js", "page.css", "icon.svg"]


class Server:
    def __init__(self, url):
        self.origin, _, self.token = url.partition("#token=")

    def send(self, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        method = "GET" if body is None else "POST"
        url = self.origin + path
        return requests.request(method, url, json=body, headers=headers, timeout=PATIENCE)


@pytest.fixture(scope="module")
def server(module_cli):
    with running_ui(module_cli) as url:
        yield Server(url)


def test_the_files_are_small_and_have_a_strict_policy(server):
    replies = [server.send(path, Authorization="") for path in FILES]

    assert sum(len(gzip.compress(reply.content)) for reply in replies) < 200_000
    for reply in replies:
        assert reply.status_code == 200
        policy = reply.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy
    assert (
        server.send("page.js", **{"If-None-Match": replies[1].headers["ETag"]}).status_code == 304
    )


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("page/jobs", {}, 200),
        ("page/jobs", {"Authorization": ""}, 401),
        ("page/jobs", {"Authorization": "Bearer wrong"}, 401),
        ("page/jobs", {"Host": "rebound.test"}, 403),
        ("page/jobs", {"Origin": "http://127.0.0.1:1"}, 403),
        ("page/jobs", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
        ("", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 200),
        ("", {"Host": "rebound.test"}, 403),
        ("downloads/made-up", {}, 404),
        ("apis/ray.io/v1/rayjobs", {}, 404),
        ("metrics", {}, 404),
    ],
)
def test_a_request_needs_the_token_and_the_servers_own_origin(server, path, headers, status):
    assert server.send(path, **headers).status_code == status


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("jobs?limit=1001", "the limit must be from 1 to 1000"),
        ("jobs?sort=size", "one of created, name, state, duration"),
        ("jobs?until=yesterday", "`until` must be a time"),
        ("jobs?search=" + "x" * 201, "at most 200 bytes"),
        ("jobs?namespace=..", 'the namespace ".."'),
        ("jobs/x", 'the namespace ""'),
        ("jobs/@1?namespace=default", "is not the name of a RayJob"),
        ("clusters/x@1?namespace=default", "is not the name of a RayCluster"),
        ("jobs/x/log?namespace=default&from=-1", "`from` must be a whole number"),
    ],
)
def test_a_bad_query_is_told_its_cause(server, path, message):
    reply = server.send(f"page/{path}")
    assert reply.status_code == 422
    assert message in reply.json()["message"]


def test_pasted_yaml_has_limits(server):
    def check(text):
        return server.send("page/new/check?namespace=default", {"yaml": text}).json()

    many = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n" * 30

    assert "at most 256 KiB" in check("#" * 300_000)["message"]
    assert [each["message"] for each in check(many)["findings"]] == [
        "at most 20 objects are read here"
    ]


def test_a_downloads_address_works_once(module_cli, server):
    module_cli.run(job("short", "echo hello"))
    path = server.send("page/jobs/short/log/download?namespace=default", {}).json()["url"]

    first, second = (server.send(path, Authorization="") for _ in range(2))

    assert first.headers["Content-Type"] == "application/octet-stream"
    assert b"hello" in first.content
    assert second.status_code == 404


def test_the_browser_is_given_an_address_that_only_this_user_can_follow(cli):
    browser = cli.folder / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >{cli.folder}/opened\n')
    browser.chmod(0o755)
    url = cli.start("ui", env={**cli.env, "BROWSER": str(browser)}).stdout.readline().strip()
    record = cli.folder / "opened"
    opened = eventually(lambda: record.exists() and record.read_text().strip())

    assert url.partition("#token=")[2] not in opened
    assert requests.get(opened, allow_redirects=False).headers["Location"] == url
    fetch = [sys.executable, "-c", f"import urllib.request as r; r.urlopen({opened!r})"]
    assert "Connection" in subprocess.run(fetch, user=65534, capture_output=True, text=True).stderr
