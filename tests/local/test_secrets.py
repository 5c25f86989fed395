"""Values that must not outlive a job."""

import base64
import re

from support.manifests import cluster_spec, head, job

SHOW = "echo $GIVEN $FROM_ENV $FROM_FILE $MY_TOKEN $API_KEY $DB_PASSWORD $PIP_INDEX_URL >>seen"
SECRETS = {
    "FROM_ENV": "hunter1",
    "FROM_FILE": "hunter2",
    "MY_TOKEN": "hunter3",
    "API_KEY": "hunter4",
    "DB_PASSWORD": "hunter5",
    "PIP_INDEX_URL": "https://me:hunter6@index.invalid",
}


def everything_in(folder):
    """The bytes of every file, and what each run of base64 in them holds."""
    stored = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    runs = re.findall(rb"[A-Za-z0-9+/]{40,}", stored)
    return stored + b"".join(base64.b64decode(run[: len(run) // 4 * 4]) for run in runs)


def test_history_keeps_no_secret_and_rerun_takes_them_from_the_environment(cli):
    spec = cluster_spec(head_group=head({"env": [{"name": "API_KEY", "value": "hunter4"}]}))
    manifest = job("private", SHOW, spec, runtimeEnvYAML="env_vars: {DB_PASSWORD: hunter5}")
    (cli.folder / ".env").write_bytes(b"\xef\xbb\xbf# mine\r\nexport FROM_FILE='hunter2'\r\n")
    flags = ["-e", "GIVEN=plain", "-e", "FROM_ENV", "--env-file", ".env", "-e", "MY_TOKEN=hunter3"]
    inherited = {name: SECRETS[name] for name in ("FROM_ENV", "PIP_INDEX_URL")}
    cli.run(manifest, *flags, env=cli.env | inherited)

    cli("delete", "job", "private")
    cli.await_service_exit()

    stored = everything_in(cli.home)
    assert b'"GIVEN":"plain"' in stored
    assert b"hunter" not in stored
    without_index = {name: value for name, value in cli.env.items() if name != "PIP_INDEX_URL"}
    refusal = cli("rerun", "private", env=without_index, code=125).stderr
    assert f"the job needs {', '.join(sorted(SECRETS))}, which history does not keep" in refusal
    cli("rerun", "private", "--env-file", ".env", env=cli.env | SECRETS | {"FROM_FILE": "beaten"})
    assert (cli.folder / "seen").read_text() == f"plain {' '.join(SECRETS.values())}\n" * 2


def test_a_job_that_has_ended_loses_its_secret_values_without_being_deleted(cli):
    cli.run(job("ended", "true"), "--env", "MY_TOKEN=hunter2")

    cli.await_service_exit()

    assert b"hunter" not in everything_in(cli.home)
    assert "the job needs MY_TOKEN" in cli("rerun", "ended", code=125).stderr


def test_a_mistake_in_an_env_file_is_placed(cli):
    (cli.folder / ".env").write_text("A=1\nhunter2\n")

    said = cli("run", "--env-file", ".env", "--", "true", code=125).stderr

    assert said == "heliostat: .env:2: expected NAME=VALUE\n"
