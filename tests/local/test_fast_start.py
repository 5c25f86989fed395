"""`ray start` forks its helpers, and says so when it cannot."""

import textwrap

import pytest

from support.cli import eventually
from support.fast_start import REPORT, check_only_the_start_differs, report_in
from support.manifests import annotated, cluster, job, python
from support.ray_stand_in import VERSION


@pytest.fixture
def fast_cli(cli):
    cli.env.pop("RAY_START_HOOK", None)
    return cli


def log_of_head(cli):
    return "".join(path.read_text() for path in cli.home.glob("pods/*/logs/ray-head.log"))


@pytest.mark.real_ray
def test_a_driver_and_its_tasks_see_nothing_of_it(fast_cli):
    manifest = job("report", REPORT)
    outputs = [
        fast_cli.run(each).stdout for each in (manifest, annotated(manifest, "fast-start", "false"))
    ]

    check_only_the_start_differs(*map(report_in, outputs))


def test_a_version_of_ray_that_is_not_tested_starts_plainly_with_a_notice(
    fast_cli, stand_in_python
):
    fast_cli.env["HELIOSTAT_PYTHON"] = str(stand_in_python)

    fast_cli("up", "shared", "-f", "-", given=cluster("shared"))

    release = VERSION.rpartition(".")[0]
    assert f"without fast start, because it is not tested with Ray {release}." in log_of_head(
        fast_cli
    )


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_users_own_hook_runs_in_its_place(fast_cli):
    (fast_cli.folder / "mine.py").write_text("def hook(params, is_head): print('mine', is_head)")
    variables = ["--env=RAY_START_HOOK=mine.hook", f"--env=PYTHONPATH={fast_cli.folder}"]

    fast_cli("up", "shared", "-f", "-", *variables, given=cluster("shared"))

    assert "because RAY_START_HOOK is set.\nmine True\n" in log_of_head(fast_cli)


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_thread_that_a_late_import_starts_turns_it_off_with_a_notice(fast_cli):
    (fast_cli.folder / "sitecustomize.py").write_text(
        textwrap.dedent("""
            import sys, threading
            def start_thread(event, arguments):
                if event == "import" and arguments[0] == "heliostat_relay":
                    threading.Thread(target=threading.Event().wait, daemon=True).start()
            sys.addaudithook(start_thread)
        """)
    )

    ran = fast_cli.run(job("report", REPORT), "--keep", f"--env=PYTHONPATH={fast_cli.folder}")

    assert report_in(ran.stdout)["forked agents"] == 0
    assert "raylet starts without fast start, because a thread is" in log_of_head(fast_cli)


@pytest.mark.slow
@pytest.mark.real_ray
def test_an_empty_hook_turns_it_off(fast_cli):
    output = fast_cli.run(job("report", REPORT), "--env=RAY_START_HOOK=").stdout

    assert report_in(output)["forked agents"] == 0


@pytest.mark.slow
@pytest.mark.real_ray
def test_200_cold_starts_in_a_row_succeed(fast_cli):
    driver = python("import ray; print('answer', ray.get(ray.remote(lambda: 42).remote()))")

    for _ in range(200):
        assert "answer 42\n" in fast_cli("run", "--workers=2", "--", "sh", "-c", driver).stdout
        eventually(lambda: not fast_cli.get("pods"))
