# What an installation with history adds. `heliostat install` has this file built in.

# For a volume other than an emptyDir. OpenShift picks a group itself, and refuses any other.
podSecurityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
# Most such volumes can be mounted on one node at a time.
strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}

# It outlasts the installation.
claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: heliostat-history
    namespace: "$NAMESPACE"
    annotations:
      helm.sh/resource-policy: keep
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      kustomize.toolkit.fluxcd.io/prune: disabled
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 20Gi}}

container:
  volumeMounts: [{name: history, mountPath: /history}]

args: [--history-dir=/history]

objects:
  - apiVersion: v1
    kind: Service
    metadata: {name: heliostat-history, namespace: "$NAMESPACE"}
    spec:
      selector: {app.kubernetes.io/name: heliostat}
      ports: [{name: http, port: 8084}]

  # A caller proves its rights by creating one of these.
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: accessproofs.heliostat.internal}
    spec:
      group: heliostat.internal
      scope: Namespaced
      names: {kind: AccessProof, plural: accessproofs}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [target, rights]
                  properties:
                    target: {type: string, maxLength: 63}
                    rights: {type: array, minItems: 1, maxItems: 8, items: {type: string, maxLength: 16}}

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: heliostat-access-proofs}
    spec:
      failurePolicy: Fail
      matchConstraints:
        resourceRules:
          - {apiGroups: [heliostat.internal], apiVersions: ["*"], resources: [accessproofs], operations: [CREATE, UPDATE]}
      validations:
        - expression: object.spec.rights.all(right, right in ['jobs', 'logs', 'code'])
          message: there is no such right
        - expression: >-
            !('jobs' in object.spec.rights) ||
            authorizer.group('ray.io').resource('rayjobs').namespace(object.spec.target).check('list').allowed()
          message: you may not list rayjobs there
          reason: Forbidden
        - expression: >-
            !('logs' in object.spec.rights) ||
            authorizer.group('').resource('pods').subresource('log').namespace(object.spec.target).check('get').allowed()
          message: you may not get pods/log there
          reason: Forbidden
        - expression: >-
            !('code' in object.spec.rights) ||
            authorizer.group('ray.io').resource('rayjobs').namespace(object.spec.target).check('create').allowed()
          message: you may not create rayjobs there
          reason: Forbidden

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: heliostat-access-proofs}
    spec: {policyName: heliostat-access-proofs, validationActions: [Deny]}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: heliostat-history-caller, namespace: "$NAMESPACE"}
    rules:
      - {apiGroups: [heliostat.internal], resources: [accessproofs], verbs: [create]}
      - {apiGroups: [""], resources: [services/proxy], resourceNames: ["heliostat-history:http"], verbs: [get, create]}
      - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: [heliostat-history-leader], verbs: [get]}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: heliostat-history-caller, namespace: "$NAMESPACE"}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: heliostat-history-caller}
    subjects: $CALLERS

  # The leader writes this Role's one rule, which lets callers forward a port of its own pod.
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: heliostat-history-leader, namespace: "$NAMESPACE"}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: heliostat-history-leader, namespace: "$NAMESPACE"}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: heliostat-history-leader}
    subjects: $CALLERS

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: heliostat-history, namespace: "$NAMESPACE"}
    rules:
      - {apiGroups: [heliostat.internal], resources: [accessproofs], verbs: [get, list, create, delete]}
      - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: [heliostat-history-leader], verbs: [patch]}
      # The operator sees that its pod has no sidecar before it grants port-forward, and RBAC lets it
      # grant only a right that it has.
      - {apiGroups: [""], resources: [pods], verbs: [get]}
      - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: heliostat-history, namespace: "$NAMESPACE"}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: heliostat-history}
    subjects: [{kind: ServiceAccount, name: "$ACCOUNT", namespace: "$NAMESPACE"}]
