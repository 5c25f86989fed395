# Estimates pi on two workers. It runs unchanged with `heliostat run` and with `kubectl apply`.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: pi
spec:
  entrypoint: python /home/ray/app/pi.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.54.0"
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.54.0
              resources:
                requests: {cpu: 500m, memory: 2Gi}
              volumeMounts: [{name: app, mountPath: /home/ray/app}]
          volumes:
            - name: app
              configMap: {name: pi}
    workerGroupSpecs:
      - groupName: throwers
        replicas: 2
        rayStartParams: {num-cpus: "1"}
        template:
          spec:
            containers:
              - name: ray-worker
                image: rayproject/ray:2.54.0
                resources:
                  requests: {cpu: 500m, memory: 1Gi}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pi
data:
  pi.py: |
    import random

    import ray

    BATCHES, DARTS = 8, 500_000


    @ray.remote
    def hits(seed):
        dart = random.Random(seed).random
        return sum(dart() ** 2 + dart() ** 2 <= 1 for _ in range(DARTS))


    ray.init()
    total = sum(ray.get([hits.remote(seed) for seed in range(BATCHES)]))
    print(f"pi is about {4 * total / (BATCHES * DARTS):.4f}")
