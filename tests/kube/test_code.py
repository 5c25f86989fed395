"""Code on the operator's volume."""

import hashlib

import pytest

from support.cli import eventually
from support.kube import Kubectl
from support.manifests import cluster_spec, job, job_on, python, workers
from support.outputs import check_etl
from support.trees import Project, kilobytes_sent

pytestmark = pytest.mark.own_node


@pytest.fixture
def kubectl(shared_cluster):
    return shared_cluster


def test_a_snapshot_reaches_a_worker_and_an_edit_sends_only_itself(cli):
    project = Project(cli.folder / "project", 20)
    cli.run(job_on("shared", "ship", "true"), "--working-dir", project.folder)
    project.edit("second")

    result = cli.run(job_on("shared", "edited", "python check.py"), "--working-dir", project.folder)

    assert kilobytes_sent(result.stderr) < 64
    project.assert_seen(result.stdout, "second", workers=1)


def test_files_of_every_node_outlive_a_job_that_fails(cli):
    check_etl(cli, job_on("shared", "etl", "python etl.py"))


@pytest.mark.slow
def test_what_is_too_large_to_keep_holds_the_pods_until_it_is_fetched(cli, kubectl):
    (cli.folder / "project").mkdir()
    manifest = job("large", "head -c 300000000 /dev/urandom >large; md5sum large")

    result = cli.run(manifest, "--working-dir", "project")

    assert "history has no room for large (286 MiB)" in result.stderr
    eventually(lambda: "OutputsNotKept" in kubectl.event_reasons())
    cli("outputs", "large", "--to", "copies")
    assert hashlib.md5((cli.folder / "copies/large").read_bytes()).hexdigest() in result.stdout
    eventually(lambda: kubectl.names("rayclusters") == {"shared"})


@pytest.mark.slow
@pytest.mark.parametrize("megabytes", [20, 600])
def test_a_suspended_job_has_its_code_for_both_attempts(cli, kubectl, megabytes):
    project = Project(cli.folder / "project", megabytes)
    script = "python check.py && [ $HELIOSTAT_ATTEMPT = 2 ]"
    manifest = job("later", script, cluster_spec(workers(2)), suspend=True, backoffLimit=1)
    cli.run(manifest, "--working-dir", project.folder, "--detach")
    kubectl("delete", "rayjob", "later")
    project.edit("second")
    notice = cli.run(manifest, "--working-dir", project.folder, "--detach").stderr
    assert kilobytes_sent(notice) < 64
    project.edit("too late")

    kubectl.patch("rayjob", "later", suspend=False)

    assert kubectl.await_job("later")["failed"] == 1
    for attempt in (1, 2):
        project.assert_seen(cli("logs", "later", "--attempt", attempt).stdout, "second", workers=2)
    kubectl("delete", "rayjob", "later")


def test_namespaces_and_jobs_cannot_reach_each_others_blobs(cli, cli_as, kubectl):
    project = Project(cli.folder / "project", 4)
    script = python("""
        import base64, http.client, json, os
        source = json.loads(base64.b64decode(os.environ["HELIOSTAT_CODE_SOURCE"]))
        own = json.load(open(".heliostat/ticket.json"))["content"][0]

        def status(path, headers=source["headers"]):
            while True:
                connection = http.client.HTTPConnection(source["host"])
                connection.request("GET", path, headers=headers)
                if (code := connection.getresponse().status) != 503:
                    return code

        path = source["path"].format(own)
        elsewhere = path.replace(os.environ["RAY_CLUSTER_NAMESPACE"], "default")
        other_job = path.replace("job=prober", "job=idle")
        unlisted = source["path"].format(path.partition("shipment=")[2])
        others = map(status, [elsewhere, other_job, unlisted])
        print("STATUS", status(path), status(path, {}), *others)
    """)
    idle = job("idle", "true", suspend=True)
    words = ["--working-dir", project.folder]
    cli.run(idle, *words, "--detach")

    prober = job_on("shared", "prober", script)
    assert "STATUS 200 403 403 403 403\n" in cli.run(prober, *words).stdout

    lister = cli_as(kubectl.token_for(("get,list", "rayjobs")))
    assert "needs permission to get pods/log" in lister("checkout", "prober", "copy", code=1).stderr
    assert "wrote " in cli("checkout", "prober", "copy").stderr

    home = Kubectl("default")
    stranger = cli_as(home.token_for(("create,get", "rayjobs")))
    assert "needs permission to create rayjobs" in stranger.run(idle, *words, "-d", code=125).stderr
    # Their namespace has none of it, though the volume has.
    assert "sent 3.8 MiB" in stranger.run(idle, *words, "-d", "-n", "default").stderr
    home("delete", "rayjob", "idle")
