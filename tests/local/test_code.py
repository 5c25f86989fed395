"""Code that is shipped to local clusters."""

import hashlib
import json
import os
import runpy
import struct
from pathlib import Path

import pytest
import yaml

from support.cli import CHECKOUT, eventually
from support.manifests import cluster, cluster_spec, job, job_on, python, workers
from support.trees import Project, kilobytes_sent

pytestmark = pytest.mark.real_ray


def blobs(cli):
    return sorted(filter(Path.is_file, (cli.home / "history/code/v1/default").iterdir()))


def test_blobs_that_no_job_needs_are_collected(cli):
    Project(cli.folder / "project", 4)
    cli.run(job("waiting", "true", suspend=True), "--working-dir", "project", "--detach")
    cli.configure(retention={"age": "1s"})
    cli.await_service_exit()
    assert sum(map(os.path.getsize, blobs(cli))) > 4_000_000

    cli("delete", "job", "waiting")

    def is_empty_after_a_visit():
        cli("get", "jobs")
        cli.await_service_exit()
        return not blobs(cli)

    eventually(is_empty_after_a_visit)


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


def check_a_suspended_job(cli, megabytes):
    project = Project(cli.folder / "project", megabytes)
    manifest = job("ship", "python check.py && rm -r data", cluster_spec(workers(2)), suspend=True)
    cli.run(manifest, "--working-dir", "project", "--detach")
    project.edit("too late")

    cli("resume", "ship")

    cli("wait", "ship")
    project.assert_seen(cli("logs", "ship").stdout, "first", workers=2)
    assert cli.get("job", "ship")["metadata"]["annotations"]["heliostat/code-digest"] != (
        cli("pack", "project").stdout.strip()
    )


@pytest.mark.slow
@pytest.mark.everywhere
def test_a_suspended_job_runs_the_code_that_it_was_given(cli):
    check_a_suspended_job(cli, 20)


@pytest.mark.slow
def test_two_gigabytes_reach_two_workers(cli):
    check_a_suspended_job(cli, 2000)


@pytest.fixture(scope="module")
def shared(module_cli):
    module_cli.apply(cluster("shared", workers(2)))
    eventually(lambda: module_cli.status("cluster", "shared").get("state") == "ready")
    return module_cli


def test_a_snapshot_reaches_two_workers_and_an_edit_sends_only_itself(shared):
    project = Project(shared.folder / "edited", 20)
    shared.run(job_on("shared", "ship", "true"), "--working-dir", "edited")
    project.edit("second")

    result = shared.run(job_on("shared", "ship", "python check.py"), "--working-dir", "edited")

    assert kilobytes_sent(result.stderr) < 64
    project.assert_seen(result.stdout, "second", workers=2)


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
