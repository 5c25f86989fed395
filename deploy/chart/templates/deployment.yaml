{{- $fixed := .Files.Get "files/fixed.yaml" | fromYaml }}
{{- $args := list "operator" "--enable-metrics" (print "--submitter-image=" .Values.submitterImage) }}
{{- with .Values.watchNamespaces }}
{{- $args = append $args (print "--watch-namespace=" (join "," .)) }}
{{- end }}
{{- $volumes := list }}
{{- $mounts := list }}
{{- $history := .Files.Get "files/history.yaml" | fromYaml }}
{{- with .Values.historyVolume }}
{{- $args = concat $args $history.args }}
{{- $volumes = append $volumes (merge (dict "name" "history") .) }}
{{- $mounts = $history.container.volumeMounts }}
{{- end }}
{{- if .Values.config }}
{{- $args = append $args "--config=/config/config.yaml" }}
{{- $volumes = append $volumes (dict "name" "config" "configMap" (dict "name" .Release.Name)) }}
{{- $mounts = append $mounts (dict "name" "config" "mountPath" "/config") }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat}
spec:
  replicas: {{ .Values.replicas }}
  {{- if .Values.historyVolume }}
  # Most volumes can be mounted on one node at a time.
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  {{- end }}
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
      {{- if .Values.historyVolume }}
      {{- toYaml $history.pod | nindent 6 }}
      {{- end }}
      {{- with $volumes }}
      volumes: {{ toJson . }}
      {{- end }}
      containers:
        - image: {{ .Values.image | quote }}
          args: {{ concat $args .Values.extraArgs | toJson }}
          resources: {{ .Values.resources | default $fixed.resources | toJson }}
          {{- with $mounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
          {{- with .Values.env }}
          env:
            {{- range $name, $value := . }}
            - {name: {{ $name | quote }}, value: {{ $value | toString | quote }}}
            {{- end }}
          {{- end }}
          {{- toYaml $fixed.container | nindent 10 }}
