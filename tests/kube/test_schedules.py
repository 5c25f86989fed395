"""RayCronJobs, under the operator that the chart installs.

test_shared_cluster.py runs the jobs of one.
"""

import json

from support.cli import eventually
from support.manifests import cron_job, job


def test_the_operators_image_knows_time_zones_and_a_bad_schedule_is_named(cli, kubectl):
    def why(name):
        return json.loads(cli("why", f"cronjob/{name}", "-o", "json").stdout)

    # Sydney is on daylight saving time at the new year.
    summer = cron_job("summer", "@yearly", job("any", "true"))
    summer["spec"]["timeZone"] = "Australia/Sydney"

    kubectl.skip_webhook()
    kubectl.apply(summer, cron_job("bad", "61 * * * *", job("any", "true")))

    assert eventually(lambda: why("summer")["nextScheduleTime"]).endswith("-12-31T13:00:00Z")
    assert eventually(lambda: why("bad")["message"]).startswith('spec.schedule: has "61"')
    eventually(lambda: "InvalidRayCronJobSpec" in kubectl.event_reasons())
