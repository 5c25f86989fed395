{{- range (include "heliostat.site" . | fromJson).webhook.objects }}
---
{{ toYaml . }}
{{- end }}
