{{- $fixed := .Files.Get "files/fixed.yaml" | fromYaml }}
{{- $args := list "operator" "--enable-metrics" (print "--submitter-image=" .Values.submitterImage) }}
{{- with .Values.watchNamespaces }}
{{- $args = append $args (print "--watch-namespace=" (join "," .)) }}
{{- end }}
{{- range .Values.imagePullSecrets }}
{{- $args = append $args (print "--submitter-image-pull-secret=" .name) }}
{{- end }}
{{- with .Values.batchScheduler }}
{{- $args = append $args (print "--batch-scheduler=" .) }}
{{- end }}
{{- if .Values.defaultTokenAuth }}
{{- $args = append $args "--default-token-auth" }}
{{- end }}
{{- $site := include "heliostat.site" . | fromJson }}
{{- $args = concat $args $site.webhook.args }}
{{- $history := $site.history }}
{{- $isLasting := has $site.storage (list "claim" "own") }}
{{- $volumes := list }}
{{- $mounts := list }}
{{- if ne $site.storage "none" }}
{{- $claim := dict "persistentVolumeClaim" (dict "claimName" $history.claim.metadata.name) }}
{{- $source := .Values.historyVolume | default (ternary $claim (dict "emptyDir" dict) $isLasting) }}
{{- $args = concat $args $history.args (ternary list (list "--history-is-temporary") $isLasting) }}
{{- $volumes = append $volumes (merge (dict "name" "history") $source) }}
{{- $mounts = $history.container.volumeMounts }}
{{- end }}
{{- with .Values.notificationSecret }}
{{- $volumes = append $volumes (dict "name" "notifications" "secret" (dict "secretName" .)) }}
{{- $mounts = append $mounts (dict "name" "notifications" "mountPath" "/notifications" "readOnly" true) }}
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
  labels: {{ toJson $fixed.deploymentLabels }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if $isLasting }}
  strategy: {{ toJson $history.strategy }}
  {{- end }}
  selector:
    matchLabels: {app.kubernetes.io/name: heliostat}
  template:
    metadata: {{ merge (dict "labels" (dict "app.kubernetes.io/name" "heliostat")) $fixed.outsideMesh | toJson }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      {{- include "heliostat.placement" . | nindent 6 }}
      {{- with .Values.podSecurityContext | default (and $isLasting (not $site.isOpenShift) $history.podSecurityContext) }}
      securityContext: {{ toJson . }}
      {{- end }}
      {{- if and (eq $site.storage "claim") (gt (int .Values.replicas) 1) }}
      # The claim can be mounted on one node at a time.
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {app.kubernetes.io/name: heliostat}}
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
