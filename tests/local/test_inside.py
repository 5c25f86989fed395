"""What `why`, `stack` and `logs --workers` see of jobs that share one real Ray cluster."""

import json

import pytest

from support.cli import CASES
from support.inside import (
    DEADLOCK,
    SEGFAULT,
    await_cause,
    check_deadlock,
    check_segfault,
    watch_to_success,
    why,
)
from support.manifests import job_on, python

pytestmark = pytest.mark.real_ray


@pytest.fixture(scope="module")
def cluster(module_cli):
    """The name of the cluster of the job `group-too-big`, which has 2 CPUs and leaves them free."""
    module_cli("run", "--detach", CASES / "group-too-big.yaml")
    module_cli.await_output("group-too-big", "waiting\n")
    return module_cli.status("job", "group-too-big")["rayClusterName"]


@pytest.fixture
def cli(module_cli):
    yield module_cli
    module_cli("delete", "job", "guest", code=None)


def test_a_placement_group_that_is_larger_than_its_cluster(module_cli, cluster):
    module_cli.await_message("group-too-big", "asks for 3 CPU in 3 bundles")

    found = why(module_cli, "group-too-big")

    assert found["cause"] == "InfeasibleResources"
    assert found["summary"].endswith("the cluster can never have more than 2 CPU")


def test_a_deadlock_is_named_and_equal_stacks_are_grouped(cli, cluster):
    cli.run(job_on(cluster, "guest", DEADLOCK), "--detach")

    check_deadlock(cli, "guest")


def test_a_crash_has_its_signal_and_its_log_outlives_the_job(cli, cluster):
    said = cli.run(job_on(cluster, "guest", SEGFAULT), code=1).stderr
    cli("delete", "job", "guest")

    assert "crashed with SIGSEGV" in said
    check_segfault(cli, "guest")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause", "says"),
    [
        (
            "lock = threading.Lock(); lock.acquire(); lock.acquire()",
            "NoProgress",
            "The driver waits for a lock at <string>:",
        ),
        (
            "ray.get(ray.remote(lambda: threading.Event().wait()).remote())",
            "NoProgress",
            "Task <lambda> waits in Event.wait of threading.py",
        ),
        ("from ray.util.queue import Queue; Queue().get()", "NoProgress", "Queue that is empty"),
        (
            "ray.get(placement_group([{'CPU': 1}] * 2, 'STRICT_SPREAD').ready())",
            "InfeasibleResources",
            "a node for each of 2 bundles",
        ),
        (
            "placement_group([{'CPU': 2}]).wait(); ray.get(ray.remote(lambda: 1).remote())",
            "InfeasibleResources",
            "beside the 2 CPU held by placement group",
        ),
        (
            "ray.get(ray.remote(label_selector={'zone': 'north'})(lambda: 1).remote())",
            "InfeasibleResources",
            "selects the label zone=north",
        ),
        (
            "ray.get(ray.remote(max_retries=-1)(lambda: os.abort()).remote())",
            "WorkerCrashed",
            "crashed with SIGABRT",
        ),
        (
            "ray.get(ray.remote(max_retries=0)(lambda: os.kill(os.getpid(), 9)).remote())",
            "WorkerCrashed",
            "got SIGKILL",
        ),
        (
            "ray.get(ray.remote(max_retries=0)("
            "lambda: os.remove(os.readlink('/proc/self/fd/2')) or os.abort()).remote())",
            "WorkerCrashed",
            "its log could not be read",
        ),
        ("os.abort()", "DriverCrashed", "crashed with SIGABRT"),
    ],
)
def test_other_hangs_and_crashes(cli, cluster, code, cause, says):
    imports = "import os, ray, threading; from ray.util import placement_group"
    cli.run(job_on(cluster, "guest", python(f"{imports}; ray.init(); {code}")), "--detach")

    found = await_cause(cli, "guest")

    assert found["cause"] == cause and says in found["summary"] and found["remedy"]


@pytest.mark.slow
def test_an_entrypoint_that_takes_every_cpu(cli, cluster):
    driver = python("import ray; ray.get(ray.remote(lambda: 1).remote())")
    cli.run(job_on(cluster, "guest", driver, entrypointNumCpus=2), "--detach")

    cli.await_message("guest", "beside the 2 CPU held by the entrypoint")


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "ray.get([nap.remote(15) for _ in range(4)])",
        "ray.get([nap.remote(0.05) for _ in range(800)])",
        "ray.get(ray.remote(lambda: ray.get(nap.remote(25))).remote())",
        "ray.get([Napper.remote().nap.remote(12) for _ in range(4)])",
        "one = Napper.remote(); ray.get([one.nap.remote(12) for _ in range(2)])",
        "futures.ThreadPoolExecutor().submit(time.sleep, 20).result()",
        # A native thread spins for a lock that it cannot get, while Python waits with no timeout.
        "import ctypes as c; libc, lock, thread = c.CDLL(None), c.c_int(), c.c_ulong(); "
        "libc.pthread_spin_init(c.byref(lock), 0); libc.pthread_spin_lock(c.byref(lock)); "
        "libc.pthread_create(c.byref(thread), None, libc.pthread_spin_lock, c.byref(lock)); "
        "import os, signal; signal.signal(14, lambda *_: os._exit(0)); signal.alarm(20); "
        "futures.Future().result()",
    ],
    ids=["long", "many", "nested", "actors-in-turn", "queued-calls", "thread", "native-thread"],
)
def test_a_job_that_is_merely_slow_draws_no_diagnosis(cli, cluster, code):
    driver = f"""
        import ray, time
        from concurrent import futures
        ray.init()
        nap = ray.remote(lambda seconds: time.sleep(seconds))
        @ray.remote(num_cpus=1)
        class Napper:
            def nap(self, seconds): time.sleep(seconds)
        {code}
    """
    cli.run(job_on(cluster, "guest", python(driver)), "--detach")

    assert any(found["positions"] for found in watch_to_success(cli, "guest"))


@pytest.mark.slow
def test_a_long_pip_install_draws_no_diagnosis(cli, cluster):
    package = cli.folder / "slow-package"
    package.mkdir()
    setup = "import setuptools, time; time.sleep(15); setuptools.setup(name='slow')"
    (package / "setup.py").write_text(setup)
    pip = {"packages": ["--no-index", str(package)], "pip_check": False}
    env = json.dumps({"pip": pip | {"pip_install_options": ["--no-build-isolation"]}})
    cli.run(job_on(cluster, "guest", "true", runtimeEnvYAML=env), "--detach")

    seen = watch_to_success(cli, "guest")

    assert any("runtime env" in wait["summary"] for found in seen for wait in found["waitingFor"])
