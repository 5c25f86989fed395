"""The last release's state folder, and the commands of its manual, under this build."""

import json
import re
import shlex
import shutil

import pytest

from support.cli import PROGRAM
from support.release import LAST_RELEASE, shell
from support.upgrade import Work, of_last_release

pytestmark = [pytest.mark.slow, pytest.mark.real_ray]

OLD_PROGRAM = LAST_RELEASE / "build/bin/heliostat"


@pytest.mark.everywhere
def test_its_state_folder_opens_whole_and_its_running_job_finishes(cli):
    gate = cli.folder / "gate"
    work = Work(of_last_release(cli), f"until test -e {gate}; do sleep 0.1; done")
    old_service = cli.service_pid()

    work.check_after_upgrade(cli, gate.touch)

    assert cli.service_pid() != old_service


def flags_of(program, command):
    """Each flag in a command's help, and each of its choices as FLAG=CHOICE."""
    flags = set()
    for names, value in re.findall(
        r"^  (-[\w-]+(?:, -[\w-]+)*) ?(\S*)", shell(program, command, "--help"), re.MULTILINE
    ):
        choices = value.split("|") if value.islower() else []
        for name in names.split(", "):
            flags |= {name, *(f"{name}={choice}" for choice in choices)}
    return flags


def test_every_command_keeps_its_flags():
    commands = re.findall(r"^  (\w+) ", shell(OLD_PROGRAM, "--help"), re.MULTILINE)

    assert {"--keep", "-d", "--isolation=none"} <= flags_of(OLD_PROGRAM, "run")
    assert "operator" in commands
    for command in commands:
        assert flags_of(OLD_PROGRAM, command) <= flags_of(PROGRAM, command), command


@pytest.fixture
def old_project(cli):
    """The last release's examples, and the files that its manual's commands name."""
    shutil.copytree(LAST_RELEASE / "examples", cli.folder / "project/examples")
    (cli.folder / "project/train.py").write_text("print('trained')")
    shutil.copy(LAST_RELEASE / "examples/pi.yaml", cli.folder / "project/job.yaml")
    return cli.folder / "project"


def test_the_local_commands_that_its_manual_shows_succeed(cli, old_project):
    pages = [LAST_RELEASE / "README.md", *sorted(LAST_RELEASE.glob("docs/*.md"))]
    text = "".join(page.read_text() for page in pages)
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    # The others need a network or a cluster, or do not end.
    local = r"^heliostat ((?:check|run|why|pack|doctor)\b(?!.*--context).*)"
    commands = [
        shlex.split(line, comments=True) for line in re.findall(local, blocks, re.MULTILINE)
    ]

    printed = "".join(cli(*words, cwd=old_project).stdout for words in commands)

    for result in ("pi is about 3.14", "Job pi succeeded", "trained", "3 nodes", "hosts=2 sum=3"):
        assert result in printed


def fields(value, path=""):
    """The path and the type of each field in a JSON value."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in fields(item, f"{path}[]")}
    return {(path, type(value))}


def test_a_script_gets_the_same_exit_codes_and_json_fields(cli, old_project):
    (old_project / "wrong.yaml").write_text("{apiVersion: ray.io/v1, kind: RayJob, spec: {}}")
    script = """
        check wrong.yaml -o json
        render job.yaml
        pack . -o json
        doctor -o json
        run --name exits -- exit 7
        why exits -o json
        rerun exits
        run -d --name waits --workers 1 -- sleep 600
        wait waits --timeout 1s
        suspend waits
        resume waits
        stop waits
        wait waits
        logs absent
        get jobs --all -o name
        delete job exits waits
        run wrong.yaml
        run --no-such-flag
    """

    def results(program):
        for words in map(shlex.split, script.strip().splitlines()):
            done = program(*words, cwd=old_project, code=None)
            yield (
                words,
                done.returncode,
                fields(json.loads(done.stdout)) if "json" in words else set(),
            )

    before, after = list(results(of_last_release(cli))), list(results(cli))

    assert {code for _, code, _ in before} == {0, 1, 2, 7, 124, 125, 130}
    for (words, old_code, old_fields), (_, code, new_fields) in zip(before, after, strict=True):
        assert (code, old_fields - new_fields) == (old_code, set()), words
