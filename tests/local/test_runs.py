"""Runs by their ids, the flags of `run`, and its mistakes."""

import json
import os
import random
import subprocess
import zipfile

import pytest
import yaml

from support.cli import eventually
from support.days_work import make_project


def describe(cli, run):
    return json.loads(cli("describe", run, "-o", "json").stdout)


def manifest_of(cli, *flags):
    return yaml.safe_load(cli("run", "--dry-run", *flags, "--", "true").stdout)


def test_every_command_takes_the_id_of_a_run(cli):
    cli("run", "--name=train", "--", "echo first; exit 3", code=3)
    cli("rerun", "train", "--", "echo", "second")
    cli("run", "--name=train", "--detach", "--", "sleep 600")
    eventually(lambda: "train@3" in cli("get", "jobs").stdout)

    assert "first" in cli("logs", "train@1").stdout
    assert "exit code 3" in cli("why", "train@1").stdout
    assert describe(cli, "train@2")["command"] == "echo second"
    assert cli.get("job", "train@2")["metadata"]["annotations"]["heliostat/deleted"] == "true"
    listed = cli("get", "jobs", "--all").stdout.splitlines()[1:]
    assert [line.split()[1] for line in listed] == ["train@1", "train@2", "train@3"]
    cli("wait", "train@2", "train@1", code=3)
    assert "the latest run with that name is train@3" in cli("logs", "train@4", code=1).stderr

    # A command about an earlier run must not touch the job that has the name now.
    assert "has ended already" in cli("stop", "train@1").stderr
    for command in ("suspend", "delete"):
        assert "is only in history" in cli(command, "train@1", code=1).stderr
    assert describe(cli, "train")["state"] in ("queued", "running")
    cli("stop", "train@3")
    assert "first" in cli("rerun", "train@1", code=3).stdout
    cli("delete", "train@4")
    assert cli.get("jobs") == []


def test_describe_gives_the_commit_and_no_secret(cli):
    project, commit = make_project(cli.folder)
    (project / "new.py").touch()
    variables = [
        "-e",
        "EPOCHS=3",
        "-e",
        "HF_TOKEN=hush",
        "--runtime-env={env_vars: {DB_PASSWORD: hush}}",
    ]
    cli("run", "--name=train", *variables, "--", "echo heliostat-metrics: loss=0.5", cwd=project)

    text = cli("describe", "train").stdout

    assert f"Git commit  {commit}, with uncommitted changes\n" in text
    assert "EPOCHS=3\n" in text
    assert "Metrics     loss=0.5\n" in text
    assert "hush" not in text + cli("describe", "train", "-o", "json").stdout
    refusal = cli("checkout", "train", "copy", code=1).stderr
    assert (
        f"shipped no code (use `run --working-dir` to ship it); it ran at git commit {commit}"
        in refusal
    )


def ship(cli, folder):
    """The job is never started, since only its code matters here."""
    spec = {"entrypoint": "true", "clusterSelector": {"ray.io/cluster": "none"}}
    job = {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "code"}, "spec": spec}
    said = cli.run(job, "--working-dir", folder, "--detach").stderr
    cli("stop", "code")
    return said


@pytest.mark.parametrize("form", ["small", "with a link", "large"])
def test_checkout_restores_each_run_and_diff_compares_them(cli, form):
    project = cli.folder / "project"
    (project / "deep/empty").mkdir(parents=True)
    files = {"train.py": "lr = 1\n", "old.txt": "old\n", "sitecustomize.py": "", "deep/a b": "x"}
    for name, text in files.items():
        (project / name).write_text(text)
    (project / "deep/a b").chmod(0o755)
    if form == "with a link":
        (project / "link").symlink_to("train.py")
    (project / "data.bin").write_bytes(random.randbytes(3_000_000 if form == "large" else 300_000))
    ship(cli, project)
    subprocess.run(["cp", "-a", project, cli.folder / "first"], check=True)
    (project / "train.py").write_text("lr = 2\n")
    (project / "old.txt").rename(project / "new.txt")
    with (project / "data.bin").open("ab") as data:
        data.write(b"more")
    ship(cli, project)

    for run, original in (("code@1", "first"), ("code@2", "project")):
        cli("checkout", run, run)
        subprocess.run(
            ["diff", "-r", "--no-dereference", run, original], check=True, cwd=cli.folder
        )
        assert os.access(cli.folder / run / "deep/a b", os.X_OK)
    assert "is not an empty folder" in cli("checkout", "code", "project", code=1).stderr
    changes = json.loads(cli("diff", "code@1", "code@2", "-o", "json").stdout)["files"]
    assert {each["path"]: each["change"] for each in changes} == {
        "data.bin": "changed",
        "new.txt": "added",
        "old.txt": "removed",
        "train.py": "changed",
    }
    patch = "--- a/train.py\n+++ b/train.py\n@@ -1 +1 @@\n-lr = 1\n+lr = 2\n"
    assert patch in cli("diff", "code@1", "code@2").stdout


def test_checkout_writes_nothing_outside_its_folder(cli):
    with zipfile.ZipFile(cli.folder / "code.zip", "w") as archive:
        archive.writestr("../outside", "x")
    ship(cli, "code.zip")

    assert "points outside the destination folder" in cli("checkout", "code", "copy", code=1).stderr
    assert not (cli.folder / "outside").exists()


@pytest.mark.parametrize(
    ("file", "hint"),
    [("requirements.txt", "--pip project/requirements.txt"), ("uv.lock", "`uv run`")],
)
def test_a_package_file_that_nothing_uses_gets_a_hint(cli, file, hint):
    (cli.folder / "project").mkdir()
    (cli.folder / "project" / file).touch()

    assert hint in ship(cli, "project")


def test_flags_stand_for_the_fields_of_a_manifest(cli):
    (cli.folder / "env.yaml").write_text("env_vars: {A: '1'}\nexcludes: [data]\n")
    (cli.folder / "requirements.txt").write_text("numpy==2.0\n")
    flags = "--cpus=0.5 --memory=4Gi --timeout=90m --retries=2 --label=a=b,c=d"

    job = manifest_of(cli, *flags.split(), "--runtime-env=env.yaml", "--pip=requirements.txt")

    head = job["spec"]["rayClusterSpec"]["headGroupSpec"]
    assert head["rayStartParams"] == {"num-cpus": "1"}
    assert head["template"]["spec"]["containers"][0]["resources"] == {
        "requests": {"cpu": "500m", "memory": "4Gi"},
        "limits": {"memory": "4Gi"},
    }
    assert (job["spec"]["activeDeadlineSeconds"], job["spec"]["backoffLimit"]) == (5400, 2)
    assert job["metadata"]["labels"] == {"a": "b", "c": "d"}
    env = {"excludes": ["data"], "env_vars": {"A": "1"}, "pip": ["numpy==2.0"]}
    assert yaml.safe_load(job["spec"]["runtimeEnvYAML"]) == env


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_requirements_file_is_read_as_pip_reads_it(module_cli, encoding, newline):
    text = "# Café\nnumpy==2.0 \\\n    --hash=sha256:0a\n\n-r base.txt\ntorch  # for the GPU"
    (module_cli.folder / "r.txt").write_text(text, encoding=encoding, newline=newline)
    (module_cli.folder / "base.txt").write_text(
        "-r r.txt\npkg @ https://example.com/p.zip#sha1=0\n"
    )

    env = yaml.safe_load(manifest_of(module_cli, "--pip=r.txt")["spec"]["runtimeEnvYAML"])

    assert env["pip"] == [
        "numpy==2.0 --hash=sha256:0a",
        "pkg @ https://example.com/p.zip#sha1=0",
        "torch",
    ]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("run train.py", 2, "Did you mean:\n  heliostat run -- python train.py\n"),
        (
            "run --gpus 1 python train.py --lr 3",
            2,
            "heliostat run --gpus 1 -- python train.py --lr 3",
        ),
        ("run -d sleep 3", 2, "heliostat run -d -- sleep 3"),
        ("run --memory 4GB -- true", 2, "--memory takes an amount such as 4Gi"),
        ("run --memory 512m -- true", 2, "--memory takes an amount such as 4Gi"),
        ("run --cpus half -- true", 2, "--cpus takes a number"),
        ("run --max-parallel 2 -- true", 2, "goes with --matrix"),
        ("run --cluster team --gpus 1 -- true", 2, "give those to `heliostat up`"),
        (
            "run --cluster team -- true",
            125,
            "there is no cluster team; `heliostat up team` starts one",
        ),
        ("run --cluster team -e HF_TOKEN=x -- true", 125, "HF_TOKEN would be stored in the job"),
        ("run --matrix a=$HOME -- true", 125, "the value of a has a `$`"),
        ("run --label team -- true", 125, "--label takes KEY=VALUE"),
        ("run --label team=a/b -- true", 125, "metadata.labels.team"),
        ("run --pip local.txt -- true", 125, 'local.txt:2: "-e ." needs a local path'),
        ('run --runtime-env {"env_vars":[]} -- true', 125, "env_vars must map names to values"),
        ("run --pip private.txt -- true", 125, "private.txt has a URL with credentials"),
        ("up team --idle-timeout 30", 1, "must be a time with its unit"),
        ("wait a b", 125, 'RayJob "a" not found'),
        ("logs train@", 2, "is not the id of a run"),
    ],
)
def test_a_mistake_is_named(module_cli, words, code, message):
    (module_cli.folder / "train.py").write_text("import ray\n")
    (module_cli.folder / "local.txt").write_text("numpy\n-e .\n")
    (module_cli.folder / "private.txt").write_text("-i https://me:hush@example.com/simple\n")

    assert message in module_cli(*words.split(), code=code).stderr
    assert module_cli.get("jobs") == module_cli.get("clusters") == []
