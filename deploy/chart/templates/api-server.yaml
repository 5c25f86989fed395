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
{{- $secrets := dict }}
{{- if eq $settings.auth "token" }}
{{- $args = append $args "--token-file=/token/token" }}
{{- $_ := set $secrets "token" (required "apiServer.auth=token needs apiServer.tokenSecret" $settings.tokenSecret) }}
{{- end }}
{{- with $settings.tlsSecret }}
{{- $args = concat $args (list "--tls-cert-file=/tls/tls.crt" "--tls-private-key-file=/tls/tls.key") }}
{{- $_ := set $secrets "tls" . }}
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
  # A service mesh reads the protocol from the port's name.
  ports: [{name: {{ empty $settings.tlsSecret | ternary "http" "https" }}, port: 8888}]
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
      {{- include "heliostat.placement" . | nindent 6 }}
      {{- with $secrets }}
      volumes:
        {{- range $volume, $secret := . }}
        - {name: {{ $volume }}, secret: {secretName: {{ $secret | quote }}}}
        {{- end }}
      {{- end }}
      containers:
        - name: api-server
          image: {{ .Values.image | quote }}
          args: {{ toJson $args }}
          env: [{name: HELIOSTAT_OPERATOR_NAMESPACE, value: {{ .Release.Namespace | quote }}}]
          ports: [{name: http, containerPort: 8888}]
          readinessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ empty $settings.tlsSecret | ternary "HTTP" "HTTPS" }}}
            periodSeconds: 2
          resources: {{ toJson $fixed.resources }}
          securityContext: {{ toJson $fixed.container.securityContext }}
          {{- with $secrets }}
          volumeMounts:
            {{- range $volume, $_ := . }}
            - {name: {{ $volume }}, mountPath: /{{ $volume }}, readOnly: true}
            {{- end }}
          {{- end }}
{{- end }}
