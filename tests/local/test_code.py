"""Code that is shipped to local clusters, and to a Ray that is not ours."""

import contextlib
import hashlib
import json
import os
import re
import runpy
import struct
import subprocess
import tempfile
import urllib.request
from pathlib import Path

import pytest
import yaml

from support.cli import CHECKOUT, eventually
from support.fault_proxy import FaultProxy, serving
from support.machine import end_node, processes
from support.manifests import cluster, cluster_spec, job, job_on, python, workers
from support.trees import Project, kilobytes_sent


def blobs(cli):
    return sorted(filter(Path.is_file, (cli.home / "history/code/v1/default").iterdir()))


@pytest.mark.everywhere
def test_a_snapshot_reaches_two_workers_and_an_edit_sends_only_itself(cli):
    check_two_workers(cli, 20)


@pytest.mark.slow
def test_two_gigabytes_reach_two_workers(cli):
    check_two_workers(cli, 2000)


def check_two_workers(cli, megabytes):
    project = Project(cli.folder / "project", megabytes)
    manifest = job("ship", "python check.py && rm -r data", cluster_spec(workers(2)), suspend=True)
    cli.run(manifest, "--working-dir", "project", "--detach")
    cli("delete", "job", "ship")
    project.edit("second")

    notice = cli.run(manifest, "--working-dir", "project", "--detach").stderr

    assert kilobytes_sent(notice) < 64
    project.edit("too late")
    cli("resume", "ship")
    cli("wait", "ship")
    project.assert_seen(cli("logs", "ship").stdout, "second", workers=2)
    assert cli.get("job", "ship")["metadata"]["annotations"]["heliostat/code-digest"] != (
        cli("pack", "project").stdout.strip()
    )


@pytest.fixture(scope="module")
def shared(module_cli):
    module_cli.apply(cluster("shared"))
    return module_cli


def test_modules_come_from_the_users_folder(shared):
    files = {"libs/greeting/__init__.py": "WORD = 'package'", "libs/single.py": "WORD = 'file'"}
    files |= {"app/sitecustomize.py": "import os; os.environ['OWN'] = 'hook'", "app/kept.py": ""}
    for name, text in files.items():
        (shared.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shared.folder / name).write_text(text)
    (shared.folder / "app/alias.py").symlink_to("kept.py")
    (shared.folder / "libs/greeting/ballast").write_bytes(os.urandom(2 << 20))
    env = {"working_dir": "app", "py_modules": ["libs/greeting/", "./libs/single.py"]}
    script = python("""
        import greeting, os, single
        print(greeting.WORD, single.WORD, os.environ["OWN"], os.readlink("alias.py"))
    """)

    shared.apply(job_on("shared", "modules", script, runtimeEnvYAML=yaml.dump(env)))

    shared("wait", "modules")
    assert "\npackage file hook kept.py\n" in shared("logs", "modules").stdout


def test_rerun_runs_the_same_code_and_a_damaged_blob_fails_by_name(shared):
    project = Project(shared.folder / "project", 4)
    manifest = job_on("shared", "again", "cat helper.py; echo spoilt >helper.py")
    before = set(blobs(shared)) if (shared.home / "history/code").exists() else set()
    assert "'first'" in shared.run(manifest, "--working-dir", "project").stdout
    project.edit("second")
    shared("delete", "job", "again")

    assert "'first'" in shared("rerun", "again").stdout

    victim = max(set(blobs(shared)) - before, key=os.path.getsize)
    victim.write_bytes(b"damage")
    result = shared("rerun", "again", code=125)
    assert f"blob {victim.name} is damaged" in result.stderr
    assert "WORD" not in result.stdout
    assert f"blob {victim.name} is missing" in shared("rerun", "again", code=125).stderr
    assert "'second'" in shared.run(manifest, "--working-dir", "project").stdout


def test_blobs_that_no_job_needs_are_collected(cli):
    Project(cli.folder / "project", 4)
    cli.run(job("waiting", "true", suspend=True), "--working-dir", "project", "--detach")
    cli.configure(retention={"age": "1s"})
    eventually(lambda: not cli.service_pid())
    assert sum(map(os.path.getsize, blobs(cli))) > 4_000_000

    cli("delete", "job", "waiting")

    def is_empty_after_a_visit():
        cli("get", "jobs")
        eventually(lambda: not cli.service_pid())
        return not blobs(cli)

    eventually(is_empty_after_a_visit)


@pytest.fixture(scope="module")
def plain_ray(module_cli):
    """A head and two workers, started by hand. Each has a /tmp/ray of its own.

    They must be gone before `module_cli` looks for processes that were left.
    """
    before = processes().keys()
    flags = ["--block", "--num-cpus=1", "--object-store-memory=100000000"]
    flags += ["--min-worker-port=0", "--max-worker-port=0"]
    private = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /tmp/ray && exec "$@"']
    os.makedirs("/tmp/ray", exist_ok=True)
    with contextlib.ExitStack() as stack:

        def start(*role):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            command = [*private, folder, "ray", "start", *flags, *role]
            node = subprocess.Popen(command, start_new_session=True)
            stack.callback(end_node, node)

        def count_nodes():
            with contextlib.suppress(OSError):
                return ask("/api/v0/nodes")["data"]["result"]["total"]

        start("--head")
        eventually(count_nodes)
        for _ in range(2):
            start("--address=10.77.0.1:6379", "--dashboard-agent-listen-port=0")
        eventually(lambda: count_nodes() == 3)
        yield
    eventually(lambda: processes().keys() <= before, patience=90)


def ask(path, method="GET", body=None):
    request = urllib.request.Request(f"http://127.0.0.1:8265{path}", body, method=method)
    with urllib.request.urlopen(request) as reply:
        return json.loads(reply.read() or "null")


def submit(cli, proxy, *words, **options):
    address = f"--address=http://127.0.0.1:{proxy.server_port}"
    return cli("submit", address, "--connect-timeout=2m", *words, **options)


@pytest.mark.usefixtures("plain_ray")
@pytest.mark.parametrize("megabytes", [30, pytest.param(600, marks=pytest.mark.slow)])
def test_a_plain_cluster_gets_a_tree_through_a_broken_upload_and_then_an_edit(
    module_cli, megabytes
):
    project = Project(module_cli.folder / f"plain-{megabytes}", megabytes)
    words = ["--working-dir", project.folder, "--"]
    with serving(FaultProxy(8265, lost_uploads=[3])) as proxy:
        assert "resuming the upload" in submit(module_cli, proxy, *words, "true").stderr
        assert sum(proxy.uploads) < project.size + 10_000_000
        proxy.uploads.clear()
        project.edit("second")

        result = submit(module_cli, proxy, *words, "python check.py")

    project.assert_seen(result.stdout, "second", workers=2)
    assert sum(proxy.uploads) < 64_000


@pytest.mark.usefixtures("plain_ray")
def test_a_small_tree_is_a_plain_zip_and_a_chmod_counts(module_cli):
    folder = module_cli.folder / "small"
    (folder / "empty").mkdir(parents=True)
    (folder / "é.sh").write_text("#!/bin/sh\necho $((6 * 7)); ls -A")
    os.utime(folder / "é.sh", (0, 0))
    words = ["--working-dir", folder, "--submission-id"]
    with serving(FaultProxy(8265)) as proxy:
        submit(module_cli, proxy, *words, "before", "--", "./é.sh", code=126)
        (folder / "é.sh").chmod(0o755)

        result = submit(module_cli, proxy, *words, "after", "--", "./é.sh")

    assert "42\nempty\né.sh\n" in result.stdout
    assert list(ask("/api/jobs/after")["runtime_env"]) == ["working_dir"]


@pytest.mark.usefixtures("plain_ray")
def test_a_damaged_pack_on_a_plain_cluster_fails_the_job_by_name(module_cli, tmp_path):
    project = Project(module_cli.folder / "damaged", 2)
    with serving(FaultProxy(8265)) as proxy:
        submit(
            module_cli, proxy, "--working-dir", project.folder, "--submission-id=good", "--", "true"
        )
        env = ask("/api/jobs/good")["runtime_env"]
        name = env["py_modules"][-1].removeprefix("gcs://").removesuffix(".zip")
        for pack in Path("/tmp").glob(f"tmp*/session_2*/runtime_resources/*/{name}/heliostat.pack"):
            pack.write_bytes(pack.read_bytes()[:-6] + b"damage")

        result = submit(
            module_cli,
            proxy,
            "--working-dir",
            project.folder,
            "--",
            "touch",
            tmp_path / "ran",
            code=125,
        )

    assert re.search(f"blob {name.removeprefix('_ray_pkg_')}\\w+ is damaged", result.stderr)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "listing",
    [
        "f\0../escaped\0000\0\0",
        "f\0{outside}/escaped\0000\0\0",
        "l\0way\0{outside}\0\0f\0way/escaped\0000\0\0",
    ],
)
def test_unpacking_never_writes_outside_its_folder(tmp_path, listing):
    piece = listing.format(outside=tmp_path).encode()
    root = f"heliostat-tree 1\n{hashlib.sha256(piece).hexdigest()}\n".encode()
    state = tmp_path / "inside/.heliostat"
    state.mkdir(parents=True)
    chunks = [
        hashlib.sha256(c).digest() + struct.pack("<II", len(c), len(c)) + c for c in (piece, root)
    ]
    (state / "heliostat.pack").write_bytes(b"".join(chunks))
    ticket = {"digest": hashlib.sha256(root).hexdigest(), "listing": [], "content": []}
    (state / "ticket.json").write_text(json.dumps(ticket))
    build = runpy.run_path(CHECKOUT / "src/code/heliostat_unpack.py")["build"]

    with pytest.raises((RuntimeError, FileExistsError), match=r"would leave|File exists"):
        build(state.parent, [])

    assert not (tmp_path / "escaped").exists()
