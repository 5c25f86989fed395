"""Mistakes are reported before anything starts."""

import functools
import json
import os
import resource
import subprocess

import pytest
import yaml

from support.cli import CASES
from support.manifests import cluster, cluster_spec, data_object, head, job, workers

TWO_WORKERS = (CASES / "two-workers.yaml").read_text()


def test_a_misspelt_field_is_placed_and_corrected(first_use_cli):
    cli = first_use_cli
    (cli.folder / "job.yaml").write_text(TWO_WORKERS.replace("minReplicas", "minReplica"))
    expected = (
        "job.yaml:31:9: spec.rayClusterSpec.workerGroupSpecs[0].minReplica: "
        'unknown field; did you mean "minReplicas"? [error: UnknownField]\n'
    )

    assert cli("check", "job.yaml", code=1).stderr.startswith(expected)
    assert cli("run", "job.yaml", code=125).stderr.startswith(expected)
    assert not cli.home.exists()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a: " + "b" * (16 << 20), "16 MiB"),
        ("a: " + "[" * 201 + "]" * 201, "200"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "alias",
        ),
        ("[" + "1," * 2_000_001 + "]", "more than 2000000 values"),
        ("", "there are no objects"),
    ],
    ids=["size", "nesting", "aliases", "values", "empty"],
)
def test_files_past_a_limit_are_refused(cli, text, complaint):
    (cli.folder / "bad.yaml").write_text(text)

    assert complaint in cli("check", "bad.yaml", code=1).stderr


def test_too_many_pods_are_refused(cli):
    result = cli.run(job("wide", "true", cluster_spec(workers(64))), code=125)

    assert "the cluster would have 65 pods, and the limit here is 64" in result.stderr


def test_a_missing_working_dir_is_named(cli):
    result = cli.run(job("x", "true", runtimeEnvYAML="working_dir: ./code"), code=125)

    assert "cannot ship ./code: No such file or directory" in result.stderr
    assert cli.get("jobs") == []


def test_a_missing_config_map_is_refused(cli):
    spec = cluster_spec(head_group=head({"envFrom": [{"configMapRef": {"name": "settings"}}]}))

    assert 'there is no ConfigMap "settings"' in cli.run(job("x", "true", spec), code=125).stderr
    assert cli.get("jobs") == []


def test_a_python_without_ray_is_named_with_the_fix(cli):
    result = cli("run", "--python", "/usr/bin/python3", "--", "true", code=125)

    assert "/usr/bin/python3 cannot run Ray: it has no Ray" in result.stderr
    assert '/usr/bin/python3 -m pip install "ray[default]"' in result.stderr


def test_a_broken_ray_is_named_with_the_fix(cli):
    (cli.folder / "ray").mkdir()
    (cli.folder / "ray/__init__.py").write_text("raise ImportError('wrong ELF class')")

    result = cli("run", "--env", f"PYTHONPATH={cli.folder}", "--", "true", code=125)

    assert "cannot run Ray" in result.stderr
    assert "wrong ELF class" in result.stderr
    assert "pip install" in result.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["rnu"], 'did you mean "run"?'),
        (["run"], "give either a manifest"),
        (["get", "jbos"], 'did you mean "jobs"?'),
        (["get", "jobs", "-o", "xml"], "--output takes json|yaml|wide|name"),
        (["get", "pods", "--all"], "--all is for `get jobs`"),
        (["scale", "x", "--replicas", "-1"], "--replicas"),
        (["logs", "../x"], "not one of jobs"),
    ],
)
def test_wrong_usage_exits_2(cli, words, complaint):
    assert complaint in cli(*words, code=2).stderr


def test_a_file_means_the_same_however_it_was_saved(cli):
    documents = list(yaml.safe_load_all(TWO_WORKERS))
    spellings = [
        "\ufeff" + TWO_WORKERS.replace("\n", "\r\n"),
        f"---\n---\n{TWO_WORKERS}---\n# nothing\n",
        json.dumps({"apiVersion": "v1", "kind": "List", "items": documents}),
    ]

    clean = json.loads(cli("render", "-", "-o", "json", given=TWO_WORKERS).stdout)

    assert [item["kind"] for item in clean["items"]] == [
        *("RayJob", "RayCluster", "Service", "Pod", "Pod", "Pod", "Job", "Service", "ConfigMap")
    ]
    for text in spellings:
        assert yaml.safe_load(cli("render", "-", given=text).stdout) == clean


def test_other_kinds_are_named_and_skipped(cli):
    objects = [data_object("ServiceAccount", "robot"), data_object("ConfigMap", "kept")]

    result = cli.apply(objects)

    assert 'skipping ServiceAccount "robot"' in result.stderr
    assert result.stdout == "configmap/kept created\n"


def test_the_manifest_of_a_command_is_valid(cli):
    words = ["--workers", 2, "--gpus", 1, "--dry-run", "--", "python", "-c", "print('it; $runs')"]

    manifest = cli("run", *words).stdout

    cli("check", "-", given=manifest)
    assert yaml.safe_load(manifest)["spec"]["entrypoint"].startswith("python -c 'print(")


def test_a_dry_run_takes_the_namespace(cli):
    manifest = cli("run", "--dry-run", "-n", "team", "--", "true").stdout

    assert yaml.safe_load(manifest)["metadata"]["namespace"] == "team"


def test_launch_flags_that_come_too_late_are_pointed_out(cli):
    idle, notice = cluster("idle", suspend=True), "idle exists, so it keeps its own --python"

    assert notice not in cli("apply", "-f", "-", "--env", "A=1", given=idle).stderr
    assert notice in cli("apply", "-f", "-", "--env", "A=2", given=idle).stderr
    assert notice not in cli.apply(idle).stderr


@pytest.mark.parametrize(
    "words", [["render", CASES / "two-workers.yaml"], ["run", "--dry-run", "--", "true"]]
)
def test_output_that_cannot_be_written_is_a_failure(cli, words):
    with open("/dev/full", "w") as full, cli.start(*words, stdout=full) as command:
        said = command.stderr.read()

    assert command.returncode == 1
    assert said.count("standard output: cannot write: No space left on device") == 1


def test_a_reader_that_has_left_is_no_failure(cli):
    reader, writer = os.pipe()
    os.close(reader)
    with cli.start("render", CASES / "two-workers.yaml", stdout=writer) as command:
        os.close(writer)
        assert "cannot write" not in command.stderr.read()

    assert command.returncode == 0


def test_an_empty_command_is_refused(cli):
    assert "the command after `--` is empty" in cli("run", "--", "", "x", code=125).stderr


def run_within(megabytes, cli, *words):
    """The exit code of a command that may allocate this much."""
    limit = functools.partial(resource.setrlimit, resource.RLIMIT_DATA, (megabytes << 20,) * 2)
    return cli(*words, code=None, preexec_fn=limit, stdout=subprocess.DEVNULL).returncode


@pytest.mark.parametrize("form", ["yaml", "json"])
def test_render_holds_one_object_at_a_time(cli, form):
    tpu = {"resources": {"limits": {"google.com/tpu": "4"}}}
    wide = cluster("wide", workers(1, tpu, numOfHosts=1500))
    (cli.folder / "wide.json").write_text(json.dumps(wide))

    assert run_within(50, cli, "render", "wide.json", "-o", form) == 0


@pytest.mark.parametrize("item", ["1", "{}"])
def test_a_long_list_is_checked_in_bounded_memory(cli, item):
    items = ",".join([item] * 1_900_000)
    (cli.folder / "long.yaml").write_text(f"{{apiVersion: v1, kind: List, items: [{items}]}}")

    assert run_within(200, cli, "check", "long.yaml") == 1


def test_apply_removes_keys_from_a_large_object_and_from_one_that_grew(cli):
    def apply(**data):
        outcome = cli.apply(data_object("ConfigMap", "big", data=data)).stdout.split()[-1]
        return outcome, sorted(cli.get("configmap", "big")["data"])

    large = "x" * 300_000

    assert apply(a="1", b="2") == ("created", ["a", "b"])
    assert apply(a=large, c="3") == ("configured", ["a", "c"])
    assert apply(a=large, c="3") == ("unchanged", ["a", "c"])
    assert apply(a=large) == ("configured", ["a"])
    assert apply(d="4") == ("configured", ["d"])
