"""Installing, upgrading and removing the operator, on a control plane that runs no pod."""

import json
import subprocess

import pytest
import yaml

from support.cli import CHECKOUT, Cli, eventually
from support.control_plane import empty_control_plane
from support.manifests import cluster, head

pytestmark = pytest.mark.own_node

CHART = ["heliostat", CHECKOUT / "deploy/chart", "-n", "heliostat"]
# What Argo CD tells Helm about a cluster, since it looks nothing up.
AS_ARGO = ["--include-crds", "--api-versions", "apps/v1/Deployment"]
CRD = "rayclusters.ray.io"
DEFAULT_CLASS = {
    "apiVersion": "storage.k8s.io/v1",
    "kind": "StorageClass",
    "metadata": {
        "name": "standard",
        "annotations": {"storageclass.kubernetes.io/is-default-class": "true"},
    },
    "provisioner": "kubernetes.io/no-provisioner",
}


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    with empty_control_plane(tmp_path_factory.mktemp("control-plane")) as made:
        made.namespace = "heliostat"
        yield made


@pytest.fixture
def install(kubectl, tmp_path):
    def run(*flags, **options):
        return Cli(tmp_path)("install", "--apply", "--context", "test", *flags, **options)

    return run


def by_name(text):
    objects = filter(None, yaml.safe_load_all(text))
    return {(o["kind"], o["metadata"].get("namespace"), o["metadata"]["name"]): o for o in objects}


def rendered(*words):
    return by_name(subprocess.check_output(["helm", "template", *CHART, *words]))


def pod_of(objects):
    return objects["Deployment", "heliostat", "heliostat"]["spec"]["template"]["spec"]


def callers_of(objects):
    bindings = (o for (kind, _, _), o in objects.items() if kind.endswith("Binding"))
    return {s["name"] for b in bindings for s in b.get("subjects", []) if s["kind"] == "Group"}


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ([], []),
        (["--watch-namespace=red,blue"], ["watchNamespaces={red,blue}"]),
        (
            ["--batch-scheduler=volcano", "--default-token-auth", "--webhook=false"],
            ["batchScheduler=volcano", "defaultTokenAuth=true", "webhook=false"],
        ),
        (["--history-storage=none"], ["historyStorage=none"]),
        (["--history-claim=kept"], ["historyVolume.persistentVolumeClaim.claimName=kept"]),
        (
            ["--history-storage=claim", "--history-caller=ml: #1"],
            ["historyStorage=claim", "historyCallers={ml: #1}"],
        ),
    ],
)
def test_install_prints_what_the_chart_makes(tmp_path, flags, settings):
    printed = by_name(Cli(tmp_path)("install", *flags).stdout)

    del printed["Namespace", None, "heliostat"]
    assert printed == rendered("--no-hooks", *(f"--set={setting}" for setting in settings))


def test_argo_cd_is_given_no_crd_of_rays_and_may_not_prune_history():
    objects = rendered(*AS_ARGO)

    assert not [name for _, _, name in objects if name.endswith("ray.io")]
    claim = objects["PersistentVolumeClaim", "heliostat", "heliostat-history"]
    options = claim["metadata"]["annotations"]["argocd.argoproj.io/sync-options"]
    assert options == "Prune=false,Delete=false"
    hook = objects["Job", "heliostat", "heliostat-crds"]["spec"]["template"]["spec"]
    assert "--require-storage-class" in hook["containers"][0]["args"]


def test_the_chart_suits_openshift_and_gke():
    plain = rendered(*AS_ARGO)
    assert pod_of(plain)["securityContext"]["fsGroup"] == 65532
    assert callers_of(plain) == {"system:authenticated"}

    assert "securityContext" not in pod_of(rendered(*AS_ARGO, "-a", "security.openshift.io/v1"))
    for sign in (["-a", "networking.gke.io/v1"], ["--kube-version", "v1.34.1-gke.100"]):
        assert callers_of(rendered(*AS_ARGO, *sign)) == {"system:serviceaccounts"}


def serve_group(kubectl, group):
    version = {"name": "v1", "served": True, "storage": True}
    version["schema"] = {"openAPIV3Schema": {"type": "object"}}
    spec = {"group": group, "scope": "Cluster", "names": {"kind": "Sign", "plural": "signs"}}
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    metadata = {"name": f"signs.{group}", "labels": {"sign": "true"}}
    kubectl.apply({**header, "metadata": metadata, "spec": {**spec, "versions": [version]}})
    eventually(lambda: group in kubectl("get", "--raw", "/apis"))


@pytest.mark.slow
def test_install_suits_the_cluster_and_takes_back_what_it_no_longer_needs(install, kubectl):
    def pod():
        return kubectl.get("deployment", "heliostat")["spec"]["template"]["spec"]

    def callers():
        return kubectl.get("rolebinding", "heliostat-history-caller")["subjects"][0]["name"]

    def grants():
        found = kubectl.get("roles,rolebindings,clusterroles,clusterrolebindings", "-A")
        names = ((each["metadata"].get("namespace"), each["metadata"]["name"]) for each in found)
        return {(space, name) for space, name in names if name.startswith("heliostat")}

    assert "lost whenever the operator's pod is replaced" in install().stderr
    assert "emptyDir" in pod()["volumes"][0]
    assert "no default storage class" in install("--require-storage-class", code=1).stderr

    kubectl.apply(DEFAULT_CLASS)
    install()
    assert pod()["volumes"][0]["persistentVolumeClaim"] == {"claimName": "heliostat-history"}
    assert (pod()["securityContext"]["fsGroup"], callers()) == (65532, "system:authenticated")

    serve_group(kubectl, "security.openshift.io")
    serve_group(kubectl, "networking.gke.io")
    install()
    assert (pod()["securityContext"].get("fsGroup"), callers()) == (None, "system:serviceaccounts")

    install("-n", "other", "--watch-namespace=kube-public")
    install("--watch-namespace=default,kube-system")
    install("--watch-namespace=default")
    own = {("default", "heliostat"), ("heliostat", "heliostat-leader")}
    assert grants() == own | {("kube-public", "heliostat"), ("other", "heliostat-leader")}
    assert kubectl.names("pvc") == {"heliostat-history"}


def head_group(crd):
    schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    return schema["properties"]["spec"]["properties"]["headGroupSpec"]["properties"]


def make_crd_lenient(kubectl, **annotations):
    """As in release 0.1.0, it then keeps whatever a pod template holds."""
    crd = kubectl.get("crd", CRD)
    crd["metadata"]["annotations"] = annotations
    head_group(crd)["template"] = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    kubectl("replace", "-f", "-", given=json.dumps(crd))


def is_typed(kubectl):
    return "properties" in head_group(kubectl.get("crd", CRD))["template"]


def test_our_crd_is_upgraded_once_no_stored_field_would_be_lost(install, kubectl):
    install("--crds-only")
    make_crd_lenient(kubectl)
    stored = json.dumps(cluster("old", head_group=head(pod={"ofTheFuture": 1})))
    eventually(lambda: kubectl.attempt("create", "-n=default", "-f-", given=stored).returncode == 0)
    loss = "RayCluster default/old would lose spec.headGroupSpec.template.spec.ofTheFuture"

    assert loss in install("--crds-only").stdout
    assert loss in install("--crds-only", "--crds", code=1).stderr
    assert "ofTheFuture" in kubectl("get", "raycluster", "old", "-n=default", "-o=json")

    kubectl("delete", "raycluster", "old", "-n=default")
    install("--crds-only")
    assert is_typed(kubectl)


def test_kuberays_crd_is_only_shielded_from_pruning(install, kubectl):
    install("--crds-only")
    options = "argocd.argoproj.io/sync-options"
    theirs = {"controller-gen.kubebuilder.io/version": "v0.19.0", options: "Replace=true"}
    make_crd_lenient(kubectl, **theirs)

    for _ in range(2):
        assert f"{CRD} left as it is\n" in install("--crds-only").stdout

    assert not is_typed(kubectl)
    annotations = kubectl.get("crd", CRD)["metadata"]["annotations"]
    assert annotations[options] == "Replace=true,Prune=false,Delete=false"
    install("--crds-only", "--crds")
    assert is_typed(kubectl)
