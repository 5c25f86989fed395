{{- /*
What the cluster is like, and so how history is kept and whether there is a webhook, as JSON. Helm
and Flux can look objects up. Argo CD passes only the cluster's APIs, and plain `helm template`
passes nothing.
*/}}
{{- define "heliostat.site" }}
{{- $apis := .Capabilities.APIVersions }}
{{- $knowsApis := $apis.Has "apps/v1/Deployment" }}
{{- $isGke := or (contains "gke" .Capabilities.KubeVersion.Version) ($apis.Has "networking.gke.io/v1") }}
{{- $storage := .Values.historyStorage | default "auto" }}
{{- $assumesClass := false }}
{{- if not (has $storage (list "auto" "claim" "emptyDir" "none")) }}
  {{- fail "historyStorage must be auto, claim, emptyDir or none" }}
{{- else if .Values.historyVolume }}
  {{- $storage = "own" }}
{{- else if ne $storage "auto" }}
{{- else if or .Values.watchNamespaces (semverCompare "<1.30.0-0" .Capabilities.KubeVersion.Version) }}
  {{- $storage = "none" }}
{{- else if .Values.historyStorageClass }}
  {{- $storage = "claim" }}
{{- else if lookup "v1" "Namespace" "" "kube-system" }}
  {{- $storage = lookup "v1" "PersistentVolumeClaim" .Release.Namespace "heliostat-history" | empty | ternary "emptyDir" "claim" }}
  {{- range (lookup "storage.k8s.io/v1" "StorageClass" "" "").items }}
    {{- if eq (dig "metadata" "annotations" "storageclass.kubernetes.io/is-default-class" "" .) "true" }}
      {{- $storage = "claim" }}
    {{- end }}
  {{- end }}
{{- else }}
  {{- $storage = ternary "claim" "emptyDir" $knowsApis }}
  {{- $assumesClass = $knowsApis }}
{{- end }}
{{- /* On GKE, system:authenticated is everyone who has a Google account. */}}
{{- $everyone := and $knowsApis (not $isGke) | ternary "system:authenticated" "system:serviceaccounts" }}
{{- $callers := list }}
{{- range .Values.historyCallers | default (list $everyone) }}
  {{- $callers = append $callers (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" .) }}
{{- end }}
{{- $history := .Files.Get "files/history.yaml" | replace "$NAMESPACE" .Release.Namespace | replace "$ACCOUNT" .Release.Name | replace "$CALLERS" (toJson $callers) | fromYaml }}
{{- $webhook := dict "args" list "objects" list }}
{{- if and .Values.webhook (not .Values.watchNamespaces) (semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version) }}
  {{- $webhook = .Files.Get "files/webhook.yaml" | replace "$NAMESPACE" .Release.Namespace | replace "$ACCOUNT" .Release.Name | fromYaml }}
{{- end }}
{{- dict "webhook" $webhook "storage" $storage "assumesClass" $assumesClass "isOpenShift" ($apis.Has "security.openshift.io/v1") "history" $history | toJson }}
{{- end }}

{{- /* The fields that place a pod of ours and let it pull its image. */}}
{{- define "heliostat.placement" }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
{{- with index $.Values $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
