# Push both images to a registry of yours, and name them here.
image: heliostat:0.2.0
# Empty runs the submitter on each job's Ray image.
submitterImage: heliostat-submit:0.2.0
# The submitter uses these too, from the namespace of each job.
imagePullSecrets: []

# A hook adds the CRDs where they are missing, and upgrades ours. They are never part of the release.
skipCrds: false

# More than one gives a standby that takes over within seconds.
replicas: 1
# With any, the operator serves these namespaces alone, and has rights only there.
watchNamespaces: []

# What places every cluster's pods: volcano, yunikorn, scheduler-plugins, kai-scheduler or kubernetes.
batchScheduler: ""
# Gives each new cluster a token, unless its manifest has authOptions.mode.
defaultTokenAuth: false
# Has `kubectl apply` print errors and warnings. It is off with watchNamespaces, and before Kubernetes 1.30.
webhook: true

# Where history and shipped code are kept: `claim`, `emptyDir` or `none`. `auto` takes a claim if the
# cluster has a default storage class, and else an emptyDir. With watchNamespaces it takes none.
historyStorage: auto
# The claim's size and class, if not 20Gi of the default class.
historySize: ""
historyStorageClass: ""
# A volume of your own instead, as a pod names it: {persistentVolumeClaim: {claimName: history}}.
historyVolume: {}
# The groups that may ask the operator for history, which then checks their rights to the job. By
# default every authenticated user; on GKE, or if the chart cannot see the cluster, service accounts.
historyCallers: []

# The operator's config file. Edits to it need no restart.
config: {}
# A Secret to mount at /notifications, for the `webhookFile` of a receiver in `config.notifications`.
notificationSecret: ""
# Further flags, and KubeRay's environment variables as a map.
extraArgs: []
env: {}

# Replaces the requests and limits in files/fixed.yaml.
resources: {}
# Replaces the fsGroup in files/history.yaml.
podSecurityContext: {}
nodeSelector: {}
tolerations: []

# The web page for a team, and the routes of KubeRay's API server.
apiServer:
  enabled: false
  # What callers send: `kubernetes` (their own token), `token` (the one in tokenSecret) or `none`.
  auth: kubernetes
  # A Secret with the key `token`.
  tokenSecret: ""
  # A Secret of type kubernetes.io/tls, to serve HTTPS.
  tlsSecret: ""
  # By default RELEASE-api. KubeRay's is kuberay-apiserver-service.
  serviceName: ""
  # Further names or addresses that callers use, such as an Ingress's.
  hosts: []
