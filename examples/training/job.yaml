# Training that survives a lost head, and `heliostat suspend`. Run it from this folder.
#
# On Kubernetes, make a PersistentVolumeClaim called `checkpoints`. Locally, give the claim a folder
# in ~/.config/heliostat/config.yaml, or it goes with the pod:
#
#   claims: {checkpoints: ~/checkpoints}
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: training
  annotations:
    heliostat/stop-grace: 30s
spec:
  entrypoint: python train.py /mnt/checkpoints
  runtimeEnvYAML: |
    working_dir: .
  backoffLimit: 2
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
              volumeMounts: [{name: checkpoints, mountPath: /mnt/checkpoints}]
          volumes:
            - name: checkpoints
              persistentVolumeClaim: {claimName: checkpoints}
    workerGroupSpecs:
      - groupName: trainers
        replicas: 2
        rayStartParams: {num-cpus: "1"}
        template:
          spec:
            containers:
              - name: ray-worker
                image: rayproject/ray:2.54.0
                resources:
                  requests: {cpu: 500m, memory: 1Gi}
