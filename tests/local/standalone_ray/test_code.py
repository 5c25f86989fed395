"""Code that `heliostat submit` ships to a Ray cluster that Heliostat did not start."""

import os
import re

import pytest

from support.cli import Cli
from support.fault_proxy import FaultProxy, serving
from support.standalone_ray import AUTH, PORT, Dashboard, address
from support.trees import Project

ray = Dashboard()


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path, **AUTH)


@pytest.mark.parametrize("megabytes", [30, pytest.param(600, marks=pytest.mark.slow)])
def test_a_tree_arrives_through_a_broken_upload_and_then_an_edit(cli, megabytes):
    project = Project(cli.folder / "project", megabytes)
    with serving(FaultProxy(PORT, lost_uploads=[3])) as proxy:
        words = ["submit", address(proxy), "--working-dir", project.folder, "--"]
        assert "resuming the upload" in cli(*words, "true").stderr
        assert sum(proxy.uploads) < project.size + 10_000_000
        proxy.uploads.clear()
        project.edit("second")

        result = cli(*words, "python check.py")

    project.assert_seen(result.stdout, "second", workers=2)
    assert 0 < sum(proxy.uploads) < 64_000


def test_a_small_tree_is_a_plain_zip_and_a_chmod_counts(cli):
    folder = cli.folder / "small"
    (folder / "empty").mkdir(parents=True)
    (folder / "é.sh").write_text("#!/bin/sh\necho $((6 * 7)); ls -A")
    os.utime(folder / "é.sh", (0, 0))
    words = ["submit", "--working-dir", folder, "--submission-id"]
    cli(*words, "before", "--", "./é.sh", code=126)
    (folder / "é.sh").chmod(0o755)

    result = cli(*words, "after", "--", "./é.sh")

    assert "42\nempty\né.sh\n" in result.stdout
    assert list(ray("GET", "/api/jobs/after")["runtime_env"]) == ["working_dir"]


def test_a_damaged_pack_fails_the_job_by_name(cli, nodes):
    words = ["submit", "--working-dir", Project(cli.folder / "project", 2).folder]
    cli(*words, "--submission-id=good", "--", "true")
    env = ray("GET", "/api/jobs/good")["runtime_env"]
    name = env["py_modules"][-1].removeprefix("gcs://").removesuffix(".zip")
    (pack,) = nodes[0].glob(f"session_2*/runtime_resources/*/{name}/heliostat.pack")
    pack.write_bytes(pack.read_bytes()[:-6] + b"damage")

    result = cli(*words, "--", "touch", cli.folder / "ran", code=125)

    assert re.search(f"blob {name.removeprefix('_ray_pkg_')}\\w+ is damaged", result.stderr)
    assert not (cli.folder / "ran").exists()
