{{- /*
Deleting a CRD deletes every object of its kind, and replacing one can drop fields. So the CRDs are
not among the objects that Helm, Argo CD or Flux manage: this Job looks after them instead.
*/}}
{{- $isServed := .Capabilities.APIVersions.Has "ray.io/v1/RayJob" }}
{{- /* Whoever installs for some namespaces may have no rights beyond those. */}}
{{- if not (or .Values.skipCrds (and .Values.watchNamespaces $isServed)) }}
{{- $fixed := .Files.Get "files/fixed.yaml" | fromYaml }}
{{- $name := print .Release.Name "-crds" }}
{{- $clusterName := print .Release.Namespace "-" $name }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $args := list "install" "--apply" "--in-cluster" "--crds-only" }}
{{- if (include "heliostat.site" . | fromJson).assumesClass }}
{{- $args = append $args "--require-storage-class" }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{ toJson $hook }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName | quote }}
  annotations: {{ toJson $hook }}
rules: {{ toJson $fixed.hookRules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName | quote }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") $hook | toJson }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name | quote }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "2") $hook | toJson }}
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    metadata: {{ toJson $fixed.outsideMesh }}
    spec:
      serviceAccountName: {{ $name | quote }}
      restartPolicy: Never
      {{- include "heliostat.placement" . | nindent 6 }}
      containers:
        - name: crds
          image: {{ .Values.image | quote }}
          args: {{ toJson $args }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ .Values.resources | default $fixed.resources | toJson }}
          securityContext: {{ toJson $fixed.container.securityContext }}
{{- end }}
