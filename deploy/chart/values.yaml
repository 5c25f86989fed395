# Push both images to a registry of yours, and name them here.
image: heliostat:0.1.0
# Empty runs the submitter on each job's Ray image.
submitterImage: heliostat-submit:0.1.0
imagePullSecrets: []

# More than one gives a standby that takes over within seconds.
replicas: 1
# With any, the operator serves these namespaces alone, and has rights only there.
watchNamespaces: []
# Where to keep history, as a pod names a volume: {persistentVolumeClaim: {claimName: history}}.
historyVolume: {}
# The operator's config file. Edits to it need no restart.
config: {}
# Further flags, and KubeRay's environment variables as a map.
extraArgs: []
env: {}

# Replaces the requests and limits in files/fixed.yaml.
resources: {}
nodeSelector: {}
tolerations: []

# The routes of KubeRay's API server.
apiServer:
  enabled: false
  # What callers send: `kubernetes` (their own token), `token` (the one in tokenSecret) or `none`.
  auth: kubernetes
  # A Secret with the key `token`.
  tokenSecret: ""
  # By default RELEASE-api. KubeRay's is kuberay-apiserver-service.
  serviceName: ""
  # Further names or addresses that callers use, such as an Ingress's.
  hosts: []
