# What an installation with the admission webhook adds. `heliostat install` has this file built in.

args: [--webhook-configuration=heliostat-webhook]

objects:
  - apiVersion: v1
    kind: Service
    metadata: {name: heliostat-webhook, namespace: "$NAMESPACE"}
    spec:
      selector: {app.kubernetes.io/name: heliostat}
      ports: [{name: https, port: 443, targetPort: 9443}]

  # The operator makes a certificate, and writes it here as the caBundle.
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: heliostat-webhook}
    webhooks:
      - name: validate.heliostat.internal
        admissionReviewVersions: [v1]
        sideEffects: None
        # An operator that is down blocks nobody. It checks each object again before it runs it.
        failurePolicy: Ignore
        timeoutSeconds: 2
        clientConfig:
          service: {name: heliostat-webhook, namespace: "$NAMESPACE", path: /validate, port: 443}
        rules:
          - apiGroups: [ray.io]
            apiVersions: [v1]
            resources: [rayclusters, raycronjobs, rayjobs, rayservices]
            operations: [CREATE, UPDATE]
            scope: Namespaced
        matchConditions:
          - name: not-the-operator
            expression: request.userInfo.username != 'system:serviceaccount:$NAMESPACE:$ACCOUNT'
        namespaceSelector:
          matchExpressions: [{key: heliostat/webhook, operator: NotIn, values: [disabled]}]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: heliostat-webhook}
    rules:
      - apiGroups: [admissionregistration.k8s.io]
        resources: [validatingwebhookconfigurations]
        resourceNames: [heliostat-webhook]
        verbs: [get, patch]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: heliostat-webhook}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: heliostat-webhook}
    subjects: [{kind: ServiceAccount, name: "$ACCOUNT", namespace: "$NAMESPACE"}]
