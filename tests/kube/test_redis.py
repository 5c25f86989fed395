"""A head whose state is in Redis."""

import subprocess

import pytest

from serve_load import steady_load
from support.cli import eventually
from support.kube import NODE_ADDRESS
from support.manifests import cluster, job_on, python, workers
from support.services import await_only_cluster, service, start_on_kubernetes

PORT, PASSWORD = "16379", "two words"


def redis(*words):
    command = ["redis-cli", "-h", NODE_ADDRESS, "-p", PORT, "-a", PASSWORD, *words]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def redis_server():
    flags = ["--bind", NODE_ADDRESS, "--port", PORT, "--requirepass", PASSWORD, "--save", ""]
    with subprocess.Popen(["redis-server", *flags], stdout=subprocess.DEVNULL) as server:
        yield
        server.terminate()


def replace_head(kubectl):
    """Returns once the new head is ready, when the worker's raylet may not know it yet."""
    kubectl("delete", "pod", "-l", "ray.io/node-type=head")
    (head,) = eventually(lambda: kubectl.names("pods", "-l", "ray.io/node-type=head"))
    kubectl("wait", "--for=condition=Ready", "--timeout=-1s", "pod", head)


@pytest.mark.slow
@pytest.mark.own_node
def test_an_actor_outlives_the_head_and_deletion_cleans_redis(redis_server, cli, kubectl):
    options = {"redisAddress": f"{NODE_ADDRESS}:{PORT}", "redisPassword": {"value": PASSWORD}}
    group = workers(1, resources={"CPU": "1", "worker": "1"})
    kubectl.apply(cluster("lasting", group, gcsFaultToleranceOptions=options))
    script = python("""
        import ray

        @ray.remote(resources={"worker": 1})
        class Counter:
            count = 0

            def add(self):
                self.count += 1
                return self.count

        ray.init(namespace="test")
        counter = Counter.options(name="counter", lifetime="detached", get_if_exists=True).remote()
        print("COUNT", ray.get(counter.add.remote()))
    """)
    assert "COUNT 1\n" in cli.run(job_on("lasting", "before", script)).stdout

    replace_head(kubectl)

    # Ray fails about half of these at first, if it asks the worker to place them.
    burst = [job_on("lasting", f"burst-{n}", "true", submissionMode="HTTPMode") for n in range(6)]
    kubectl.apply(*burst)
    assert [kubectl.await_job(f"burst-{n}")["jobStatus"] for n in range(6)] == ["SUCCEEDED"] * 6
    assert "COUNT 2\n" in cli.run(job_on("lasting", "after", script)).stdout
    assert redis("dbsize") != "0"
    kubectl("delete", "raycluster", "lasting")
    assert redis("dbsize") == "0"
    eventually(lambda: not kubectl.names("pods", "-l", "ray.io/cluster"))


@pytest.mark.slow
@pytest.mark.own_node
def test_a_service_outlives_its_head_and_upgrades_with_a_fixed_namespace(
    redis_server, cli, kubectl
):
    options = {"redisAddress": f"{NODE_ADDRESS}:{PORT}", "redisPassword": {"value": PASSWORD}}
    ray = {"gcsFaultToleranceOptions": {**options, "externalStorageNamespace": "fixed"}}

    def version(name):
        return service(name, worker_count=1, ray=ray, excludeHeadPodFromServeSvc=True)

    url = start_on_kubernetes(cli, kubectl, version("1"))
    with steady_load(url, 5) as tally:
        replace_head(kubectl)
        kubectl.apply(version("2"))
        active = await_only_cluster(cli)
    assert (tally.failures, tally.answers[-1]) == ([], "2")
    assert {key.partition("@")[0] for key in redis("keys", "*").split()} == {f"RAYfixed-{active}"}
    kubectl("delete", "rayservices", "--all")
    assert redis("dbsize") == "0"
