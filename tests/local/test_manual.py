"""The commands in the README, the lessons and the guides print what those pages show."""

import os

import pytest

from support.cli import CHECKOUT, PROGRAM
from support.transcript import DOCS, reading

pytestmark = pytest.mark.real_ray

GUIDES = """
    compare-runs debug-a-stuck-job keep-outputs run-a-sweep run-nightly share-a-cluster
    start-jobs-sooner use-flyte use-python use-tpus
"""


@pytest.fixture
def reader(cli):
    (project := cli.folder / "project").mkdir()
    env = {**cli.env, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "BROWSER": "true"}
    with reading(cwd=project, env=env) as made:
        yield made


def test_the_readme(reader):
    reader.save_files(DOCS / "lessons/first-job.md")
    reader.follow(CHECKOUT / "README.md")


@pytest.mark.parametrize("name", ["first-job", "serve-a-model"])
def test_a_lesson(reader, name):
    reader.follow(DOCS / f"lessons/{name}.md")


@pytest.mark.slow
@pytest.mark.parametrize("name", GUIDES.split())
def test_a_guide(reader, name):
    reader.follow(DOCS / f"guides/{name}.md")


@pytest.mark.parametrize("text", ["$ echo 1 file\n2 files\n", "$ false\n", "$ seq 2\n2\n1\n"])
def test_a_page_that_is_wrong_fails(reader, tmp_path, text):
    (tmp_path / "page.md").write_text(f"```console\n{text}```\n")

    with pytest.raises(AssertionError, match=r"\$ (echo|false|seq)"):
        reader.follow(tmp_path / "page.md")
