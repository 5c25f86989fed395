"""Each supported version of Ray, from the oldest to the newest."""

import subprocess

import pytest

from support.cli import CHECKOUT, PATIENCE, eventually, finish, without_banner
from support.fast_start import REPORT, check_only_the_start_differs, report_in
from support.inside import DEADLOCK, SEGFAULT, check_deadlock, check_segfault, why
from support.manifests import annotated, cluster, cluster_spec, job, workers
from support.outputs import FAR, check_etl
from support.ways_in import check_debug

pytestmark = pytest.mark.slow

RAYS = ["build/ray-2.9.3", "build/ray-2.24.0", "build/ray-2.44.1", ".venv", "build/newest-ray"]


@pytest.fixture(params=RAYS)
def on_ray(request, cli):
    cli.env["HELIOSTAT_PYTHON"] = str(CHECKOUT / request.param)
    return cli


# A short log comes from the dashboard, and a long one from the agent. With one that ends just past
# the length of a frame, an older dashboard sends two status bytes.
@pytest.mark.parametrize("size", [1000, 65_600, 3_000_000])
def test_a_drivers_output_is_exact(on_ray, size):
    pieces = [b"RESULT=42\n", b"10\n", (b"\r\n\xff\0" + bytes(range(256))) * (size // 260), b"0"]
    for number, piece in enumerate(pieces):
        (on_ray.folder / str(number)).write_bytes(piece)
    script = "for n in 0 1 2 3; do sleep 0.3; cat $n; done; cp /tmp/ray/*_2*/logs/job-driver-* log"

    command = on_ray.start_run(job("exact", script), text=False)
    printed, said = command.communicate(timeout=PATIENCE)

    assert (command.returncode, b"incomplete" in said) == (0, False), said
    is_exact = printed == (on_ray.folder / "log").read_bytes()
    assert is_exact
    is_whole = without_banner(printed).endswith(b"".join(pieces))
    assert is_whole


def test_tasks_run_shipped_code_and_their_files_are_kept(on_ray):
    check_etl(on_ray, job("etl", "python etl.py", cluster_spec(workers(1, resources=FAR))))


def test_fast_start_changes_nothing_for_a_job(on_ray):
    manifest = job("report", REPORT)
    outputs = [
        on_ray.run(each).stdout for each in (manifest, annotated(manifest, "fast-start", "false"))
    ]

    reports = [report_in(output) for output in outputs]
    # Older versions of Ray set OMP_NUM_THREADS during each call to the job's supervisor. Those
    # calls overlap, so a driver inherits the variable only sometimes, however Ray was started.
    if "build/ray-" in on_ray.env["HELIOSTAT_PYTHON"]:
        for report in reports:
            report["driver"]["env"].pop("OMP_NUM_THREADS", None)
    check_only_the_start_differs(*reports)


def test_each_start_of_ray_has_a_session_of_its_own(on_ray):
    def session():
        found = on_ray.get("jobs")
        return found and found[0]["metadata"].get("annotations", {}).get("heliostat/ray-session")

    command = on_ray.start_run(job("twice", "sleep 600", backoffLimit=1))
    first = eventually(session)
    on_ray("delete", "pod", "--all")

    eventually(lambda: session() not in (None, first))

    on_ray("stop", "twice")
    finish(command, 130)


def test_debug_and_rays_own_commands_reach_a_cluster(on_ray, request):
    on_ray("up", "shared", "-f", "-", given=cluster("shared", workers(1, resources=FAR)))
    check_debug(on_ray)

    env = {
        **on_ray.env,
        "RAY_AUTH_MODE": "disabled",
        "RAY_ADDRESS": on_ray.start("dashboard", "shared").stdout.readline().strip(),
    }

    def ray(*words):
        program = CHECKOUT / request.node.callspec.params["on_ray"] / "bin/ray"
        return subprocess.check_output([program, *words], env=env, cwd=on_ray.folder, text=True)

    folder = on_ray.folder / "stops-project"
    assert "stops.py\n" in ray(
        "job", "submit", "--submission-id=own", f"--working-dir={folder}", "--", "ls"
    )
    assert "submission_id='own'" in ray("job", "list")
    assert "stops.py\n" in ray("job", "logs", "own")
    listed = ray("list", "actors", "--filter", "class_name=Counter")
    assert ("Counter" in listed, "JobSupervisor" in listed) == (True, False)


def test_a_crash_a_deadlock_and_usage_are_seen(on_ray):
    on_ray.run(job("crash", SEGFAULT), code=1)
    check_segfault(on_ray, "crash")

    on_ray.run(job("stuck", DEADLOCK), "--detach")
    check_deadlock(on_ray, "stuck")
    (group,) = eventually(lambda: why(on_ray, "stuck")["usage"], pause=1)["groups"]
    assert group["limits"]["objectStore"] > 0
