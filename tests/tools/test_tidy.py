"""tools/tidy.py, on a project of one batch with the real settings."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.cli import CHECKOUT

CLEAN = "int Sign(int n) { return n < 0 ? -1 : 1; }\n"
FLAWED = "int Sign(int n) { if (n < 0) { return -1; } else { return 1; } }\n"
FILES = ["src/first.cc", "src/second.cc", "src/shared.h"]


def make_project(folder):
    batch = folder / "build/lint/unity/all.cc"
    command = {"directory": str(batch.parent), "file": str(batch)}
    command["command"] = f"clang++-19 -I{folder} -c {batch}"
    texts = {
        "src/first.cc": '#include "src/shared.h"\n',
        "src/second.cc": CLEAN,
        "src/shared.h": "",
        batch: '#include "src/first.cc"\n#include "src/second.cc"\n',
        "build/lint/compile_commands.json": json.dumps([command]),
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(CHECKOUT / ".clang-tidy", folder)
    return folder


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project")


def tidy(project, *more_files, code=0):
    command = [sys.executable, CHECKOUT / "tools/tidy.py", "build/lint", *FILES, *more_files]
    env = {**os.environ, "XDG_CACHE_HOME": str(project.parent / "cache")}
    result = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("file", FILES)
def test_a_flaw_in_any_file_fails_every_run_though_the_batch_passed_before(project, file):
    tidy(project)
    (project / file).write_text((project / file).read_text() + FLAWED.replace("Sign", "Other"))

    for _ in range(2):
        said = tidy(project, code=1)
        assert f"{file}:" in said
        assert "readability-else-after-return" in said


def test_a_pass_counts_in_another_checkout_until_the_settings_change(project):
    assert "0 had passed before" in tidy(project)
    other = make_project(project.with_name("other"))
    assert "1 had passed before" in tidy(other)

    with (other / ".clang-tidy").open("a") as settings:
        settings.write("UseColor: false\n")

    assert "0 had passed before" in tidy(other)


def test_a_file_that_no_batch_includes_fails_the_run(project):
    (project / "src/orphan.h").write_text(CLEAN)

    assert "src/orphan.h: clang-tidy cannot check" in tidy(project, "src/orphan.h", code=1)
