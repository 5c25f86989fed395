# Serves a sentence model of 90 MB on CPUs. Its replicas download the model from Hugging Face.
#   heliostat run examples/similarity/service.yaml --working-dir examples/similarity
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: similarity
spec:
  serveConfigV2: |
    applications:
      - name: similarity
        import_path: similarity:app
        runtime_env:
          pip: [huggingface-hub~=2.9, onnxruntime~=1.32, tokenizers~=1.0]
        deployments:
          - name: Ranker
            num_replicas: 1
            user_config: {top: 1}
  rayClusterConfig:
    rayVersion: "2.54.0"
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.54.0
              resources:
                requests: {cpu: "1", memory: 3Gi}
