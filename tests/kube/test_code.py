"""Code on the operator's volume."""

import pytest

from support.kube import Kubectl
from support.manifests import cluster_spec, job, python, workers
from support.trees import Project, kilobytes_sent

pytestmark = pytest.mark.own_node


@pytest.mark.parametrize("megabytes", [20, pytest.param(600, marks=pytest.mark.slow)])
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

    assert "STATUS 200 403 403 403 403\n" in cli.run(job("prober", script), *words).stdout

    home = Kubectl("default")
    stranger = cli_as(home.token_for(("create,get", "rayjobs")))
    assert "the right to create rayjobs" in stranger.run(idle, *words, "-d", code=125).stderr
    # Their namespace has none of it, though the volume has.
    assert "sent 3.8 MiB" in stranger.run(idle, *words, "-d", "-n", "default").stderr
    home("delete", "rayjob", "idle")
