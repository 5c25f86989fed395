# JAX on CPU adds up one number from each of two hosts, which meet through Heliostat's variables.
# It prints "hosts=2 sum=3". docs/guides/use-tpus.md explains it.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: jax-two-hosts
spec:
  entrypoint: python /home/ray/app/total.py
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
              configMap: {name: jax-two-hosts}
    workerGroupSpecs:
      - groupName: hosts
        replicas: 1
        numOfHosts: 2
        # With one CPU on each host, the two tasks cannot land on the same one.
        rayStartParams: {num-cpus: "1"}
        template:
          spec:
            containers:
              - name: ray-worker
                image: rayproject/ray:2.54.0
                resources:
                  requests: {cpu: 500m, memory: 2Gi}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: jax-two-hosts
data:
  total.py: |
    import importlib.util
    import os

    import ray

    # Ray's image has no JAX.
    PACKAGES = {} if importlib.util.find_spec("jax") else {"pip": ["jax"]}


    @ray.remote(num_cpus=1, runtime_env=PACKAGES)
    def host():
        import jax

        rank = int(os.environ["HELIOSTAT_HOST_RANK"])
        jax.distributed.initialize(
            coordinator_address=os.environ["HELIOSTAT_HOSTS"].split(",")[0] + ":8476",
            num_processes=int(os.environ["HELIOSTAT_NUM_HOSTS"]),
            process_id=rank,
            cluster_detection_method="deactivate",
        )
        add_up = jax.pmap(lambda x: jax.lax.psum(x, "hosts"), axis_name="hosts")
        total = add_up(jax.numpy.array([rank + 1]))
        result = jax.process_count(), total.addressable_data(0).item()
        jax.distributed.shutdown()
        return result


    ray.init()
    first, second = ray.get([host.remote(), host.remote()])
    assert first == second
    print(f"hosts={first[0]} sum={first[1]}")
