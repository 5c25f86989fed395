"""Each cause that a real cluster can produce is provoked, side by side, and must be named."""

import hashlib
import http.server
import json
import threading
import time

import pytest

from support.cli import PATIENCE, eventually
from support.manifests import IMAGE, cluster_spec, data_object, head, job, python, workers

READY = {"exec": {"command": ["true"]}, "periodSeconds": 1}
SMALL = {"requests": {"cpu": "1m"}}
# Writes a real program, marked as being for a processor that nothing emulates.
FORGE = "cp /usr/bin/wget /tmp/ray; printf K | dd of=/tmp/ray bs=1 seek=18 conv=notrunc 2>&-"


def shell(script, **fields):
    """The comment keeps the command from being given a `ray start` of ours."""
    return {"command": ["bash", "-c", f"{script} # ray start"], "resources": SMALL, **fields}


def idle(**fields):
    return shell("trap exit TERM; sleep 600 & wait", **fields)


def headed(name, container, pod=None, **fields):
    spec = cluster_spec(head_group=head(container, pod))
    return job(name, "true", spec, **{"submissionMode": "HTTPMode", **fields})


class Registry(http.server.BaseHTTPRequestHandler):
    """Has one image, whose index has no entry for any node."""

    def do_GET(self):
        entry = {
            "mediaType": "application/vnd.oci.image.manifest.v1+json",
            "digest": "sha256:" + "0" * 64,
            "size": 2,
            "platform": {"os": "linux", "architecture": "mips64le"},
        }
        kind = "application/vnd.oci.image.index.v1+json"
        index = json.dumps({"schemaVersion": 2, "mediaType": kind, "manifests": [entry]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(index)))
        self.send_header("Docker-Content-Digest", "sha256:" + hashlib.sha256(index).hexdigest())
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(index)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def foreign_image():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"localhost:{server.server_port}/ray:1"
        server.shutdown()


def await_messages(kubectl, wanted):
    """Each job's status when its message first had its text."""
    began, seen = time.monotonic(), {}

    def probe():
        for item in kubectl.get("rayjobs"):
            name, status = item["metadata"]["name"], item.get("status", {})
            if name in wanted.keys() - seen.keys() and wanted[name] in status.get("message", ""):
                seen[name] = status
                print(f"{name} after {time.monotonic() - began:.1f} s: {status['message']}")
        if time.monotonic() - began > PATIENCE - 10:
            pytest.fail(str({n: kubectl.status("rayjob", n) for n in wanted.keys() - seen.keys()}))
        return seen.keys() == wanted.keys()

    eventually(probe)
    return seen


def warnings(kubectl, name):
    selector = f"--field-selector=type=Warning,involvedObject.name={name}"
    return [e for e in kubectl.get("events", selector) if e["involvedObject"]["kind"] == "RayJob"]


def assert_event(kubectl, name, cause):
    eventually(lambda: cause in [event["reason"] for event in warnings(kubectl, name)])


def cause_of(cli, name):
    return json.loads(cli("why", name, "-o", "json").stdout)["cause"]


def test_what_keeps_a_pod_waiting_is_named_and_fails_nothing(kubectl, cli):
    secret = {"name": "A", "valueFrom": {"secretKeyRef": {"name": "absent", "key": "a"}}}
    volume = {"volumes": [{"name": "code", "configMap": {"name": "late"}}]}
    mount = [{"name": "code", "mountPath": "/code"}]
    gate = {"schedulingGates": [{"name": "example.com/queue"}]}
    cases = {
        "pull": (idle(image="localhost:1/ray:1"), None, "ImagePull", "image localhost:1/ray:1"),
        "vast": (
            idle(resources={"requests": {"cpu": "640"}}),
            None,
            "Unschedulable",
            "640 cpu (the largest node has",
        ),
        "picky": (idle(), {"nodeSelector": {"pool": "none"}}, "Unschedulable", "its nodeSelector"),
        "gated": (idle(), gate, "SchedulingGated", "gate example.com/queue"),
        "secret": (idle(env=[secret]), None, "MissingObject", 'the Secret "absent"'),
        "mount": (idle(volumeMounts=mount), volume, "MissingObject", 'the ConfigMap "late"'),
        "account": (idle(), {"serviceAccountName": "x"}, "MissingObject", 'ServiceAccount "x"'),
        "quota": (
            idle(resources={"limits": {"nvidia.com/gpu": "1"}}),
            None,
            "QuotaExceeded",
            "does not fit the namespace's quota",
        ),
    }
    kubectl("create", "quota", "gpus", "--hard=requests.nvidia.com/gpu=0")
    eventually(lambda: kubectl.status("quota", "gpus"))
    kubectl.apply(*(headed(name, *case[:2]) for name, case in cases.items()))

    seen = await_messages(kubectl, {name: case[3] for name, case in cases.items()})

    for name, (_, _, cause, _) in cases.items():
        assert_event(kubectl, name, cause)
        assert cause_of(cli, name) == cause
    kubectl.apply(data_object("ConfigMap", "late"))

    # Meanwhile the kubelet backs off and tries again, which must change no message.
    time.sleep(15)
    for name in cases.keys() - {"mount"}:
        status = kubectl.status("rayjob", name)
        assert status["jobDeploymentStatus"] == "Initializing"
        assert status["message"] == seen[name]["message"]
        assert [event["reason"] for event in warnings(kubectl, name)].count(cases[name][2]) == 1
    await_messages(kubectl, {"mount": "Starting the cluster"})


@pytest.mark.slow
@pytest.mark.own_node
def test_what_kills_a_pod_is_named_and_the_hopeless_fail_with_no_retry(kubectl, foreign_image):
    forger = {"name": "forge", "image": IMAGE, **shell(FORGE)}
    shared = [{"name": "tmp", "mountPath": "/tmp"}]
    forged = {
        "initContainers": [{**forger, "volumeMounts": shared}],
        "volumes": [{"name": "tmp", "emptyDir": {}}],
    }
    direct = {"command": ["/tmp/ray", "start"], "volumeMounts": shared, "resources": SMALL}
    memory = {**SMALL, "limits": {"memory": "32Mi"}}
    hopeless = {
        "index": (idle(image=foreign_image), None, "WrongArchitecture", "no match for platform"),
        "foreign": (direct, forged, "WrongArchitecture", "use an image built for linux/"),
        "via-bash": (shell(f"{FORGE}; /tmp/ray; exit $?"), None, "WrongArchitecture", "processor"),
        "no-ray": ({"command": ["PATH=/usr/bin"]}, None, "RayNotInstalled", "no `ray` command"),
        "no-bash": ({"image": "test-cluster/pause:1"}, None, "RayNotInstalled", "no /bin/bash"),
        "hungry": (
            shell("exec tail /dev/zero", resources=memory),
            None,
            "OutOfMemory",
            "limit of 32Mi",
        ),
    }
    kubectl.apply(
        *(headed(name, *case[:2], backoffLimit=2) for name, case in hopeless.items()),
        headed("odd", shell("echo the moon is wrong; exit 7")),
    )

    wanted = {name: case[3] for name, case in hopeless.items()}
    seen = await_messages(kubectl, {**wanted, "odd": "exited with code 7"})

    assert seen["odd"]["message"].endswith("code 7. The evidence:\nthe moon is wrong")
    for name, (_, _, cause, _) in hopeless.items():
        assert kubectl.await_job(name, "Failed")["failed"] == 1
        assert_event(kubectl, name, cause)


@pytest.mark.own_node
def test_a_running_job_is_told_of_its_troubles_and_goes_on(kubectl, cli, doorman, on_stand_in):
    worker = idle(readinessProbe=READY)
    worker["resources"] = {**SMALL, "limits": {"memory": "32Mi"}}
    worker["command"][2] = "trap exit TERM; until [ -e /tmp/eat ]; do sleep 0.2; done; "
    worker["command"][2] += "exec tail /dev/zero # ray start"
    spec = cluster_spec(workers(1, worker))
    kubectl.apply(on_stand_in(job("sturdy", doorman.entrypoint("sturdy"), spec)))
    doorman.await_arrival("sturdy")
    eventually(lambda: cause_of(cli, "sturdy") == "")

    (pod,) = kubectl.names("pods", "-l", "ray.io/node-type=worker")
    kubectl("exec", pod, "-c", "ray-worker", "--", "touch", "/tmp/eat")
    await_messages(kubectl, {"sturdy": f"pod {pod} ran out of memory, with a limit of 32Mi"})

    time.sleep(1)  # Timestamps are whole seconds, and the message names only the latest loss.
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
    path = f"/api/v1/namespaces/{kubectl.namespace}/pods/{pod}/eviction"
    kubectl("create", "--raw", path, "-f", "-", given=json.dumps(eviction))
    await_messages(kubectl, {"sturdy": f"Pod {pod} was evicted"})

    doorman.door.set()
    assert "evicted" not in kubectl.await_job("sturdy")["message"]
    assert_event(kubectl, "sturdy", "OutOfMemory")
    assert_event(kubectl, "sturdy", "Evicted")


@pytest.mark.slow
def test_a_worker_that_cannot_find_the_head(kubectl):
    deaf = {"dnsPolicy": "None", "dnsConfig": {"nameservers": ["127.0.0.1"]}}
    spec = cluster_spec(workers(1, idle(), deaf), head_group=head(idle(readinessProbe=READY)))
    full = idle(resources={**SMALL, "limits": {"ephemeral-storage": "1Mi"}})
    full["command"][2] = "head -c 9999999 /dev/zero >/tmp/x; " + full["command"][2]
    pinned = idle(resources={"requests": {"cpu": "640"}})
    (node,) = kubectl.names("nodes")
    kubectl.apply(
        job("astray", "true", spec, submissionMode="HTTPMode"),
        headed("full", full),
        headed("pinned", pinned, {"nodeName": node}),
    )

    wanted = {
        "astray": "cannot reach the head",
        "full": "was evicted",
        "pinned": "was rejected by its node",
    }
    await_messages(kubectl, wanted)

    assert_event(kubectl, "astray", "HeadUnreachable")
    assert kubectl.status("rayjob", "pinned")["jobDeploymentStatus"] == "Initializing"
    pods = [e for e in kubectl.get("events") if e["reason"] == "OutOfcpu"]
    assert 2 <= len(pods) <= 7


@pytest.mark.slow
def test_a_submitter_that_cannot_start_and_a_task_that_fits_nowhere(kubectl):
    def submitter(name, pod=None, **container):
        own = {"name": "submit", "image": IMAGE, "command": ["true"], **container}
        template = {"spec": {"restartPolicy": "Never", "containers": [own], **(pod or {})}}
        selector = {"clusterSelector": {"ray.io/cluster": cluster}}
        manifest = job(name, "true", submitterPodTemplate=template, **selector)
        del manifest["spec"]["rayClusterSpec"], manifest["spec"]["shutdownAfterJobFinishes"]
        return manifest

    greedy = python("import ray; ray.get(ray.remote(num_gpus=2)(lambda: 1).remote())")
    kubectl.apply(job("greedy", greedy, cluster_spec(authOptions={"mode": "token"})))
    cluster = kubectl.await_job("greedy", "Running")["rayClusterName"]
    kubectl.apply(
        submitter("pull", image="localhost:1/ray:1"),
        submitter("account", {"serviceAccountName": "x"}),
        submitter("no-ray", command=["bash", "-c", "PATH=/usr/bin; ray job submit"]),
    )

    wanted = {
        "greedy": "asks for 2 GPU",
        "pull": "The submitter cannot start: pod pull-",
        "account": 'The submitter cannot start: a pod needs the ServiceAccount "x"',
        "no-ray": "has no `ray` command",
    }
    await_messages(kubectl, wanted)

    assert_event(kubectl, "pull", "SubmitterCannotStart")
    assert "has no `ray` command" in kubectl.await_job("no-ray", "Failed")["message"]


@pytest.mark.slow
def test_why_needs_nothing_that_only_our_operator_leaves(kubectl, cli):
    """The objects are as KubeRay's operator makes them, and ours leaves them alone."""
    manifest = headed("theirs", idle(), managedBy="kueue.x-k8s.io/multikueue")
    cluster = {**manifest, "kind": "RayCluster", "spec": manifest["spec"]["rayClusterSpec"].copy()}
    cluster["spec"]["managedBy"] = manifest["spec"]["managedBy"]
    kubectl.apply(manifest, cluster)
    owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": "theirs", "controller": True}
    owner["uid"] = kubectl.get("raycluster", "theirs")["metadata"]["uid"]
    container = {"name": "ray-head", "image": IMAGE, **shell(f"{FORGE}; /tmp/ray; exit $?")}
    pod = data_object("Pod", "theirs-head", spec={"containers": [container]})
    labels = {"cluster": "theirs", "node-type": "head", "group": "headgroup"}
    pod["metadata"]["labels"] = {f"ray.io/{key}": value for key, value in labels.items()}
    pod["metadata"]["ownerReferences"] = [owner]
    kubectl.apply(pod)

    def set_status(**status):
        patch = json.dumps({"status": status})
        kubectl("patch", "rayjob", "theirs", "--subresource=status", "--type=merge", "-p", patch)

    set_status(jobDeploymentStatus="Initializing", rayClusterName="theirs")
    eventually(lambda: cause_of(cli, "theirs") == "WrongArchitecture")

    kubectl("delete", "raycluster", "theirs")
    message = "runtime_env setup failed: ...\n    ERROR: No matching distribution found for x"
    set_status(jobDeploymentStatus="Failed", jobStatus="FAILED", message=message)
    assert cause_of(cli, "theirs") == "RuntimeEnvFailed"


@pytest.mark.slow
@pytest.mark.disruptive
def test_without_the_rights_rules_use_what_is_left_and_one_notice_says_so(kubectl, operator):
    def set_rules(rules):
        patch = json.dumps({"rules": rules})
        kubectl("patch", "clusterrole", "heliostat", "--type=merge", "-p", patch)

    rules = kubectl.get("clusterrole", "heliostat")["rules"]
    optional = (["pods/log"], ["events"], ["nodes"])
    set_rules([r for r in rules if r["apiGroups"] != [""] or r["resources"] not in optional])
    try:
        kubectl.apply(
            headed("vast", idle(resources={"requests": {"cpu": "640"}})),
            headed("mute", shell("echo unseen; exit 7", terminationMessagePolicy="File")),
            headed("via-bash", shell(f"{FORGE}; /tmp/ray; exit $?")),
        )
        await_messages(kubectl, {"vast": "640 cpu", "mute": "code 7", "via-bash": "processor"})
        kubectl.await_job("via-bash", "Failed")
        log = operator.log()
        assert log.count("diagnoses will be less detailed") == 1
        assert "may not get pods/log, list events, list nodes" in log
    finally:
        set_rules(rules)
        operator("delete", "pods", "--all")
