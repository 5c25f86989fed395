{{- with .Values.config }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat}
data:
  config.yaml: {{ toYaml . | quote }}
{{- end }}
