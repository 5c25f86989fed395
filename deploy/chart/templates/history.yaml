{{- if .Values.historyVolume }}
{{- $text := .Files.Get "files/history.yaml" | replace "$NAMESPACE" .Release.Namespace | replace "$ACCOUNT" .Release.Name }}
{{- range (fromYaml $text).objects }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
