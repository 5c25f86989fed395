{{- $fixed := .Files.Get "files/fixed.yaml" | fromYaml }}
{{- $args := list "operator" "--enable-metrics" (print "--submitter-image=" .Values.submitterImage) }}
{{- with .Values.watchNamespaces }}
{{- $args = append $args (print "--watch-namespace=" (join "," .)) }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: heliostat}
  template:
    metadata:
      labels: {app.kubernetes.io/name: heliostat}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      {{- range $name := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with index $.Values $name }}
      {{ $name }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - image: {{ .Values.image | quote }}
          args: {{ concat $args .Values.extraArgs | toJson }}
          resources: {{ .Values.resources | default $fixed.resources | toJson }}
          {{- with .Values.env }}
          env:
            {{- range $name, $value := . }}
            - {name: {{ $name | quote }}, value: {{ $value | toString | quote }}}
            {{- end }}
          {{- end }}
          {{- toYaml $fixed.container | nindent 10 }}
