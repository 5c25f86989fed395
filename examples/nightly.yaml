# Runs a job at 02:30 in Berlin, every night. `heliostat run --from cronjob/nightly` runs one now.
apiVersion: ray.io/v1
kind: RayCronJob
metadata:
  name: nightly
  annotations:
    heliostat/concurrency-policy: Forbid
    heliostat/finished-jobs-limit: "7"
spec:
  schedule: "30 2 * * *"
  timeZone: Europe/Berlin
  jobTemplate:
    entrypoint: python -c "import ray; ray.init(); print(len(ray.nodes()), 'node')"
    shutdownAfterJobFinishes: true
    rayClusterSpec:
      rayVersion: "2.54.0"
      headGroupSpec:
        template:
          spec:
            containers:
              - name: ray-head
                image: rayproject/ray:2.54.0
                resources:
                  requests: {cpu: 500m, memory: 2Gi}
