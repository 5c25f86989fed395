# The parts of an installation that no setting changes. `heliostat install` has this file built in.
rules:
  - {apiGroups: [ray.io], resources: [rayjobs], verbs: [get, list, watch, patch, delete]}
  - {apiGroups: [ray.io], resources: [rayclusters], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [ray.io], resources: [rayjobs/status, rayclusters/status], verbs: [patch]}
  # For RayCronJobs.
  - {apiGroups: [ray.io], resources: [raycronjobs], verbs: [get, list, watch, patch]}
  - {apiGroups: [ray.io], resources: [raycronjobs/status], verbs: [patch]}
  - {apiGroups: [ray.io], resources: [rayjobs], verbs: [create]}
  # For RayServices. Suspending one deletes its Services, and its revisions are Secrets.
  - {apiGroups: [ray.io], resources: [rayservices], verbs: [get, list, watch, patch]}
  - {apiGroups: [ray.io], resources: [rayservices/status], verbs: [patch]}
  - {apiGroups: [""], resources: [services], verbs: [delete]}
  - {apiGroups: [""], resources: [secrets], verbs: [update, delete]}
  - {apiGroups: [gateway.networking.k8s.io], resources: [gateways, httproutes], verbs: [get, list, watch, create, update, delete]}
  # For owner references that block deletion, where admission checks them.
  - apiGroups: [ray.io]
    resources: [rayjobs/finalizers, rayclusters/finalizers, raycronjobs/finalizers, rayservices/finalizers]
    verbs: [update]
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
  # Only to grant it to Ray's autoscaler.
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
  # To reach Ray where a service mesh or a NetworkPolicy closes the direct way.
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
  # To size the containers that the operator adds.
  - {apiGroups: [""], resources: [limitranges], verbs: [list, watch]}
  - {apiGroups: [""], resources: [services], verbs: [get, list, watch, create, patch]}
  # For --use-kubernetes-proxy.
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [pods/proxy], verbs: [get]}
  - {apiGroups: [""], resources: [secrets, serviceaccounts], verbs: [get, list, watch, create]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [get, list, watch, create]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
  # For networkPolicy, RocksDB, and enableIngress on OpenShift.
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, watch, create, update, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [route.openshift.io], resources: [routes], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [route.openshift.io], resources: [routes/custom-host], verbs: [create, update]}
  # Only to grant it, under enableK8sTokenAuth.
  - {apiGroups: [ray.io], resources: [rayclusters], verbs: ["ray:write"]}
  # For gang scheduling.
  - {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: [get, list, watch, create, update, delete]}
  - {apiGroups: [scheduling.x-k8s.io], resources: [podgroups], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [scheduling.k8s.io], resources: [podgroups, workloads], verbs: [get, list, watch, create, patch, delete]}
  # To see that what a standby cluster has mounted is still current.
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
  # To say why a job is stuck. Jobs run without these.
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [list]}

# An operator that is kept to some namespaces goes without these.
clusterRules:
  # To say why a job is stuck.
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
  # To count a pod's overhead in its gang.
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}

# The API server's, unless its callers bring their own.
apiRules:
  - {apiGroups: [ray.io], resources: [rayjobs, raycronjobs, rayclusters, rayservices], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, delete]}
  # To reach a cluster's head, with its token if it has one.
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
  - {apiGroups: [""], resources: [pods/proxy], verbs: [get, create, update, delete]}
  - {apiGroups: [""], resources: [services, secrets], verbs: [get]}
  # For a cluster's events and diagnosis.
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}

# Those of the chart's hook, which has them only while it runs.
hookRules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [create]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [rayclusters.ray.io, raycronjobs.ray.io, rayjobs.ray.io, rayservices.ray.io]
    verbs: [get, patch]
  # To see that an upgrade of the CRDs drops no stored field.
  - {apiGroups: [ray.io], resources: [rayjobs, raycronjobs, rayclusters, rayservices], verbs: [list]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}

leaderRules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ray-operator-leader], verbs: [get, update]}

# `kubectl ray version` finds the operator's Deployment by this label. Its pods have our own name.
deploymentLabels: {app.kubernetes.io/name: kuberay-operator, app.kubernetes.io/part-of: heliostat}

# The operator needs no sidecar of a mesh's. One would keep the hook's Job from ending, and would
# close port-forward to those who call history.
outsideMesh:
  labels: {sidecar.istio.io/inject: "false"}
  annotations: {linkerd.io/inject: disabled}

container:
  name: operator
  ports:
    - {name: metrics, containerPort: 8080}
    - {name: health, containerPort: 8082}
  livenessProbe:
    httpGet: {path: /healthz, port: health}
    timeoutSeconds: 5
  readinessProbe:
    httpGet: {path: /readyz, port: health}
    periodSeconds: 2
  securityContext:
    runAsNonRoot: true
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 512Mi}
