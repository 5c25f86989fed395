"""Fast start in a user's image, and standby clusters."""

import pytest

from support.cli import eventually
from support.fast_start import REPORT, check_only_the_start_differs, report_in
from support.manifests import annotated, cluster_spec, data_object, head, job


def test_it_needs_no_known_user_or_writable_root_and_a_job_sees_nothing_of_it(cli):
    locked = {"readOnlyRootFilesystem": True, "runAsUser": 12345, "runAsGroup": 12345}
    container = {"securityContext": locked, "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}]}
    pod = {"volumes": [{"name": "tmp", "emptyDir": {}}], "enableServiceLinks": False}
    manifest = job("report", REPORT, cluster_spec(head_group=head(container, pod)))

    fast = cli.run(annotated(manifest, "fast-start", "true")).stdout
    plain = cli.run(annotated(manifest, "fast-start", "false")).stdout

    check_only_the_start_differs(report_in(fast), report_in(plain))


@pytest.mark.slow
def test_a_ray_command_of_the_images_own_runs_as_it_is_with_a_notice(kubectl):
    script = "#!/bin/sh\necho wrapper $1 $PATH; exec sleep 600\n"
    volume = {"name": "own", "configMap": {"name": "own", "defaultMode": 0o755}}
    mount = {"name": "own", "mountPath": "/home/ray/anaconda3/bin/ray", "subPath": "ray"}
    spec = cluster_spec(head_group=head({"volumeMounts": [mount]}, {"volumes": [volume]}))
    manifest = annotated(job("wrapped", "true", spec), "fast-start", "true")

    kubectl.apply(data_object("ConfigMap", "own", data={"ray": script}), manifest)

    def log():
        text = kubectl.attempt("logs", "-l", "ray.io/node-type=head").stdout
        return "wrapper start" in text and text

    assert "/bin/ray is not Ray's own script." in eventually(log)
    assert "heliostat-fast-start" not in log()


@pytest.fixture
def with_standby(on_stand_in):
    def make(name):
        manifest = on_stand_in(
            job(name, "echo on $RAY_CLUSTER_NAME; ls /tmp/used || touch /tmp/used")
        )
        return annotated(manifest, "standby-clusters", "1")

    return make


def test_each_job_takes_an_unused_standby_cluster_and_leaves_another(cli, kubectl, with_standby):
    def await_standby():
        def is_ready_and_free(cluster):
            is_ready = cluster.get("status", {}).get("state") == "ready"
            return is_ready and "ownerReferences" not in cluster["metadata"]

        (found,) = eventually(lambda: list(filter(is_ready_and_free, kubectl.get("rayclusters"))))
        return found["metadata"]["name"]

    assert "on first-" in cli.run(with_standby("first")).stdout
    standby = await_standby()

    output = cli.run(with_standby("second")).stdout

    assert f"on {standby}\n" in output
    assert "/tmp/used: No such file" in output
    following = await_standby()
    assert following != standby
    eventually(lambda: kubectl.names("rayclusters") == {following})
