"""Real batch schedulers beside the operator.

HELIOSTAT_TEST_SCHEDULERS names a folder with their programs: `vc-scheduler` and
`vc-controller-manager` of Volcano, `coscheduler` (the kube-scheduler of scheduler-plugins) and
`yunikorn`. Its `crds/` has the CRDs of the first two projects.
"""

import contextlib
import json
import os

import pytest

from support.cli import eventually
from support.control_plane import daemon
from support.manifests import IMAGE, cluster, cluster_spec, data_object, head, job, job_on, workers
from support.peers import peer

FOLDER, NEEDS_SCHEDULERS = peer("SCHEDULERS")
pytestmark = [*NEEDS_SCHEDULERS, pytest.mark.disruptive]

GPU = "nvidia.com/gpu"  # The node has 8.
SUBMIT = (
    "ray job submit --address http://$RAY_DASHBOARD_ADDRESS"
    " --submission-id $RAY_JOB_SUBMISSION_ID -- true"
)
GANG = {"ray.io/gang-scheduling-enabled": "true"}


@contextlib.contextmanager
def volcano(kubectl, folder):
    """The queue `team` has room for 6 of the node's GPUs."""
    plugins = ["priority", "gang", "predicates", "proportion", "nodeorder"]
    config = {
        "actions": "enqueue, allocate, backfill",
        "tiers": [{"plugins": [{"name": name} for name in plugins]}],
    }
    (folder / "config").write_text(json.dumps(config))
    flags = [f"--kubeconfig={os.environ['KUBECONFIG']}", "--leader-elect=false"]
    scheduler = [FOLDER / "vc-scheduler", *flags, f"--scheduler-conf={folder}/config"]
    controllers = [FOLDER / "vc-controller-manager", *flags, "--controllers=+queue-controller"]
    with daemon(scheduler, folder / "scheduler.log"), daemon(controllers, folder / "manager.log"):
        header = {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue"}
        spec = {"weight": 1, "capability": {GPU: 6}}
        kubectl.apply({**header, "metadata": {"name": "team"}, "spec": spec})
        kubectl.await_status("queue", "team", state="Open")
        yield {"volcano.sh/queue-name": "team"}


@contextlib.contextmanager
def scheduler_plugins(kubectl, folder):
    plugins = {"multiPoint": {"enabled": [{"name": "Coscheduling"}]}}
    plugins["queueSort"] = {"enabled": [{"name": "Coscheduling"}], "disabled": [{"name": "*"}]}
    config = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": os.environ["KUBECONFIG"]},
        "leaderElection": {"leaderElect": False},
        "profiles": [{"schedulerName": "scheduler-plugins-scheduler", "plugins": plugins}],
    }
    (folder / "config").write_text(json.dumps(config))
    command = [FOLDER / "coscheduler", f"--config={folder}/config", "--secure-port=0"]
    with daemon(command, folder / "scheduler.log"):
        yield GANG


@contextlib.contextmanager
def yunikorn(kubectl, folder):
    """The queue `root.team` has room for 6 of the node's GPUs."""
    team = {"name": "team", "resources": {"max": {GPU: "6"}}}
    root = {"name": "root", "submitacl": "*", "queues": [team]}
    data = {"queues.yaml": json.dumps({"partitions": [{"name": "default", "queues": [root]}]})}
    data["service.placeholderImage"] = "test-cluster/pause:1"
    kubectl.apply(data_object("ConfigMap", "yunikorn-configs", data=data))
    command = ["env", f"NAMESPACE={kubectl.namespace}", FOLDER / "yunikorn"]
    with daemon(command, folder / "scheduler.log"):
        yield {**GANG, "yunikorn.apache.org/queue": "root.team"}


SCHEDULERS = {
    "volcano": (volcano, 'Volcano in the queue "team", because the queue is short of ' + GPU),
    "scheduler-plugins": (
        scheduler_plugins,
        f"the Coscheduling plugin, because the nodes are short of {GPU}",
    ),
    "yunikorn": (
        yunikorn,
        f'YuniKorn in the queue "root.team", because the queue is short of {GPU}',
    ),
}


@pytest.fixture(scope="module", params=SCHEDULERS)
def name(request, operator):
    operator("apply", "--server-side", "-f", FOLDER / "crds")
    operator.await_crds()
    with operator.configured(f"batchScheduler={request.param}"):
        yield request.param


@pytest.fixture
def queued(name, kubectl, tmp_path):
    """Runs the scheduler, and gives a function that puts a manifest in its queue."""
    with SCHEDULERS[name][0](kubectl, tmp_path) as labels:
        yield lambda manifest: {**manifest, "metadata": {**manifest["metadata"], "labels": labels}}
        kubectl("delete", "rayjobs,rayclusters", "--all")


def five_gpus():
    """The head would fit beside another such cluster, but not with its worker."""
    return {
        "head_group": head({"resources": {"limits": {GPU: 1}}}, resources={"CPU": "0"}),
        "workerGroupSpecs": [workers(1, {"resources": {"limits": {GPU: 4}}})],
    }


def placed_pods(kubectl, job_name):
    name = kubectl.status("rayjob", job_name)["rayClusterName"]
    pods = kubectl.get("pods", "-l", f"ray.io/cluster={name}")
    assert len(pods) == 2
    return [pod for pod in pods if "nodeName" in pod["spec"]]


def test_of_two_jobs_that_do_not_fit_together_one_waits_whole(cli, kubectl, doorman, name, queued):
    kubectl.apply(queued(job("first", doorman.entrypoint("first"), cluster_spec(**five_gpus()))))
    doorman.await_arrival("first")
    kubectl.apply(queued(job("second", doorman.entrypoint("second"), cluster_spec(**five_gpus()))))

    cause = f"waits for {SCHEDULERS[name][1]}"
    cli.await_message("second", cause)
    assert cause in cli("why", "second").stdout
    assert placed_pods(kubectl, "second") == []

    doorman.door.set()
    for job_name in ("first", "second"):
        assert kubectl.await_job(job_name)["jobStatus"] == "SUCCEEDED"
    assert doorman.arrivals == ["first", "second"]
    eventually(lambda: kubectl.status("job", "first").get("succeeded"))


def test_a_suspended_cluster_holds_no_room_and_every_mode_runs(kubectl, queued):
    kubectl.apply(queued(cluster("shared", **five_gpus())))
    kubectl.await_status("raycluster", "shared", state="ready")
    own = {"name": "own", "image": IMAGE, "command": ["bash", "-c", SUBMIT]}
    submitter = {"spec": {"restartPolicy": "Never", "containers": [own]}}
    kubectl.apply(queued(job_on("shared", "selected", "true", submitterPodTemplate=submitter)))
    assert kubectl.await_job("selected")["jobStatus"] == "SUCCEEDED"

    kubectl.patch("raycluster", "shared", suspend=True)
    modes = {"http": "HTTPMode", "sidecar": "SidecarMode", "own": "K8sJobMode"}
    for job_name, mode in modes.items():
        fields = {"submitterPodTemplate": submitter} if job_name == "own" else {}
        spec = cluster_spec(**five_gpus())
        kubectl.apply(queued(job(job_name, "true", spec, submissionMode=mode, **fields)))
        assert kubectl.await_job(job_name)["jobStatus"] == "SUCCEEDED"
    spec = cluster_spec(**five_gpus())
    kubectl.apply(queued(job("waiting", "", spec, submissionMode="InteractiveMode")))
    kubectl.await_job("waiting", "Waiting")
