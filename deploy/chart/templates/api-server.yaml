{{- $settings := .Values.apiServer }}
{{- if $settings.enabled }}
{{- $fixed := .Files.Get "files/fixed.yaml" | fromYaml }}
{{- $name := print .Release.Name "-api" }}
{{- $service := $settings.serviceName | default $name }}
{{- $inSpace := print $service "." .Release.Namespace }}
{{- $args := list "serve" "--in-cluster" "--listen=:8888" (print "--auth=" $settings.auth) }}
{{- range concat (list $service $inSpace (print $inSpace ".svc") (print $inSpace ".svc.cluster.local")) $settings.hosts }}
{{- $args = append $args (print "--allow-host=" .) }}
{{- end }}
{{- $hasToken := eq $settings.auth "token" }}
{{- if $hasToken }}
{{- $args = append $args "--token-file=/token/token" }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat-api}
{{- /* Callers with their own tokens bring their own rights. */}}
{{- if ne $settings.auth "kubernetes" }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- $account := dict "Name" $name "Namespace" $.Release.Namespace }}
{{- include "heliostat.grant" (dict "release" $account "namespace" . "name" $name "rules" (concat $fixed.apiRules (empty . | ternary $fixed.clusterRules list))) }}
{{- end }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $service | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat-api}
spec:
  selector: {app.kubernetes.io/name: heliostat-api}
  ports: [{name: http, port: 8888}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: heliostat-api}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: heliostat-api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: heliostat-api}
    spec:
      serviceAccountName: {{ $name | quote }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with index $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- if $hasToken }}
      volumes:
        - name: token
          secret: {secretName: {{ required "apiServer.auth=token needs apiServer.tokenSecret" $settings.tokenSecret | quote }}}
      {{- end }}
      containers:
        - name: api-server
          image: {{ .Values.image | quote }}
          args: {{ toJson $args }}
          ports: [{name: http, containerPort: 8888}]
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
          resources: {{ toJson $fixed.resources }}
          securityContext: {{ toJson $fixed.container.securityContext }}
          {{- if $hasToken }}
          volumeMounts: [{name: token, mountPath: /token, readOnly: true}]
          {{- end }}
{{- end }}
