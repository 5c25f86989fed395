{{- $site := include "heliostat.site" . | fromJson }}
{{- if ne $site.storage "none" }}
{{- range $site.history.objects }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- if eq $site.storage "claim" }}
{{- $claim := $site.history.claim }}
{{- with .Values.historySize }}
{{- $_ := set $claim.spec.resources.requests "storage" . }}
{{- end }}
{{- with .Values.historyStorageClass }}
{{- $_ := set $claim.spec "storageClassName" . }}
{{- end }}
---
{{ toYaml $claim }}
{{- end }}
