"""The API server's routes, over the local backend."""

import re

import kubernetes
import pytest
import yaml

from serve_load import APPLICATION, answer
from support import manifests
from support.api_server import Api, head_only, run_data_prep_kit, serving
from support.cli import PATIENCE, eventually
from support.services import serve_config
from support.standalone_ray import await_completion_event

RAY = "/apis/ray.io/v1/namespaces/default"


@pytest.fixture
def api(cli):
    with serving(cli) as url:
        api = Api(url, (cli.home / "api-token").read_text().strip())
        api.create("compute_templates", "small", cpu=1, memory=2)
        yield api


@pytest.mark.slow
@pytest.mark.real_ray
def test_data_prep_kit_runs_unchanged(cli):
    with serving(cli, "--auth", "none") as url:
        output = run_data_prep_kit(url, "default", workers=1)
    assert re.search(r"task ran on prep-worker-group-0-\S+ \['--title=two words'\]", output)
    assert "POST /apis/v1/namespaces/default/clusters" in (cli.folder / "serve.log").read_text()
    eventually(lambda: not cli.get("clusters"))


def test_kubernetes_client_creates_and_watches_a_job(api):
    configuration = kubernetes.client.Configuration(host=api.url)
    client = kubernetes.client.ApiClient(
        configuration, "Authorization", api.headers["Authorization"]
    )
    objects = kubernetes.client.CustomObjectsApi(client)
    jobs = ("ray.io", "v1", "default", "rayjobs")
    spec = manifests.cluster_spec(head_group=manifests.head(computeTemplate="small"))
    created = objects.create_namespaced_custom_object(*jobs, manifests.job("pi", "echo hi", spec))
    head = created["spec"]["rayClusterSpec"]["headGroupSpec"]
    assert "computeTemplate" not in head
    size = {"cpu": "1", "memory": "2Gi"}
    assert head["template"]["spec"]["containers"][0]["resources"]["limits"] == size

    states = []
    changes = kubernetes.watch.Watch().stream(
        objects.list_namespaced_custom_object,
        *jobs,
        resource_version=created["metadata"]["resourceVersion"],
        timeout_seconds=PATIENCE,
    )
    for change in changes:
        states.append(change["object"].get("status", {}).get("jobDeploymentStatus"))
        if states[-1] in ("Complete", "Failed"):
            break
    assert "Initializing" in states
    assert states[-1] == "Complete"

    selector = {"fieldSelector": "regarding.kind=RayJob"}
    events = api("GET", "/apis/events.k8s.io/v1/namespaces/default/events", params=selector)
    assert {event["regarding"]["name"] for event in events["items"]} == {"pi"}
    assert "CreatedRayCluster" in {event["reason"] for event in events["items"]}


def test_a_cluster_that_is_not_ready_takes_no_submission(api):
    api.create(
        "clusters", "early", clusterSpec=head_only("small", rayStartParams={"port": "$UNSET"})
    )

    refusal = api("POST", "jobsubmissions/early", {"entrypoint": "true"}, status=500)

    assert refusal == {"code": 2, "message": "cluster early is not ready"}


@pytest.mark.everywhere("none")
def test_submissions_jobs_and_the_dashboard_proxy(api):
    api.create("clusters", "shared", clusterSpec=head_only("small"))
    eventually(lambda: api("GET", "clusters/shared").get("clusterState") == "ready")
    assert api("GET", "jobsubmissions/shared") == {"submissions": []}

    request = {
        "entrypoint": r"printf '%s \377\n' $WORD; sleep 600",
        "submission_id": "long",
        "runtimeEnv": "env_vars: {WORD: hello}",
    }
    assert api("POST", "jobsubmissions/shared", request) == {"submissionId": "long"}
    eventually(
        lambda: "hello \ufffd\n"
        in api.send("GET", "jobsubmissions/shared/log/long").json().get("log", "")
    )
    details = api("GET", "jobsubmissions/shared/long")
    assert details["status"] == "RUNNING"
    assert details["startTime"].isdigit()
    assert "endTime" not in details
    assert details["runtimeEnv"] == {"env_vars": '{"WORD":"hello"}'}
    assert api("POST", "jobsubmissions/shared/long") == {}
    eventually(lambda: api("GET", "jobsubmissions/shared/long")["status"] == "STOPPED")
    proxy = "/api/v1/namespaces/default/services/http:shared-head-svc:dashboard/proxy"
    await_completion_event(lambda path: api.send("GET", proxy + path).content, "long")
    assert api("DELETE", "jobsubmissions/shared/long") == {}
    assert api("GET", "jobsubmissions/shared/long", status=500)["code"] == 2

    selector = {"ray.io/cluster": "shared"}
    api.create("jobs", "short", entrypoint="echo brief", jobId="one", clusterSelector=selector)
    eventually(lambda: api("GET", "jobs/short").get("jobStatus") == "SUCCEEDED")
    assert "one" in {job["submission_id"] for job in api("GET", f"{proxy}/api/jobs/")}
    api("GET", f"{proxy}/..%2F..%2Fsecrets", status=404)


@pytest.mark.real_ray
def test_a_cluster_that_cannot_start_says_why(api):
    spec = head_only("small", rayStartParams={"no-such-flag": "1"})
    api.create("clusters", "broken", clusterSpec=spec)

    def diagnosis():
        events = api("GET", "clusters/broken").get("events", [])
        return [
            event
            for event in events
            if "--no-such-flag" in event["message"] and event["id"] == "broken.diagnosis"
        ]

    (event,) = eventually(diagnosis)
    assert event["type"] == "Warning"


def test_errors_are_those_of_kuberay(api, cli):
    assert api.create("compute_templates", "small", 409, cpu=1, memory=1)["code"] == 6
    assert api.create("compute_templates", "empty", 400, memory=1) == {
        "code": 3,
        "message": "cpu: must be more than 0",
    }
    assert api.create("clusters", "lost", 500, clusterSpec=head_only("huge")) == {
        "code": 13,
        "message": 'compute template "huge" not found',
    }
    assert api("GET", "clusters/lost", status=404)["code"] == 5

    cli.apply(manifests.cluster("other", suspend=True))
    assert api("DELETE", "clusters/other", status=500)["code"] == 2
    assert api("GET", "/apis/v1/clusters") == {"clusters": []}


def test_template_routes_leave_other_config_maps_alone(api, cli):
    cli.apply(manifests.data_object("ConfigMap", "settings", data={"cpu": "1"}))
    api("GET", "compute_templates/settings", status=404)
    api("DELETE", "compute_templates/settings", status=404)
    api("DELETE", "compute_templates/..%2Fconfigmaps%2Fsettings", status=404)
    assert (
        "unchanged"
        in cli.apply(manifests.data_object("ConfigMap", "settings", data={"cpu": "1"})).stdout
    )


def test_lists_come_in_pages(api):
    names = [f"size-{number:03}" for number in range(130)]
    for name in names:
        api.create("compute_templates", name, cpu=1, memory=1)
    first = api("GET", "compute_templates", params={"limit": 120})
    rest = api("GET", "compute_templates", params={"limit": 120, "continue": first["continue"]})
    assert [item["name"] for item in first["computeTemplates"]] == names[:120]
    assert [item["name"] for item in rest["computeTemplates"]] == [*names[120:], "small"]
    assert "continue" not in rest


def test_v2_takes_yaml_and_only_reaches_ray(api):
    def post(template, **options):
        cluster = manifests.cluster(
            "idle", head_group=manifests.head(computeTemplate=template), suspend=True
        )
        text = "\ufeff" + yaml.safe_dump(cluster).replace("\n", "\r\n")
        headers = {"Content-Type": "application/yaml"}
        return api.send(
            "POST", f"{RAY}/rayclusters", data=text.encode(), headers=headers, **options
        ).status_code

    assert post("huge") == 422
    assert post("small", params={"dryRun": "All"}) == 422
    assert api("GET", f"{RAY}/rayclusters")["items"] == []
    assert post("small") == 201
    api("DELETE", f"{RAY}/rayclusters/idle", {"dryRun": ["All"]}, status=422)
    assert "deletionTimestamp" not in api("GET", f"{RAY}/rayclusters/idle")["metadata"]
    api("GET", "/api/v1/namespaces/default/secrets", status=404)
    api("GET", f"{RAY}/..%2F..%2F..%2F..%2F..%2Fapi%2Fv1%2Fsecrets", status=404)
    sideways = api("GET", f"{RAY}/rayclusters/..%2Fidle", status=404)
    assert sideways["message"] == "there is no such route"


@pytest.mark.slow
@pytest.mark.real_ray
def test_a_service_is_created_read_updated_and_deleted_through_v1(api, cli):
    (cli.folder / "echo.py").write_text(APPLICATION)

    def message(word):
        config = serve_config(word, runtime_env={"env_vars": {"PYTHONPATH": str(cli.folder)}})
        return {"serve_config_V2": config, "clusterSpec": head_only("small")}

    api.create("services", "echo", **message("a"))
    url = cli("wait", "service/echo").stdout.strip()
    assert answer(url) == "a"
    status = api("GET", "services/echo")["rayServiceStatus"]
    deployments = [{"deploymentName": "Echo", "status": "HEALTHY"}]
    application = {"name": "echo", "status": "RUNNING", "serveDeploymentStatus": deployments}
    assert status["serveApplicationStatus"] == [application]
    assert status["serviceEndpoint"]["serve"] == "8000"
    assert "CreatedRayCluster" in {event["reason"] for event in status["rayServiceEvents"]}
    proxy = "/api/v1/namespaces/default/services/echo-head-svc:dashboard/proxy"
    assert "echo" in api("GET", f"{proxy}/api/serve/applications/")["applications"]

    identity = {"name": "echo", "namespace": "default", "user": "me"}
    api("PUT", "services/echo", {**identity, **message("b")})
    cli("wait", "service/echo")
    assert answer(url) == "b"
    assert (
        api("GET", "services/echo")["rayServiceStatus"]["rayClusterName"]
        == status["rayClusterName"]
    )
    api("DELETE", "services/echo")
    eventually(lambda: not cli.get("services"))


def test_services_are_paged_in_v1_and_served_in_v2(api):
    config = {"serveConfigV2": serve_config(), "clusterSpec": head_only("small")}
    for name in ("a", "b"):
        api.create("services", name, **config)
    first = api("GET", "services?pageSize=1")
    rest = api("GET", f"/apis/v1/services?pageToken={first['nextPageToken']}")
    assert [each["name"] for each in first["services"] + rest["services"]] == ["a", "b"]
    wrong = {"name": "b", "namespace": "default", "user": "me", **config}
    assert "as in the path" in api("PUT", "services/a", wrong, status=400)["message"]

    spec = manifests.cluster_spec(head_group=manifests.head(computeTemplate="small"))
    fields = {"serveConfigV2": serve_config(), "rayClusterConfig": spec, "suspend": True}
    made = api(
        "POST", f"{RAY}/rayservices", manifests.ray_object("RayService", "c", fields), status=201
    )
    head = made["spec"]["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]["containers"][0]
    assert head["resources"]["limits"] == {"cpu": "1", "memory": "2Gi"}
