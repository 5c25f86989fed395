"""KubeRay's own end-to-end suites, unchanged, against our operator.

HELIOSTAT_TEST_KUBERAY_SUITES names a folder with each suite as `go test -c` writes it, and with
the `testdata/` of e2erayservice, and with what the suites would fetch: `wheels/` has the packages
that they install, `tools/bin/` has curl and pkill, `tools/lib/` has tqdm, and `github/` has the
archives of Serve applications under the paths of their URLs.
"""

import functools
import os
import re
import shutil
import ssl
import subprocess
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support.certificates import AUTHORITY, issue
from support.fault_proxy import serving
from support.kube import NODE_ADDRESS, spare_volumes
from support.manifests import IMAGE, NEWEST
from support.peers import peer
from support.webhook import mutating_pods

SUITES, NEEDS_SUITES = peer("KUBERAY_SUITES")
CERT_MANAGER, NEEDS_CERT_MANAGER = peer("CERT_MANAGER")
pytestmark = [*NEEDS_SUITES, pytest.mark.disruptive, pytest.mark.timeout(2 * 3600)]

# This test has a race of its own, so its result depends on the speed of the machine.
RACY = "TestRayClusterAutoscalerGCSFT/"
# docs/internals/compatibility.md explains that race and each of these failures.
FAILURES = {
    "e2eautoscaler": set(),
    "e2eraycronjob": set(),
    "e2erayservice": {"TestRayServiceInitializingTimeoutTerminalFailure"},
    "sampleyaml": set(),
}
FAILURES_OF_E2E = {
    "TestRayClusterEmbeddedGCSFaultTolerance",
    "TestRayClusterTLSAutoGenerate/mTLS_auto-generate_pod_TLS_configuration",
    "TestRayClusterTLSEdgeCases/mTLS_with_autoscaler_enabled",
    "TestRayClusterTLSEdgeCases/mTLS_with_multiple_worker_groups",
}


def borrow_iptables(container):
    """Makes an ephemeral container run the node's iptables, in the pod's network."""
    if container["image"] != IMAGE:
        container["command"] = ["chroot", "/from-node/root", f"/usr/sbin/{container['command'][0]}"]
        mount = {"name": "node-root", "mountPath": "/from-node/root", "readOnly": True}
        container["volumeMounts"] = [mount]
        container["image"] = IMAGE


def github(folder):
    """Serves the archives on the node, which the pods know as github.com."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*issue(folder, seconds=3 * 3600, hosts=["github.com"]))
    handler = functools.partial(SimpleHTTPRequestHandler, directory=SUITES / "github")
    return serving(ThreadingHTTPServer((NODE_ADDRESS, 443), handler), tls)


def fit_the_test_cluster(pod, ray_image):
    """Adapts a pod to an offline node with one image, two cores and no volume provisioner."""
    if "ephemeralContainers" in pod:
        for container in pod["ephemeralContainers"]:
            borrow_iptables(container)
        return
    pod["hostAliases"] = [{"ip": NODE_ADDRESS, "hostnames": ["github.com"]}]
    folders = {"wheels": SUITES / "wheels", "tools": SUITES / "tools", "authority": AUTHORITY}
    folders["redis"] = Path(shutil.which("redis-server")).parents[1]
    variables = {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": "/from-node/wheels",
        "PATH": "/home/ray/anaconda3/bin:/usr/bin:/from-node/redis/bin:/from-node/tools/bin",
        "PYTHONPATH": "/from-node/tools/lib",
        "SSL_CERT_FILE": "/from-node/authority",
        "REQUESTS_CA_BUNDLE": "/from-node/authority",
    }
    for volume in pod.get("volumes", []):
        if volume["name"] != "gcs-storage" and volume.pop("persistentVolumeClaim", None):
            volume["emptyDir"] = {}
    for name, path in {**folders, "root": "/"}.items():
        pod.setdefault("volumes", []).append(
            {"name": f"node-{name}", "hostPath": {"path": str(path)}}
        )
    for container in pod["containers"] + pod.get("initContainers", []):
        image = container["image"]
        if image.startswith("redis"):
            container.setdefault("command", ["redis-server"])
            container["securityContext"] = {"runAsUser": 0}
            container["workingDir"] = "/data"
            # Redis exits if its locale is not installed, and our image has none.
            container.setdefault("env", []).append({"name": "LANG", "value": "C"})
        if "fluent-bit" in image:
            container |= {"command": ["bash", "-c", "trap exit TERM; sleep 1d & wait"], "args": []}
        if not image.startswith("heliostat"):
            container |= {"image": ray_image, "imagePullPolicy": "IfNotPresent"}
        resources = container.setdefault("resources", {})
        requests = resources.setdefault("requests", {})
        if requests.get("memory") != "100000Gi":  # Such a pod is meant to fit nowhere.
            requests.update(cpu="10m", memory="10Mi")
        resources.get("limits", {}).pop("cpu", None)
        container.setdefault("env", []).extend(
            {"name": n, "value": v} for n, v in variables.items()
        )
        mounts = ({"name": f"node-{name}", "mountPath": f"/from-node/{name}"} for name in folders)
        container.setdefault("volumeMounts", []).extend(mounts)


@pytest.fixture
def failures_of(kubectl, operator, tmp_path):
    """Gives a function that runs a suite, and returns the names of the cases that do not pass."""

    def run(suite, *flags, values=(), image=IMAGE):
        env = {**os.environ, "KUBERAY_TEST_OUTPUT_DIR": str(tmp_path)}
        env |= {"KUBERAY_TEST_RAY_IMAGE": image, "KUBERAY_TEST_EMBEDDED_GCS_FT": "true"}
        env["KUBERAY_TEST_RAY_VERSION"] = image.partition(":")[2]
        where = {"everywhere": True, "updates": ["pods/ephemeralcontainers"]}
        adapt = functools.partial(fit_the_test_cluster, ray_image=image)
        log = tmp_path / "suite.log"
        with (
            # The suites create invalid objects, and expect their errors in the status.
            operator.configured("webhook=false", *values),
            mutating_pods(kubectl, tmp_path, adapt, **where),
            github(tmp_path),
            log.open("w") as out,
        ):
            command = [SUITES / suite, "-test.v", "-test.timeout=0", *flags]
            subprocess.run(command, cwd=SUITES, env=env, stdout=out, stderr=out)

        verdicts = {name: word for word, name in re.findall(r"--- (\w+): (\S+)", log.read_text())}
        cases = {name for name in verdicts if not any(v.startswith(f"{name}/") for v in verdicts)}
        assert "PASS" in verdicts.values(), f"the suite did not run; see {log}"
        return {name for name in cases if verdicts[name] != "PASS" and not name.startswith(RACY)}

    return run


@pytest.mark.parametrize("suite", FAILURES)
def test_only_the_explained_cases_fail(failures_of, suite):
    assert failures_of(suite) == FAILURES[suite]


@pytest.mark.skipif(not NEWEST, reason="needs the image that ./dev test --full loads")
@pytest.mark.parametrize("folder", [pytest.param(CERT_MANAGER, marks=NEEDS_CERT_MANAGER)])
def test_the_cases_for_tls_tokens_and_rocksdb(kubectl, failures_of, folder):
    # The cases for TLS skip themselves without cert-manager's CRDs. No cert-manager runs.
    kubectl("apply", "--server-side", "-f", folder / "crds")
    with spare_volumes(kubectl, 2):
        flags = ["-test.run=TLS|Auth|EmbeddedGCS", "-test.parallel=1"]
        assert failures_of("e2e", *flags, image=f"rayproject/ray:{NEWEST}") == FAILURES_OF_E2E


def test_the_cases_for_kubernetes_own_gangs(kubectl, failures_of):
    if "scheduling.k8s.io/v1alpha2" not in kubectl("api-versions"):
        pytest.skip("needs Kubernetes 1.36 with scheduling.k8s.io/v1alpha2")
    gate = "extraArgs={--feature-gates=KubernetesWAS=true}"
    assert failures_of("e2ekuberneteswas", "-test.parallel=1", values=[gate]) == set()
