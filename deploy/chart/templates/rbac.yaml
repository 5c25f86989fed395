{{- define "heliostat.grant" }}
{{- $role := .namespace | empty | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata:
  name: {{ .name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {app.kubernetes.io/name: heliostat}
rules: {{ toJson .rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata:
  name: {{ .name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {app.kubernetes.io/name: heliostat}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ .name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ .release.Name | quote }}, namespace: {{ .release.Namespace | quote }}}
{{- end }}
{{- $fixed := .Files.Get "files/fixed.yaml" | fromYaml }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "heliostat.grant" (dict "release" $.Release "namespace" . "name" $.Release.Name "rules" (concat $fixed.rules (empty . | ternary $fixed.clusterRules list))) }}
{{- end }}
{{- include "heliostat.grant" (dict "release" .Release "namespace" .Release.Namespace "name" (print .Release.Name "-leader") "rules" $fixed.leaderRules) }}
