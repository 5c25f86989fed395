"""The newest Ray, which wants a token unless it is told otherwise."""

import json
import os

import pytest

from support.manifests import cluster_spec, job, python, workers
from support.outputs import FAR

NEWEST = os.environ.get("HELIOSTAT_TEST_NEWEST_RAY")
TASK = python("""
    import ray
    ray.init()
    print("VERSION", ray.get(ray.remote(resources={"far": 1})(lambda: ray.__version__).remote()))
""")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not NEWEST, reason="needs the image that ./dev test --full loads"),
]


def on_newest(manifest):
    return json.loads(json.dumps(manifest).replace("2.54.0", NEWEST))


def test_a_job_with_no_auth_options_succeeds(cli):
    manifest = job("plain", TASK, cluster_spec(workers(1, resources=FAR)))

    assert f"VERSION {NEWEST}\n" in cli.run(on_newest(manifest)).stdout


@pytest.mark.parametrize("auth", [None, {"mode": "disabled"}, {"mode": "token"}], ids=str)
def test_the_autoscaler_and_a_submitter_on_the_ray_image_work(kubectl, auth):
    spec = cluster_spec(
        workers(0, maxReplicas=1, resources=FAR),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"resources": {"requests": {"cpu": "50m"}}},
        **({"authOptions": auth} if auth else {}),
    )
    # Only a pod can read a local path, so the submitter on the Ray image submits this job.
    manifest = job("newest", TASK, spec, runtimeEnvYAML="working_dir: /usr/sbin")

    kubectl.apply(on_newest(manifest))

    assert kubectl.await_job("newest")["jobStatus"] == "SUCCEEDED"
    assert f"VERSION {NEWEST}\n" in kubectl("logs", "job/newest")
