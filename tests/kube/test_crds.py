"""What the API server lets a RayJob or a RayCluster hold."""

import json

import pytest
import yaml

from support.cli import CHECKOUT, Cli
from support.manifests import cluster, cluster_spec, head, job
from support.peers import peer

KUBERAY_SOURCE, NEEDS_KUBERAY_SOURCE = peer("KUBERAY_SOURCE")
# The keywords that make the API server refuse a value.
CHECKS = ["type", "format", "minItems", "maxLength", "nullable"]
CHECKS += ["x-kubernetes-int-or-string", "x-kubernetes-list-map-keys"]


def with_head(container=None, **pod):
    return job("x", "true", cluster_spec(head_group=head(container, pod)))


def try_to_create(kubectl, manifest):
    return kubectl.attempt("create", "--dry-run=server", "-f", "-", given=json.dumps(manifest))


@pytest.mark.parametrize(
    ("manifest", "complaint"),
    [
        (with_head({"env": [{"name": "A", "value": 1}]}), "env[0].value in body must be of type"),
        (with_head({"env": [{"name": "A"}, {"name": "A"}]}), "Duplicate value"),
        (with_head({"resources": {"limits": {"memory": "4GB"}}}), "limits.memory in body should"),
        (with_head({"ports": [{"containerPort": 1 << 40}]}), "should be less than or equal to"),
        (with_head({"ports": [{"name": "p"}]}), "containerPort: Required value"),
        (with_head(nodeSelector={"spot": True}), "nodeSelector.spot in body must be of type"),
        (with_head(nodeSelektor={}), "unknown field"),
        (job("x", "true", submitterPodTemplate={"spec": {"containers": {}}}), "type array"),
        (job("x", "true", deletionStrategy={}), "needs both onSuccess and onFailure"),
        (cluster("x", head_group=head(headService={"spec": {"ports": "80"}})), "type array"),
    ],
)
def test_what_would_break_a_typed_client_is_refused(operator, manifest, complaint):
    assert complaint in try_to_create(operator, manifest).stderr


def test_a_status_that_would_break_a_typed_client_is_refused(kubectl):
    kubectl.apply(job("x", "true", managedBy="kueue.x-k8s.io/multikueue"))
    patch = ["--subresource=status", "--type=merge", "-p", '{"status": {"endTime": "soon"}}']

    assert "date-time" in kubectl.attempt("patch", "rayjob", "x", *patch).stderr


def test_our_commands_quote_a_fraction_that_kubectl_cannot_apply(cli, kubectl):
    manifest = with_head({"resources": {"limits": {"cpu": 0.5}}}, nodeSelector={"no": "node"})
    assert try_to_create(kubectl, manifest).returncode != 0

    assert "must be in quotes" in cli.apply(manifest).stderr

    pod = kubectl.get("rayjob", "x")["spec"]["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]
    assert pod["containers"][0]["resources"]["limits"] == {"cpu": "0.5"}


@pytest.mark.parametrize("kind", ["RayCluster", "RayCronJob", "RayJob", "RayService"])
def test_the_files_in_deploy_are_what_the_program_writes(tmp_path, kind):
    written = Cli(tmp_path)("install", "--only-crd", kind).stdout

    assert written == (CHECKOUT / f"deploy/crds/{kind.lower()}s.yaml").read_text()


def schema_of(path):
    versions = yaml.load(path.read_text(), yaml.CSafeLoader)["spec"]["versions"]
    return next(each for each in versions if each["name"] == "v1")["schema"]["openAPIV3Schema"]


def summarize(schema, path="", found=None):
    """Each field's path, with what is checked of it."""
    found = {} if found is None else found
    fields = schema.get("properties", {})
    rules = [rule["rule"] for rule in schema.get("x-kubernetes-validations", [])]
    found[path] = {
        **{keyword: schema.get(keyword) for keyword in CHECKS},
        "required": {name for name in schema.get("required", []) if "default" not in fields[name]},
        "minimum": max(schema.get("minimum", -1), -1),
        "is set": schema.get("x-kubernetes-list-type") == "set",
        "has pattern": "pattern" in schema,
        "is immutable": "self == oldSelf" in rules,
        "has rules": any("has(" in rule for rule in rules),
        # KubeRay lists the values of managedBy in a rule.
        "enum": None if path.endswith("managedBy") else set(schema.get("enum", [])),
    }
    children = {"[]": schema.get("items"), "{}": schema.get("additionalProperties"), **fields}
    for name, child in children.items():
        if child:
            summarize(child, f"{path}.{name}", found)
    return found


@pytest.mark.parametrize(
    "plural",
    [
        pytest.param(name, marks=NEEDS_KUBERAY_SOURCE)
        for name in ("rayclusters", "raycronjobs", "rayjobs", "rayservices")
    ],
)
def test_our_crds_have_kuberays_fields_and_checks(plural):
    bases = KUBERAY_SOURCE / "ray-operator/config/crd/bases"
    theirs = summarize(schema_of(bases / f"ray.io_{plural}.yaml"))
    ours = summarize(schema_of(CHECKOUT / f"deploy/crds/{plural}.yaml"))

    assert ours.keys() == theirs.keys()
    differences = {
        (path, check): (value, theirs[path][check])
        for path, checks in ours.items()
        for check, value in checks.items()
        if value != theirs[path][check]
    }
    # An object with no spec, or a rule with no policy, can do nothing, so we refuse those too.
    specs = (".spec", ".spec.jobTemplate")
    rules = ("deletionStrategy.onSuccess", "deletionStrategy.onFailure")
    stricter = {"", *(f"{spec}.{rule}" for spec in specs for rule in rules)}
    assert {key: pair for key, pair in differences.items() if key[0] not in stricter} == {}
