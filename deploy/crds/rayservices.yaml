apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayservices.ray.io
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayService
    listKind: RayServiceList
    plural: rayservices
    singular: rayservice
    categories:
    - all
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: service status
      type: string
      jsonPath: .status.serviceStatus
    - name: num serve endpoints
      type: string
      jsonPath: .status.numServeEndpoints
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - rayClusterConfig
            properties:
              serveConfigV2:
                type: string
              rayClusterConfig:
                type: object
                required:
                - headGroupSpec
                properties:
                  headGroupSpec:
                    type: object
                    required:
                    - template
                    properties:
                      serviceType:
                        type: string
                      enableIngress:
                        type: boolean
                      headService:
                        type: object
                        properties:
                          spec:
                            type: object
                            properties:
                              allocateLoadBalancerNodePorts:
                                type: boolean
                              clusterIP:
                                type: string
                              clusterIPs:
                                type: array
                                items:
                                  type: string
                              externalIPs:
                                type: array
                                items:
                                  type: string
                              externalName:
                                type: string
                              externalTrafficPolicy:
                                type: string
                              healthCheckNodePort:
                                type: integer
                                format: int32
                                minimum: -2147483648
                                maximum: 2147483647
                              internalTrafficPolicy:
                                type: string
                              ipFamilies:
                                type: array
                                items:
                                  type: string
                              ipFamilyPolicy:
                                type: string
                              loadBalancerClass:
                                type: string
                              loadBalancerIP:
                                type: string
                              loadBalancerSourceRanges:
                                type: array
                                items:
                                  type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - port
                                  properties:
                                    appProtocol:
                                      type: string
                                    name:
                                      type: string
                                    nodePort:
                                      type: integer
                                      format: int32
                                      minimum: -2147483648
                                      maximum: 2147483647
                                    port:
                                      type: integer
                                      format: int32
                                      minimum: -2147483648
                                      maximum: 2147483647
                                    protocol:
                                      type: string
                                      default: TCP
                                    targetPort:
                                      x-kubernetes-int-or-string: true
                                      minimum: -2147483648
                                      maximum: 2147483647
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - port
                                - protocol
                              publishNotReadyAddresses:
                                type: boolean
                              selector:
                                type: object
                                additionalProperties:
                                  type: string
                              sessionAffinity:
                                type: string
                              sessionAffinityConfig:
                                type: object
                                properties:
                                  clientIP:
                                    type: object
                                    properties:
                                      timeoutSeconds:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                              trafficDistribution:
                                type: string
                              type:
                                type: string
                          status:
                            type: object
                            properties:
                              conditions:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - lastTransitionTime
                                  - message
                                  - reason
                                  - status
                                  - type
                                  properties:
                                    lastTransitionTime:
                                      type: string
                                      format: date-time
                                    message:
                                      type: string
                                      maxLength: 32768
                                    observedGeneration:
                                      type: integer
                                      format: int64
                                      minimum: 0
                                    reason:
                                      type: string
                                      maxLength: 1024
                                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                                    status:
                                      type: string
                                      enum:
                                      - "True"
                                      - "False"
                                      - Unknown
                                    type:
                                      type: string
                                      maxLength: 316
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - type
                              loadBalancer:
                                type: object
                                properties:
                                  ingress:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        hostname:
                                          type: string
                                        ip:
                                          type: string
                                        ipMode:
                                          type: string
                                        ports:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - error
                                            - port
                                            - protocol
                                            properties:
                                              error:
                                                type: string
                                                maxLength: 316
                                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              protocol:
                                                type: string
                          metadata:
                            type: object
                            properties:
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                              finalizers:
                                type: array
                                items:
                                  type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              name:
                                type: string
                              namespace:
                                type: string
                          apiVersion:
                            type: string
                          kind:
                            type: string
                      ingressOptions:
                        type: object
                        properties:
                          host:
                            type: string
                          path:
                            type: string
                          pathType:
                            type: string
                            enum:
                            - Exact
                            - Prefix
                            - ImplementationSpecific
                          tls:
                            type: array
                            items:
                              type: object
                              properties:
                                hosts:
                                  type: array
                                  items:
                                    type: string
                                secretName:
                                  type: string
                      template:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                              finalizers:
                                type: array
                                items:
                                  type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              name:
                                type: string
                              namespace:
                                type: string
                          spec:
                            type: object
                            required:
                            - containers
                            properties:
                              activeDeadlineSeconds:
                                type: integer
                                format: int64
                              affinity:
                                type: object
                                properties:
                                  nodeAffinity:
                                    type: object
                                    properties:
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - preference
                                          - weight
                                          properties:
                                            preference:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                            weight:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: object
                                        required:
                                        - nodeSelectorTerms
                                        properties:
                                          nodeSelectorTerms:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                  podAffinity:
                                    type: object
                                    properties:
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - podAffinityTerm
                                          - weight
                                          properties:
                                            podAffinityTerm:
                                              type: object
                                              required:
                                              - topologyKey
                                              properties:
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                topologyKey:
                                                  type: string
                                            weight:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - topologyKey
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                                  podAntiAffinity:
                                    type: object
                                    properties:
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - podAffinityTerm
                                          - weight
                                          properties:
                                            podAffinityTerm:
                                              type: object
                                              required:
                                              - topologyKey
                                              properties:
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                topologyKey:
                                                  type: string
                                            weight:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - topologyKey
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - key
                                                    - operator
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                              automountServiceAccountToken:
                                type: boolean
                              containers:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            properties:
                                              configMapKeyRef:
                                                type: object
                                                required:
                                                - key
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              fieldRef:
                                                type: object
                                                required:
                                                - fieldPath
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              fileKeyRef:
                                                type: object
                                                required:
                                                - key
                                                - path
                                                - volumeName
                                                properties:
                                                  key:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  volumeName:
                                                    type: string
                                              resourceFieldRef:
                                                type: object
                                                required:
                                                - resource
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  resource:
                                                    type: string
                                              secretKeyRef:
                                                type: object
                                                required:
                                                - key
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - name
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          configMapRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          prefix:
                                            type: string
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    lifecycle:
                                      type: object
                                      properties:
                                        postStart:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              required:
                                              - seconds
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                        preStop:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              required:
                                              - seconds
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                        stopSignal:
                                          type: string
                                    livenessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    name:
                                      type: string
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - containerPort
                                        properties:
                                          containerPort:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          hostIP:
                                            type: string
                                          hostPort:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          name:
                                            type: string
                                          protocol:
                                            type: string
                                            default: TCP
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - containerPort
                                      - protocol
                                    readinessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    resizePolicy:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - resourceName
                                        - restartPolicy
                                        properties:
                                          resourceName:
                                            type: string
                                          restartPolicy:
                                            type: string
                                    resources:
                                      type: object
                                      properties:
                                        claims:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - name
                                            properties:
                                              name:
                                                type: string
                                              request:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - name
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    restartPolicy:
                                      type: string
                                    restartPolicyRules:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - action
                                        properties:
                                          action:
                                            type: string
                                          exitCodes:
                                            type: object
                                            required:
                                            - operator
                                            properties:
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: integer
                                                  format: int32
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                x-kubernetes-list-type: set
                                    securityContext:
                                      type: object
                                      properties:
                                        allowPrivilegeEscalation:
                                          type: boolean
                                        appArmorProfile:
                                          type: object
                                          required:
                                          - type
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        capabilities:
                                          type: object
                                          properties:
                                            add:
                                              type: array
                                              items:
                                                type: string
                                            drop:
                                              type: array
                                              items:
                                                type: string
                                        privileged:
                                          type: boolean
                                        procMount:
                                          type: string
                                        readOnlyRootFilesystem:
                                          type: boolean
                                        runAsGroup:
                                          type: integer
                                          format: int64
                                        runAsNonRoot:
                                          type: boolean
                                        runAsUser:
                                          type: integer
                                          format: int64
                                        seLinuxOptions:
                                          type: object
                                          properties:
                                            level:
                                              type: string
                                            role:
                                              type: string
                                            type:
                                              type: string
                                            user:
                                              type: string
                                        seccompProfile:
                                          type: object
                                          required:
                                          - type
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        windowsOptions:
                                          type: object
                                          properties:
                                            gmsaCredentialSpec:
                                              type: string
                                            gmsaCredentialSpecName:
                                              type: string
                                            hostProcess:
                                              type: boolean
                                            runAsUserName:
                                              type: string
                                    startupProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    stdin:
                                      type: boolean
                                    stdinOnce:
                                      type: boolean
                                    terminationMessagePath:
                                      type: string
                                    terminationMessagePolicy:
                                      type: string
                                    tty:
                                      type: boolean
                                    volumeDevices:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - devicePath
                                        - name
                                        properties:
                                          devicePath:
                                            type: string
                                          name:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - devicePath
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - mountPath
                                        - name
                                        properties:
                                          mountPath:
                                            type: string
                                          mountPropagation:
                                            type: string
                                          name:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          recursiveReadOnly:
                                            type: string
                                          subPath:
                                            type: string
                                          subPathExpr:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - mountPath
                                    workingDir:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              dnsConfig:
                                type: object
                                properties:
                                  nameservers:
                                    type: array
                                    items:
                                      type: string
                                  options:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                  searches:
                                    type: array
                                    items:
                                      type: string
                              dnsPolicy:
                                type: string
                              enableServiceLinks:
                                type: boolean
                              ephemeralContainers:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            properties:
                                              configMapKeyRef:
                                                type: object
                                                required:
                                                - key
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              fieldRef:
                                                type: object
                                                required:
                                                - fieldPath
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              fileKeyRef:
                                                type: object
                                                required:
                                                - key
                                                - path
                                                - volumeName
                                                properties:
                                                  key:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  volumeName:
                                                    type: string
                                              resourceFieldRef:
                                                type: object
                                                required:
                                                - resource
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  resource:
                                                    type: string
                                              secretKeyRef:
                                                type: object
                                                required:
                                                - key
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - name
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          configMapRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          prefix:
                                            type: string
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    lifecycle:
                                      type: object
                                      properties:
                                        postStart:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              required:
                                              - seconds
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                        preStop:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              required:
                                              - seconds
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                        stopSignal:
                                          type: string
                                    livenessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    name:
                                      type: string
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - containerPort
                                        properties:
                                          containerPort:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          hostIP:
                                            type: string
                                          hostPort:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          name:
                                            type: string
                                          protocol:
                                            type: string
                                            default: TCP
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - containerPort
                                      - protocol
                                    readinessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    resizePolicy:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - resourceName
                                        - restartPolicy
                                        properties:
                                          resourceName:
                                            type: string
                                          restartPolicy:
                                            type: string
                                    resources:
                                      type: object
                                      properties:
                                        claims:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - name
                                            properties:
                                              name:
                                                type: string
                                              request:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - name
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    restartPolicy:
                                      type: string
                                    restartPolicyRules:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - action
                                        properties:
                                          action:
                                            type: string
                                          exitCodes:
                                            type: object
                                            required:
                                            - operator
                                            properties:
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: integer
                                                  format: int32
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                x-kubernetes-list-type: set
                                    securityContext:
                                      type: object
                                      properties:
                                        allowPrivilegeEscalation:
                                          type: boolean
                                        appArmorProfile:
                                          type: object
                                          required:
                                          - type
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        capabilities:
                                          type: object
                                          properties:
                                            add:
                                              type: array
                                              items:
                                                type: string
                                            drop:
                                              type: array
                                              items:
                                                type: string
                                        privileged:
                                          type: boolean
                                        procMount:
                                          type: string
                                        readOnlyRootFilesystem:
                                          type: boolean
                                        runAsGroup:
                                          type: integer
                                          format: int64
                                        runAsNonRoot:
                                          type: boolean
                                        runAsUser:
                                          type: integer
                                          format: int64
                                        seLinuxOptions:
                                          type: object
                                          properties:
                                            level:
                                              type: string
                                            role:
                                              type: string
                                            type:
                                              type: string
                                            user:
                                              type: string
                                        seccompProfile:
                                          type: object
                                          required:
                                          - type
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        windowsOptions:
                                          type: object
                                          properties:
                                            gmsaCredentialSpec:
                                              type: string
                                            gmsaCredentialSpecName:
                                              type: string
                                            hostProcess:
                                              type: boolean
                                            runAsUserName:
                                              type: string
                                    startupProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    stdin:
                                      type: boolean
                                    stdinOnce:
                                      type: boolean
                                    targetContainerName:
                                      type: string
                                    terminationMessagePath:
                                      type: string
                                    terminationMessagePolicy:
                                      type: string
                                    tty:
                                      type: boolean
                                    volumeDevices:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - devicePath
                                        - name
                                        properties:
                                          devicePath:
                                            type: string
                                          name:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - devicePath
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - mountPath
                                        - name
                                        properties:
                                          mountPath:
                                            type: string
                                          mountPropagation:
                                            type: string
                                          name:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          recursiveReadOnly:
                                            type: string
                                          subPath:
                                            type: string
                                          subPathExpr:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - mountPath
                                    workingDir:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              hostAliases:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - ip
                                  properties:
                                    hostnames:
                                      type: array
                                      items:
                                        type: string
                                    ip:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - ip
                              hostIPC:
                                type: boolean
                              hostNetwork:
                                type: boolean
                              hostPID:
                                type: boolean
                              hostUsers:
                                type: boolean
                              hostname:
                                type: string
                              hostnameOverride:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      default: ""
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            properties:
                                              configMapKeyRef:
                                                type: object
                                                required:
                                                - key
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              fieldRef:
                                                type: object
                                                required:
                                                - fieldPath
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              fileKeyRef:
                                                type: object
                                                required:
                                                - key
                                                - path
                                                - volumeName
                                                properties:
                                                  key:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  volumeName:
                                                    type: string
                                              resourceFieldRef:
                                                type: object
                                                required:
                                                - resource
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  resource:
                                                    type: string
                                              secretKeyRef:
                                                type: object
                                                required:
                                                - key
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - name
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          configMapRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          prefix:
                                            type: string
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    lifecycle:
                                      type: object
                                      properties:
                                        postStart:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              required:
                                              - seconds
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                        preStop:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              required:
                                              - seconds
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                        stopSignal:
                                          type: string
                                    livenessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    name:
                                      type: string
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - containerPort
                                        properties:
                                          containerPort:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          hostIP:
                                            type: string
                                          hostPort:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          name:
                                            type: string
                                          protocol:
                                            type: string
                                            default: TCP
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - containerPort
                                      - protocol
                                    readinessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    resizePolicy:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - resourceName
                                        - restartPolicy
                                        properties:
                                          resourceName:
                                            type: string
                                          restartPolicy:
                                            type: string
                                    resources:
                                      type: object
                                      properties:
                                        claims:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - name
                                            properties:
                                              name:
                                                type: string
                                              request:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - name
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    restartPolicy:
                                      type: string
                                    restartPolicyRules:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - action
                                        properties:
                                          action:
                                            type: string
                                          exitCodes:
                                            type: object
                                            required:
                                            - operator
                                            properties:
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: integer
                                                  format: int32
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                x-kubernetes-list-type: set
                                    securityContext:
                                      type: object
                                      properties:
                                        allowPrivilegeEscalation:
                                          type: boolean
                                        appArmorProfile:
                                          type: object
                                          required:
                                          - type
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        capabilities:
                                          type: object
                                          properties:
                                            add:
                                              type: array
                                              items:
                                                type: string
                                            drop:
                                              type: array
                                              items:
                                                type: string
                                        privileged:
                                          type: boolean
                                        procMount:
                                          type: string
                                        readOnlyRootFilesystem:
                                          type: boolean
                                        runAsGroup:
                                          type: integer
                                          format: int64
                                        runAsNonRoot:
                                          type: boolean
                                        runAsUser:
                                          type: integer
                                          format: int64
                                        seLinuxOptions:
                                          type: object
                                          properties:
                                            level:
                                              type: string
                                            role:
                                              type: string
                                            type:
                                              type: string
                                            user:
                                              type: string
                                        seccompProfile:
                                          type: object
                                          required:
                                          - type
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        windowsOptions:
                                          type: object
                                          properties:
                                            gmsaCredentialSpec:
                                              type: string
                                            gmsaCredentialSpecName:
                                              type: string
                                            hostProcess:
                                              type: boolean
                                            runAsUserName:
                                              type: string
                                    startupProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        grpc:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - name
                                                - value
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        successThreshold:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        tcpSocket:
                                          type: object
                                          required:
                                          - port
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                              minimum: -2147483648
                                              maximum: 2147483647
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                    stdin:
                                      type: boolean
                                    stdinOnce:
                                      type: boolean
                                    terminationMessagePath:
                                      type: string
                                    terminationMessagePolicy:
                                      type: string
                                    tty:
                                      type: boolean
                                    volumeDevices:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - devicePath
                                        - name
                                        properties:
                                          devicePath:
                                            type: string
                                          name:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - devicePath
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - mountPath
                                        - name
                                        properties:
                                          mountPath:
                                            type: string
                                          mountPropagation:
                                            type: string
                                          name:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          recursiveReadOnly:
                                            type: string
                                          subPath:
                                            type: string
                                          subPathExpr:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - mountPath
                                    workingDir:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              nodeName:
                                type: string
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              os:
                                type: object
                                required:
                                - name
                                properties:
                                  name:
                                    type: string
                              overhead:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              preemptionPolicy:
                                type: string
                              priority:
                                type: integer
                                format: int32
                                minimum: -2147483648
                                maximum: 2147483647
                              priorityClassName:
                                type: string
                              readinessGates:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - conditionType
                                  properties:
                                    conditionType:
                                      type: string
                              resourceClaims:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    name:
                                      type: string
                                    resourceClaimName:
                                      type: string
                                    resourceClaimTemplateName:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              resources:
                                type: object
                                properties:
                                  claims:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              restartPolicy:
                                type: string
                              runtimeClassName:
                                type: string
                              schedulerName:
                                type: string
                              schedulingGates:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    name:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              securityContext:
                                type: object
                                properties:
                                  appArmorProfile:
                                    type: object
                                    required:
                                    - type
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  fsGroup:
                                    type: integer
                                    format: int64
                                  fsGroupChangePolicy:
                                    type: string
                                  runAsGroup:
                                    type: integer
                                    format: int64
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    type: integer
                                    format: int64
                                  seLinuxChangePolicy:
                                    type: string
                                  seLinuxOptions:
                                    type: object
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                  seccompProfile:
                                    type: object
                                    required:
                                    - type
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  supplementalGroups:
                                    type: array
                                    items:
                                      type: integer
                                      format: int64
                                  supplementalGroupsPolicy:
                                    type: string
                                  sysctls:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - value
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                  windowsOptions:
                                    type: object
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                              serviceAccount:
                                type: string
                              serviceAccountName:
                                type: string
                              setHostnameAsFQDN:
                                type: boolean
                              shareProcessNamespace:
                                type: boolean
                              subdomain:
                                type: string
                              terminationGracePeriodSeconds:
                                type: integer
                                format: int64
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    effect:
                                      type: string
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    tolerationSeconds:
                                      type: integer
                                      format: int64
                                    value:
                                      type: string
                              topologySpreadConstraints:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - maxSkew
                                  - topologyKey
                                  - whenUnsatisfiable
                                  properties:
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - operator
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                    matchLabelKeys:
                                      type: array
                                      items:
                                        type: string
                                    maxSkew:
                                      type: integer
                                      format: int32
                                      minimum: -2147483648
                                      maximum: 2147483647
                                    minDomains:
                                      type: integer
                                      format: int32
                                      minimum: -2147483648
                                      maximum: 2147483647
                                    nodeAffinityPolicy:
                                      type: string
                                    nodeTaintsPolicy:
                                      type: string
                                    topologyKey:
                                      type: string
                                    whenUnsatisfiable:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - topologyKey
                                - whenUnsatisfiable
                              volumes:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    awsElasticBlockStore:
                                      type: object
                                      required:
                                      - volumeID
                                      properties:
                                        fsType:
                                          type: string
                                        partition:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        readOnly:
                                          type: boolean
                                        volumeID:
                                          type: string
                                    azureDisk:
                                      type: object
                                      required:
                                      - diskName
                                      - diskURI
                                      properties:
                                        cachingMode:
                                          type: string
                                        diskName:
                                          type: string
                                        diskURI:
                                          type: string
                                        fsType:
                                          type: string
                                        kind:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    azureFile:
                                      type: object
                                      required:
                                      - secretName
                                      - shareName
                                      properties:
                                        readOnly:
                                          type: boolean
                                        secretName:
                                          type: string
                                        shareName:
                                          type: string
                                    cephfs:
                                      type: object
                                      required:
                                      - monitors
                                      properties:
                                        monitors:
                                          type: array
                                          items:
                                            type: string
                                        path:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretFile:
                                          type: string
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        user:
                                          type: string
                                    cinder:
                                      type: object
                                      required:
                                      - volumeID
                                      properties:
                                        fsType:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        volumeID:
                                          type: string
                                    configMap:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        items:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - path
                                            properties:
                                              key:
                                                type: string
                                              mode:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              path:
                                                type: string
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                                    csi:
                                      type: object
                                      required:
                                      - driver
                                      properties:
                                        driver:
                                          type: string
                                        fsType:
                                          type: string
                                        nodePublishSecretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        readOnly:
                                          type: boolean
                                        volumeAttributes:
                                          type: object
                                          additionalProperties:
                                            type: string
                                    downwardAPI:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        items:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - path
                                            properties:
                                              fieldRef:
                                                type: object
                                                required:
                                                - fieldPath
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              mode:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              path:
                                                type: string
                                              resourceFieldRef:
                                                type: object
                                                required:
                                                - resource
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  resource:
                                                    type: string
                                    emptyDir:
                                      type: object
                                      properties:
                                        medium:
                                          type: string
                                        sizeLimit:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    ephemeral:
                                      type: object
                                      properties:
                                        volumeClaimTemplate:
                                          type: object
                                          required:
                                          - spec
                                          properties:
                                            metadata:
                                              type: object
                                              properties:
                                                annotations:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                finalizers:
                                                  type: array
                                                  items:
                                                    type: string
                                                labels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                name:
                                                  type: string
                                                namespace:
                                                  type: string
                                            spec:
                                              type: object
                                              properties:
                                                accessModes:
                                                  type: array
                                                  items:
                                                    type: string
                                                dataSource:
                                                  type: object
                                                  required:
                                                  - kind
                                                  - name
                                                  properties:
                                                    apiGroup:
                                                      type: string
                                                    kind:
                                                      type: string
                                                    name:
                                                      type: string
                                                dataSourceRef:
                                                  type: object
                                                  required:
                                                  - kind
                                                  - name
                                                  properties:
                                                    apiGroup:
                                                      type: string
                                                    kind:
                                                      type: string
                                                    name:
                                                      type: string
                                                    namespace:
                                                      type: string
                                                resources:
                                                  type: object
                                                  properties:
                                                    limits:
                                                      type: object
                                                      additionalProperties:
                                                        x-kubernetes-int-or-string: true
                                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                    requests:
                                                      type: object
                                                      additionalProperties:
                                                        x-kubernetes-int-or-string: true
                                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                selector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                storageClassName:
                                                  type: string
                                                volumeAttributesClassName:
                                                  type: string
                                                volumeMode:
                                                  type: string
                                                volumeName:
                                                  type: string
                                    fc:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        lun:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        readOnly:
                                          type: boolean
                                        targetWWNs:
                                          type: array
                                          items:
                                            type: string
                                        wwids:
                                          type: array
                                          items:
                                            type: string
                                    flexVolume:
                                      type: object
                                      required:
                                      - driver
                                      properties:
                                        driver:
                                          type: string
                                        fsType:
                                          type: string
                                        options:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                    flocker:
                                      type: object
                                      properties:
                                        datasetName:
                                          type: string
                                        datasetUUID:
                                          type: string
                                    gcePersistentDisk:
                                      type: object
                                      required:
                                      - pdName
                                      properties:
                                        fsType:
                                          type: string
                                        partition:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        pdName:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    gitRepo:
                                      type: object
                                      required:
                                      - repository
                                      properties:
                                        directory:
                                          type: string
                                        repository:
                                          type: string
                                        revision:
                                          type: string
                                    glusterfs:
                                      type: object
                                      required:
                                      - endpoints
                                      - path
                                      properties:
                                        endpoints:
                                          type: string
                                        path:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    hostPath:
                                      type: object
                                      required:
                                      - path
                                      properties:
                                        path:
                                          type: string
                                        type:
                                          type: string
                                    image:
                                      type: object
                                      properties:
                                        pullPolicy:
                                          type: string
                                        reference:
                                          type: string
                                    iscsi:
                                      type: object
                                      required:
                                      - iqn
                                      - lun
                                      - targetPortal
                                      properties:
                                        chapAuthDiscovery:
                                          type: boolean
                                        chapAuthSession:
                                          type: boolean
                                        fsType:
                                          type: string
                                        initiatorName:
                                          type: string
                                        iqn:
                                          type: string
                                        iscsiInterface:
                                          type: string
                                        lun:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        portals:
                                          type: array
                                          items:
                                            type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        targetPortal:
                                          type: string
                                    name:
                                      type: string
                                    nfs:
                                      type: object
                                      required:
                                      - path
                                      - server
                                      properties:
                                        path:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        server:
                                          type: string
                                    persistentVolumeClaim:
                                      type: object
                                      required:
                                      - claimName
                                      properties:
                                        claimName:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    photonPersistentDisk:
                                      type: object
                                      required:
                                      - pdID
                                      properties:
                                        fsType:
                                          type: string
                                        pdID:
                                          type: string
                                    portworxVolume:
                                      type: object
                                      required:
                                      - volumeID
                                      properties:
                                        fsType:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        volumeID:
                                          type: string
                                    projected:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        sources:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              clusterTrustBundle:
                                                type: object
                                                required:
                                                - path
                                                properties:
                                                  labelSelector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          required:
                                                          - key
                                                          - operator
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  signerName:
                                                    type: string
                                              configMap:
                                                type: object
                                                properties:
                                                  items:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - path
                                                      properties:
                                                        key:
                                                          type: string
                                                        mode:
                                                          type: integer
                                                          format: int32
                                                          minimum: -2147483648
                                                          maximum: 2147483647
                                                        path:
                                                          type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              downwardAPI:
                                                type: object
                                                properties:
                                                  items:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - path
                                                      properties:
                                                        fieldRef:
                                                          type: object
                                                          required:
                                                          - fieldPath
                                                          properties:
                                                            apiVersion:
                                                              type: string
                                                            fieldPath:
                                                              type: string
                                                        mode:
                                                          type: integer
                                                          format: int32
                                                          minimum: -2147483648
                                                          maximum: 2147483647
                                                        path:
                                                          type: string
                                                        resourceFieldRef:
                                                          type: object
                                                          required:
                                                          - resource
                                                          properties:
                                                            containerName:
                                                              type: string
                                                            divisor:
                                                              x-kubernetes-int-or-string: true
                                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                            resource:
                                                              type: string
                                              podCertificate:
                                                type: object
                                                required:
                                                - keyType
                                                - signerName
                                                properties:
                                                  certificateChainPath:
                                                    type: string
                                                  credentialBundlePath:
                                                    type: string
                                                  keyPath:
                                                    type: string
                                                  keyType:
                                                    type: string
                                                  maxExpirationSeconds:
                                                    type: integer
                                                    format: int32
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  signerName:
                                                    type: string
                                                  userAnnotations:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                              secret:
                                                type: object
                                                properties:
                                                  items:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - path
                                                      properties:
                                                        key:
                                                          type: string
                                                        mode:
                                                          type: integer
                                                          format: int32
                                                          minimum: -2147483648
                                                          maximum: 2147483647
                                                        path:
                                                          type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              serviceAccountToken:
                                                type: object
                                                required:
                                                - path
                                                properties:
                                                  audience:
                                                    type: string
                                                  expirationSeconds:
                                                    type: integer
                                                    format: int64
                                                  path:
                                                    type: string
                                    quobyte:
                                      type: object
                                      required:
                                      - registry
                                      - volume
                                      properties:
                                        group:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        registry:
                                          type: string
                                        tenant:
                                          type: string
                                        user:
                                          type: string
                                        volume:
                                          type: string
                                    rbd:
                                      type: object
                                      required:
                                      - image
                                      - monitors
                                      properties:
                                        fsType:
                                          type: string
                                        image:
                                          type: string
                                        keyring:
                                          type: string
                                        monitors:
                                          type: array
                                          items:
                                            type: string
                                        pool:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        user:
                                          type: string
                                    scaleIO:
                                      type: object
                                      required:
                                      - gateway
                                      - secretRef
                                      - system
                                      properties:
                                        fsType:
                                          type: string
                                        gateway:
                                          type: string
                                        protectionDomain:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        sslEnabled:
                                          type: boolean
                                        storageMode:
                                          type: string
                                        storagePool:
                                          type: string
                                        system:
                                          type: string
                                        volumeName:
                                          type: string
                                    secret:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        items:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - path
                                            properties:
                                              key:
                                                type: string
                                              mode:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              path:
                                                type: string
                                        optional:
                                          type: boolean
                                        secretName:
                                          type: string
                                    storageos:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              default: ""
                                        volumeName:
                                          type: string
                                        volumeNamespace:
                                          type: string
                                    vsphereVolume:
                                      type: object
                                      required:
                                      - volumePath
                                      properties:
                                        fsType:
                                          type: string
                                        storagePolicyID:
                                          type: string
                                        storagePolicyName:
                                          type: string
                                        volumePath:
                                          type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              schedulingGroup:
                                type: object
                                properties:
                                  podGroupName:
                                    type: string
                      rayStartParams:
                        type: object
                        additionalProperties:
                          type: string
                      resources:
                        type: object
                        additionalProperties:
                          type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                  workerGroupSpecs:
                    type: array
                    items:
                      type: object
                      required:
                      - groupName
                      - template
                      properties:
                        groupName:
                          type: string
                        replicas:
                          type: integer
                          default: 0
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                        minReplicas:
                          type: integer
                          default: 0
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                        maxReplicas:
                          type: integer
                          default: 2147483647
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                        numOfHosts:
                          type: integer
                          default: 1
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                        idleTimeoutSeconds:
                          type: integer
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                        priority:
                          type: integer
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                        suspend:
                          type: boolean
                        scaleStrategy:
                          type: object
                          properties:
                            workersToDelete:
                              type: array
                              items:
                                type: string
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                finalizers:
                                  type: array
                                  items:
                                    type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                name:
                                  type: string
                                namespace:
                                  type: string
                            spec:
                              type: object
                              required:
                              - containers
                              properties:
                                activeDeadlineSeconds:
                                  type: integer
                                  format: int64
                                affinity:
                                  type: object
                                  properties:
                                    nodeAffinity:
                                      type: object
                                      properties:
                                        preferredDuringSchedulingIgnoredDuringExecution:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - preference
                                            - weight
                                            properties:
                                              preference:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchFields:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                              weight:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                        requiredDuringSchedulingIgnoredDuringExecution:
                                          type: object
                                          required:
                                          - nodeSelectorTerms
                                          properties:
                                            nodeSelectorTerms:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchFields:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                    podAffinity:
                                      type: object
                                      properties:
                                        preferredDuringSchedulingIgnoredDuringExecution:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - podAffinityTerm
                                            - weight
                                            properties:
                                              podAffinityTerm:
                                                type: object
                                                required:
                                                - topologyKey
                                                properties:
                                                  labelSelector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          required:
                                                          - key
                                                          - operator
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  matchLabelKeys:
                                                    type: array
                                                    items:
                                                      type: string
                                                  mismatchLabelKeys:
                                                    type: array
                                                    items:
                                                      type: string
                                                  namespaceSelector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          required:
                                                          - key
                                                          - operator
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  namespaces:
                                                    type: array
                                                    items:
                                                      type: string
                                                  topologyKey:
                                                    type: string
                                              weight:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                        requiredDuringSchedulingIgnoredDuringExecution:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - topologyKey
                                            properties:
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                              topologyKey:
                                                type: string
                                    podAntiAffinity:
                                      type: object
                                      properties:
                                        preferredDuringSchedulingIgnoredDuringExecution:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - podAffinityTerm
                                            - weight
                                            properties:
                                              podAffinityTerm:
                                                type: object
                                                required:
                                                - topologyKey
                                                properties:
                                                  labelSelector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          required:
                                                          - key
                                                          - operator
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  matchLabelKeys:
                                                    type: array
                                                    items:
                                                      type: string
                                                  mismatchLabelKeys:
                                                    type: array
                                                    items:
                                                      type: string
                                                  namespaceSelector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          required:
                                                          - key
                                                          - operator
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  namespaces:
                                                    type: array
                                                    items:
                                                      type: string
                                                  topologyKey:
                                                    type: string
                                              weight:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                        requiredDuringSchedulingIgnoredDuringExecution:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - topologyKey
                                            properties:
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - key
                                                      - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                              topologyKey:
                                                type: string
                                automountServiceAccountToken:
                                  type: boolean
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    properties:
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - name
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                            valueFrom:
                                              type: object
                                              properties:
                                                configMapKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  properties:
                                                    key:
                                                      type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                fieldRef:
                                                  type: object
                                                  required:
                                                  - fieldPath
                                                  properties:
                                                    apiVersion:
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                fileKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  - path
                                                  - volumeName
                                                  properties:
                                                    key:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                    path:
                                                      type: string
                                                    volumeName:
                                                      type: string
                                                resourceFieldRef:
                                                  type: object
                                                  required:
                                                  - resource
                                                  properties:
                                                    containerName:
                                                      type: string
                                                    divisor:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                    resource:
                                                      type: string
                                                secretKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  properties:
                                                    key:
                                                      type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - name
                                      envFrom:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            configMapRef:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                optional:
                                                  type: boolean
                                            prefix:
                                              type: string
                                            secretRef:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                optional:
                                                  type: boolean
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      lifecycle:
                                        type: object
                                        properties:
                                          postStart:
                                            type: object
                                            properties:
                                              exec:
                                                type: object
                                                properties:
                                                  command:
                                                    type: array
                                                    items:
                                                      type: string
                                              httpGet:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  httpHeaders:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - name
                                                      - value
                                                      properties:
                                                        name:
                                                          type: string
                                                        value:
                                                          type: string
                                                  path:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  scheme:
                                                    type: string
                                              sleep:
                                                type: object
                                                required:
                                                - seconds
                                                properties:
                                                  seconds:
                                                    type: integer
                                                    format: int64
                                              tcpSocket:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                          preStop:
                                            type: object
                                            properties:
                                              exec:
                                                type: object
                                                properties:
                                                  command:
                                                    type: array
                                                    items:
                                                      type: string
                                              httpGet:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  httpHeaders:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - name
                                                      - value
                                                      properties:
                                                        name:
                                                          type: string
                                                        value:
                                                          type: string
                                                  path:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  scheme:
                                                    type: string
                                              sleep:
                                                type: object
                                                required:
                                                - seconds
                                                properties:
                                                  seconds:
                                                    type: integer
                                                    format: int64
                                              tcpSocket:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                          stopSignal:
                                            type: string
                                      livenessProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      name:
                                        type: string
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - containerPort
                                          properties:
                                            containerPort:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            hostIP:
                                              type: string
                                            hostPort:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            name:
                                              type: string
                                            protocol:
                                              type: string
                                              default: TCP
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - containerPort
                                        - protocol
                                      readinessProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      resizePolicy:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - resourceName
                                          - restartPolicy
                                          properties:
                                            resourceName:
                                              type: string
                                            restartPolicy:
                                              type: string
                                      resources:
                                        type: object
                                        properties:
                                          claims:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - name
                                              properties:
                                                name:
                                                  type: string
                                                request:
                                                  type: string
                                            x-kubernetes-list-type: map
                                            x-kubernetes-list-map-keys:
                                            - name
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      restartPolicy:
                                        type: string
                                      restartPolicyRules:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - action
                                          properties:
                                            action:
                                              type: string
                                            exitCodes:
                                              type: object
                                              required:
                                              - operator
                                              properties:
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: integer
                                                    format: int32
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  x-kubernetes-list-type: set
                                      securityContext:
                                        type: object
                                        properties:
                                          allowPrivilegeEscalation:
                                            type: boolean
                                          appArmorProfile:
                                            type: object
                                            required:
                                            - type
                                            properties:
                                              localhostProfile:
                                                type: string
                                              type:
                                                type: string
                                          capabilities:
                                            type: object
                                            properties:
                                              add:
                                                type: array
                                                items:
                                                  type: string
                                              drop:
                                                type: array
                                                items:
                                                  type: string
                                          privileged:
                                            type: boolean
                                          procMount:
                                            type: string
                                          readOnlyRootFilesystem:
                                            type: boolean
                                          runAsGroup:
                                            type: integer
                                            format: int64
                                          runAsNonRoot:
                                            type: boolean
                                          runAsUser:
                                            type: integer
                                            format: int64
                                          seLinuxOptions:
                                            type: object
                                            properties:
                                              level:
                                                type: string
                                              role:
                                                type: string
                                              type:
                                                type: string
                                              user:
                                                type: string
                                          seccompProfile:
                                            type: object
                                            required:
                                            - type
                                            properties:
                                              localhostProfile:
                                                type: string
                                              type:
                                                type: string
                                          windowsOptions:
                                            type: object
                                            properties:
                                              gmsaCredentialSpec:
                                                type: string
                                              gmsaCredentialSpecName:
                                                type: string
                                              hostProcess:
                                                type: boolean
                                              runAsUserName:
                                                type: string
                                      startupProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      stdin:
                                        type: boolean
                                      stdinOnce:
                                        type: boolean
                                      terminationMessagePath:
                                        type: string
                                      terminationMessagePolicy:
                                        type: string
                                      tty:
                                        type: boolean
                                      volumeDevices:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - devicePath
                                          - name
                                          properties:
                                            devicePath:
                                              type: string
                                            name:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - devicePath
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - mountPath
                                          - name
                                          properties:
                                            mountPath:
                                              type: string
                                            mountPropagation:
                                              type: string
                                            name:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            recursiveReadOnly:
                                              type: string
                                            subPath:
                                              type: string
                                            subPathExpr:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - mountPath
                                      workingDir:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                dnsConfig:
                                  type: object
                                  properties:
                                    nameservers:
                                      type: array
                                      items:
                                        type: string
                                    options:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    searches:
                                      type: array
                                      items:
                                        type: string
                                dnsPolicy:
                                  type: string
                                enableServiceLinks:
                                  type: boolean
                                ephemeralContainers:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    properties:
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - name
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                            valueFrom:
                                              type: object
                                              properties:
                                                configMapKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  properties:
                                                    key:
                                                      type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                fieldRef:
                                                  type: object
                                                  required:
                                                  - fieldPath
                                                  properties:
                                                    apiVersion:
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                fileKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  - path
                                                  - volumeName
                                                  properties:
                                                    key:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                    path:
                                                      type: string
                                                    volumeName:
                                                      type: string
                                                resourceFieldRef:
                                                  type: object
                                                  required:
                                                  - resource
                                                  properties:
                                                    containerName:
                                                      type: string
                                                    divisor:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                    resource:
                                                      type: string
                                                secretKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  properties:
                                                    key:
                                                      type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - name
                                      envFrom:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            configMapRef:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                optional:
                                                  type: boolean
                                            prefix:
                                              type: string
                                            secretRef:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                optional:
                                                  type: boolean
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      lifecycle:
                                        type: object
                                        properties:
                                          postStart:
                                            type: object
                                            properties:
                                              exec:
                                                type: object
                                                properties:
                                                  command:
                                                    type: array
                                                    items:
                                                      type: string
                                              httpGet:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  httpHeaders:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - name
                                                      - value
                                                      properties:
                                                        name:
                                                          type: string
                                                        value:
                                                          type: string
                                                  path:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  scheme:
                                                    type: string
                                              sleep:
                                                type: object
                                                required:
                                                - seconds
                                                properties:
                                                  seconds:
                                                    type: integer
                                                    format: int64
                                              tcpSocket:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                          preStop:
                                            type: object
                                            properties:
                                              exec:
                                                type: object
                                                properties:
                                                  command:
                                                    type: array
                                                    items:
                                                      type: string
                                              httpGet:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  httpHeaders:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - name
                                                      - value
                                                      properties:
                                                        name:
                                                          type: string
                                                        value:
                                                          type: string
                                                  path:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  scheme:
                                                    type: string
                                              sleep:
                                                type: object
                                                required:
                                                - seconds
                                                properties:
                                                  seconds:
                                                    type: integer
                                                    format: int64
                                              tcpSocket:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                          stopSignal:
                                            type: string
                                      livenessProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      name:
                                        type: string
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - containerPort
                                          properties:
                                            containerPort:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            hostIP:
                                              type: string
                                            hostPort:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            name:
                                              type: string
                                            protocol:
                                              type: string
                                              default: TCP
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - containerPort
                                        - protocol
                                      readinessProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      resizePolicy:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - resourceName
                                          - restartPolicy
                                          properties:
                                            resourceName:
                                              type: string
                                            restartPolicy:
                                              type: string
                                      resources:
                                        type: object
                                        properties:
                                          claims:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - name
                                              properties:
                                                name:
                                                  type: string
                                                request:
                                                  type: string
                                            x-kubernetes-list-type: map
                                            x-kubernetes-list-map-keys:
                                            - name
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      restartPolicy:
                                        type: string
                                      restartPolicyRules:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - action
                                          properties:
                                            action:
                                              type: string
                                            exitCodes:
                                              type: object
                                              required:
                                              - operator
                                              properties:
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: integer
                                                    format: int32
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  x-kubernetes-list-type: set
                                      securityContext:
                                        type: object
                                        properties:
                                          allowPrivilegeEscalation:
                                            type: boolean
                                          appArmorProfile:
                                            type: object
                                            required:
                                            - type
                                            properties:
                                              localhostProfile:
                                                type: string
                                              type:
                                                type: string
                                          capabilities:
                                            type: object
                                            properties:
                                              add:
                                                type: array
                                                items:
                                                  type: string
                                              drop:
                                                type: array
                                                items:
                                                  type: string
                                          privileged:
                                            type: boolean
                                          procMount:
                                            type: string
                                          readOnlyRootFilesystem:
                                            type: boolean
                                          runAsGroup:
                                            type: integer
                                            format: int64
                                          runAsNonRoot:
                                            type: boolean
                                          runAsUser:
                                            type: integer
                                            format: int64
                                          seLinuxOptions:
                                            type: object
                                            properties:
                                              level:
                                                type: string
                                              role:
                                                type: string
                                              type:
                                                type: string
                                              user:
                                                type: string
                                          seccompProfile:
                                            type: object
                                            required:
                                            - type
                                            properties:
                                              localhostProfile:
                                                type: string
                                              type:
                                                type: string
                                          windowsOptions:
                                            type: object
                                            properties:
                                              gmsaCredentialSpec:
                                                type: string
                                              gmsaCredentialSpecName:
                                                type: string
                                              hostProcess:
                                                type: boolean
                                              runAsUserName:
                                                type: string
                                      startupProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      stdin:
                                        type: boolean
                                      stdinOnce:
                                        type: boolean
                                      targetContainerName:
                                        type: string
                                      terminationMessagePath:
                                        type: string
                                      terminationMessagePolicy:
                                        type: string
                                      tty:
                                        type: boolean
                                      volumeDevices:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - devicePath
                                          - name
                                          properties:
                                            devicePath:
                                              type: string
                                            name:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - devicePath
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - mountPath
                                          - name
                                          properties:
                                            mountPath:
                                              type: string
                                            mountPropagation:
                                              type: string
                                            name:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            recursiveReadOnly:
                                              type: string
                                            subPath:
                                              type: string
                                            subPathExpr:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - mountPath
                                      workingDir:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                hostAliases:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - ip
                                    properties:
                                      hostnames:
                                        type: array
                                        items:
                                          type: string
                                      ip:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - ip
                                hostIPC:
                                  type: boolean
                                hostNetwork:
                                  type: boolean
                                hostPID:
                                  type: boolean
                                hostUsers:
                                  type: boolean
                                hostname:
                                  type: string
                                hostnameOverride:
                                  type: string
                                imagePullSecrets:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        default: ""
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    properties:
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - name
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                            valueFrom:
                                              type: object
                                              properties:
                                                configMapKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  properties:
                                                    key:
                                                      type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                fieldRef:
                                                  type: object
                                                  required:
                                                  - fieldPath
                                                  properties:
                                                    apiVersion:
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                fileKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  - path
                                                  - volumeName
                                                  properties:
                                                    key:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                    path:
                                                      type: string
                                                    volumeName:
                                                      type: string
                                                resourceFieldRef:
                                                  type: object
                                                  required:
                                                  - resource
                                                  properties:
                                                    containerName:
                                                      type: string
                                                    divisor:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                    resource:
                                                      type: string
                                                secretKeyRef:
                                                  type: object
                                                  required:
                                                  - key
                                                  properties:
                                                    key:
                                                      type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - name
                                      envFrom:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            configMapRef:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                optional:
                                                  type: boolean
                                            prefix:
                                              type: string
                                            secretRef:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                optional:
                                                  type: boolean
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      lifecycle:
                                        type: object
                                        properties:
                                          postStart:
                                            type: object
                                            properties:
                                              exec:
                                                type: object
                                                properties:
                                                  command:
                                                    type: array
                                                    items:
                                                      type: string
                                              httpGet:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  httpHeaders:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - name
                                                      - value
                                                      properties:
                                                        name:
                                                          type: string
                                                        value:
                                                          type: string
                                                  path:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  scheme:
                                                    type: string
                                              sleep:
                                                type: object
                                                required:
                                                - seconds
                                                properties:
                                                  seconds:
                                                    type: integer
                                                    format: int64
                                              tcpSocket:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                          preStop:
                                            type: object
                                            properties:
                                              exec:
                                                type: object
                                                properties:
                                                  command:
                                                    type: array
                                                    items:
                                                      type: string
                                              httpGet:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  httpHeaders:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                      - name
                                                      - value
                                                      properties:
                                                        name:
                                                          type: string
                                                        value:
                                                          type: string
                                                  path:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  scheme:
                                                    type: string
                                              sleep:
                                                type: object
                                                required:
                                                - seconds
                                                properties:
                                                  seconds:
                                                    type: integer
                                                    format: int64
                                              tcpSocket:
                                                type: object
                                                required:
                                                - port
                                                properties:
                                                  host:
                                                    type: string
                                                  port:
                                                    x-kubernetes-int-or-string: true
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                          stopSignal:
                                            type: string
                                      livenessProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      name:
                                        type: string
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - containerPort
                                          properties:
                                            containerPort:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            hostIP:
                                              type: string
                                            hostPort:
                                              type: integer
                                              format: int32
                                              minimum: -2147483648
                                              maximum: 2147483647
                                            name:
                                              type: string
                                            protocol:
                                              type: string
                                              default: TCP
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - containerPort
                                        - protocol
                                      readinessProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      resizePolicy:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - resourceName
                                          - restartPolicy
                                          properties:
                                            resourceName:
                                              type: string
                                            restartPolicy:
                                              type: string
                                      resources:
                                        type: object
                                        properties:
                                          claims:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - name
                                              properties:
                                                name:
                                                  type: string
                                                request:
                                                  type: string
                                            x-kubernetes-list-type: map
                                            x-kubernetes-list-map-keys:
                                            - name
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      restartPolicy:
                                        type: string
                                      restartPolicyRules:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - action
                                          properties:
                                            action:
                                              type: string
                                            exitCodes:
                                              type: object
                                              required:
                                              - operator
                                              properties:
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: integer
                                                    format: int32
                                                    minimum: -2147483648
                                                    maximum: 2147483647
                                                  x-kubernetes-list-type: set
                                      securityContext:
                                        type: object
                                        properties:
                                          allowPrivilegeEscalation:
                                            type: boolean
                                          appArmorProfile:
                                            type: object
                                            required:
                                            - type
                                            properties:
                                              localhostProfile:
                                                type: string
                                              type:
                                                type: string
                                          capabilities:
                                            type: object
                                            properties:
                                              add:
                                                type: array
                                                items:
                                                  type: string
                                              drop:
                                                type: array
                                                items:
                                                  type: string
                                          privileged:
                                            type: boolean
                                          procMount:
                                            type: string
                                          readOnlyRootFilesystem:
                                            type: boolean
                                          runAsGroup:
                                            type: integer
                                            format: int64
                                          runAsNonRoot:
                                            type: boolean
                                          runAsUser:
                                            type: integer
                                            format: int64
                                          seLinuxOptions:
                                            type: object
                                            properties:
                                              level:
                                                type: string
                                              role:
                                                type: string
                                              type:
                                                type: string
                                              user:
                                                type: string
                                          seccompProfile:
                                            type: object
                                            required:
                                            - type
                                            properties:
                                              localhostProfile:
                                                type: string
                                              type:
                                                type: string
                                          windowsOptions:
                                            type: object
                                            properties:
                                              gmsaCredentialSpec:
                                                type: string
                                              gmsaCredentialSpecName:
                                                type: string
                                              hostProcess:
                                                type: boolean
                                              runAsUserName:
                                                type: string
                                      startupProbe:
                                        type: object
                                        properties:
                                          exec:
                                            type: object
                                            properties:
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                          failureThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          grpc:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              port:
                                                type: integer
                                                format: int32
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              service:
                                                type: string
                                          httpGet:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              httpHeaders:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                  - name
                                                  - value
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                              path:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                              scheme:
                                                type: string
                                          initialDelaySeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          periodSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          successThreshold:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          tcpSocket:
                                            type: object
                                            required:
                                            - port
                                            properties:
                                              host:
                                                type: string
                                              port:
                                                x-kubernetes-int-or-string: true
                                                minimum: -2147483648
                                                maximum: 2147483647
                                          terminationGracePeriodSeconds:
                                            type: integer
                                            format: int64
                                          timeoutSeconds:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                      stdin:
                                        type: boolean
                                      stdinOnce:
                                        type: boolean
                                      terminationMessagePath:
                                        type: string
                                      terminationMessagePolicy:
                                        type: string
                                      tty:
                                        type: boolean
                                      volumeDevices:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - devicePath
                                          - name
                                          properties:
                                            devicePath:
                                              type: string
                                            name:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - devicePath
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - mountPath
                                          - name
                                          properties:
                                            mountPath:
                                              type: string
                                            mountPropagation:
                                              type: string
                                            name:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            recursiveReadOnly:
                                              type: string
                                            subPath:
                                              type: string
                                            subPathExpr:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - mountPath
                                      workingDir:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                nodeName:
                                  type: string
                                nodeSelector:
                                  type: object
                                  additionalProperties:
                                    type: string
                                os:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    name:
                                      type: string
                                overhead:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                preemptionPolicy:
                                  type: string
                                priority:
                                  type: integer
                                  format: int32
                                  minimum: -2147483648
                                  maximum: 2147483647
                                priorityClassName:
                                  type: string
                                readinessGates:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - conditionType
                                    properties:
                                      conditionType:
                                        type: string
                                resourceClaims:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                      resourceClaimName:
                                        type: string
                                      resourceClaimTemplateName:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                resources:
                                  type: object
                                  properties:
                                    claims:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            type: string
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - name
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                restartPolicy:
                                  type: string
                                runtimeClassName:
                                  type: string
                                schedulerName:
                                  type: string
                                schedulingGates:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                securityContext:
                                  type: object
                                  properties:
                                    appArmorProfile:
                                      type: object
                                      required:
                                      - type
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                    fsGroup:
                                      type: integer
                                      format: int64
                                    fsGroupChangePolicy:
                                      type: string
                                    runAsGroup:
                                      type: integer
                                      format: int64
                                    runAsNonRoot:
                                      type: boolean
                                    runAsUser:
                                      type: integer
                                      format: int64
                                    seLinuxChangePolicy:
                                      type: string
                                    seLinuxOptions:
                                      type: object
                                      properties:
                                        level:
                                          type: string
                                        role:
                                          type: string
                                        type:
                                          type: string
                                        user:
                                          type: string
                                    seccompProfile:
                                      type: object
                                      required:
                                      - type
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                    supplementalGroups:
                                      type: array
                                      items:
                                        type: integer
                                        format: int64
                                    supplementalGroupsPolicy:
                                      type: string
                                    sysctls:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - value
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    windowsOptions:
                                      type: object
                                      properties:
                                        gmsaCredentialSpec:
                                          type: string
                                        gmsaCredentialSpecName:
                                          type: string
                                        hostProcess:
                                          type: boolean
                                        runAsUserName:
                                          type: string
                                serviceAccount:
                                  type: string
                                serviceAccountName:
                                  type: string
                                setHostnameAsFQDN:
                                  type: boolean
                                shareProcessNamespace:
                                  type: boolean
                                subdomain:
                                  type: string
                                terminationGracePeriodSeconds:
                                  type: integer
                                  format: int64
                                tolerations:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      effect:
                                        type: string
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      tolerationSeconds:
                                        type: integer
                                        format: int64
                                      value:
                                        type: string
                                topologySpreadConstraints:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - maxSkew
                                    - topologyKey
                                    - whenUnsatisfiable
                                    properties:
                                      labelSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      matchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      maxSkew:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      minDomains:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      nodeAffinityPolicy:
                                        type: string
                                      nodeTaintsPolicy:
                                        type: string
                                      topologyKey:
                                        type: string
                                      whenUnsatisfiable:
                                        type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - topologyKey
                                  - whenUnsatisfiable
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    properties:
                                      awsElasticBlockStore:
                                        type: object
                                        required:
                                        - volumeID
                                        properties:
                                          fsType:
                                            type: string
                                          partition:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          readOnly:
                                            type: boolean
                                          volumeID:
                                            type: string
                                      azureDisk:
                                        type: object
                                        required:
                                        - diskName
                                        - diskURI
                                        properties:
                                          cachingMode:
                                            type: string
                                          diskName:
                                            type: string
                                          diskURI:
                                            type: string
                                          fsType:
                                            type: string
                                          kind:
                                            type: string
                                          readOnly:
                                            type: boolean
                                      azureFile:
                                        type: object
                                        required:
                                        - secretName
                                        - shareName
                                        properties:
                                          readOnly:
                                            type: boolean
                                          secretName:
                                            type: string
                                          shareName:
                                            type: string
                                      cephfs:
                                        type: object
                                        required:
                                        - monitors
                                        properties:
                                          monitors:
                                            type: array
                                            items:
                                              type: string
                                          path:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          secretFile:
                                            type: string
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          user:
                                            type: string
                                      cinder:
                                        type: object
                                        required:
                                        - volumeID
                                        properties:
                                          fsType:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          volumeID:
                                            type: string
                                      configMap:
                                        type: object
                                        properties:
                                          defaultMode:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          items:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - path
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  type: integer
                                                  format: int32
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                path:
                                                  type: string
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                      csi:
                                        type: object
                                        required:
                                        - driver
                                        properties:
                                          driver:
                                            type: string
                                          fsType:
                                            type: string
                                          nodePublishSecretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          readOnly:
                                            type: boolean
                                          volumeAttributes:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      downwardAPI:
                                        type: object
                                        properties:
                                          defaultMode:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          items:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - path
                                              properties:
                                                fieldRef:
                                                  type: object
                                                  required:
                                                  - fieldPath
                                                  properties:
                                                    apiVersion:
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                mode:
                                                  type: integer
                                                  format: int32
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                path:
                                                  type: string
                                                resourceFieldRef:
                                                  type: object
                                                  required:
                                                  - resource
                                                  properties:
                                                    containerName:
                                                      type: string
                                                    divisor:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                    resource:
                                                      type: string
                                      emptyDir:
                                        type: object
                                        properties:
                                          medium:
                                            type: string
                                          sizeLimit:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      ephemeral:
                                        type: object
                                        properties:
                                          volumeClaimTemplate:
                                            type: object
                                            required:
                                            - spec
                                            properties:
                                              metadata:
                                                type: object
                                                properties:
                                                  annotations:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  finalizers:
                                                    type: array
                                                    items:
                                                      type: string
                                                  labels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  name:
                                                    type: string
                                                  namespace:
                                                    type: string
                                              spec:
                                                type: object
                                                properties:
                                                  accessModes:
                                                    type: array
                                                    items:
                                                      type: string
                                                  dataSource:
                                                    type: object
                                                    required:
                                                    - kind
                                                    - name
                                                    properties:
                                                      apiGroup:
                                                        type: string
                                                      kind:
                                                        type: string
                                                      name:
                                                        type: string
                                                  dataSourceRef:
                                                    type: object
                                                    required:
                                                    - kind
                                                    - name
                                                    properties:
                                                      apiGroup:
                                                        type: string
                                                      kind:
                                                        type: string
                                                      name:
                                                        type: string
                                                      namespace:
                                                        type: string
                                                  resources:
                                                    type: object
                                                    properties:
                                                      limits:
                                                        type: object
                                                        additionalProperties:
                                                          x-kubernetes-int-or-string: true
                                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                      requests:
                                                        type: object
                                                        additionalProperties:
                                                          x-kubernetes-int-or-string: true
                                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  selector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          required:
                                                          - key
                                                          - operator
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  storageClassName:
                                                    type: string
                                                  volumeAttributesClassName:
                                                    type: string
                                                  volumeMode:
                                                    type: string
                                                  volumeName:
                                                    type: string
                                      fc:
                                        type: object
                                        properties:
                                          fsType:
                                            type: string
                                          lun:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          readOnly:
                                            type: boolean
                                          targetWWNs:
                                            type: array
                                            items:
                                              type: string
                                          wwids:
                                            type: array
                                            items:
                                              type: string
                                      flexVolume:
                                        type: object
                                        required:
                                        - driver
                                        properties:
                                          driver:
                                            type: string
                                          fsType:
                                            type: string
                                          options:
                                            type: object
                                            additionalProperties:
                                              type: string
                                          readOnly:
                                            type: boolean
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                      flocker:
                                        type: object
                                        properties:
                                          datasetName:
                                            type: string
                                          datasetUUID:
                                            type: string
                                      gcePersistentDisk:
                                        type: object
                                        required:
                                        - pdName
                                        properties:
                                          fsType:
                                            type: string
                                          partition:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          pdName:
                                            type: string
                                          readOnly:
                                            type: boolean
                                      gitRepo:
                                        type: object
                                        required:
                                        - repository
                                        properties:
                                          directory:
                                            type: string
                                          repository:
                                            type: string
                                          revision:
                                            type: string
                                      glusterfs:
                                        type: object
                                        required:
                                        - endpoints
                                        - path
                                        properties:
                                          endpoints:
                                            type: string
                                          path:
                                            type: string
                                          readOnly:
                                            type: boolean
                                      hostPath:
                                        type: object
                                        required:
                                        - path
                                        properties:
                                          path:
                                            type: string
                                          type:
                                            type: string
                                      image:
                                        type: object
                                        properties:
                                          pullPolicy:
                                            type: string
                                          reference:
                                            type: string
                                      iscsi:
                                        type: object
                                        required:
                                        - iqn
                                        - lun
                                        - targetPortal
                                        properties:
                                          chapAuthDiscovery:
                                            type: boolean
                                          chapAuthSession:
                                            type: boolean
                                          fsType:
                                            type: string
                                          initiatorName:
                                            type: string
                                          iqn:
                                            type: string
                                          iscsiInterface:
                                            type: string
                                          lun:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          portals:
                                            type: array
                                            items:
                                              type: string
                                          readOnly:
                                            type: boolean
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          targetPortal:
                                            type: string
                                      name:
                                        type: string
                                      nfs:
                                        type: object
                                        required:
                                        - path
                                        - server
                                        properties:
                                          path:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          server:
                                            type: string
                                      persistentVolumeClaim:
                                        type: object
                                        required:
                                        - claimName
                                        properties:
                                          claimName:
                                            type: string
                                          readOnly:
                                            type: boolean
                                      photonPersistentDisk:
                                        type: object
                                        required:
                                        - pdID
                                        properties:
                                          fsType:
                                            type: string
                                          pdID:
                                            type: string
                                      portworxVolume:
                                        type: object
                                        required:
                                        - volumeID
                                        properties:
                                          fsType:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          volumeID:
                                            type: string
                                      projected:
                                        type: object
                                        properties:
                                          defaultMode:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          sources:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                clusterTrustBundle:
                                                  type: object
                                                  required:
                                                  - path
                                                  properties:
                                                    labelSelector:
                                                      type: object
                                                      properties:
                                                        matchExpressions:
                                                          type: array
                                                          items:
                                                            type: object
                                                            required:
                                                            - key
                                                            - operator
                                                            properties:
                                                              key:
                                                                type: string
                                                              operator:
                                                                type: string
                                                              values:
                                                                type: array
                                                                items:
                                                                  type: string
                                                        matchLabels:
                                                          type: object
                                                          additionalProperties:
                                                            type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                    path:
                                                      type: string
                                                    signerName:
                                                      type: string
                                                configMap:
                                                  type: object
                                                  properties:
                                                    items:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - path
                                                        properties:
                                                          key:
                                                            type: string
                                                          mode:
                                                            type: integer
                                                            format: int32
                                                            minimum: -2147483648
                                                            maximum: 2147483647
                                                          path:
                                                            type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                downwardAPI:
                                                  type: object
                                                  properties:
                                                    items:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - path
                                                        properties:
                                                          fieldRef:
                                                            type: object
                                                            required:
                                                            - fieldPath
                                                            properties:
                                                              apiVersion:
                                                                type: string
                                                              fieldPath:
                                                                type: string
                                                          mode:
                                                            type: integer
                                                            format: int32
                                                            minimum: -2147483648
                                                            maximum: 2147483647
                                                          path:
                                                            type: string
                                                          resourceFieldRef:
                                                            type: object
                                                            required:
                                                            - resource
                                                            properties:
                                                              containerName:
                                                                type: string
                                                              divisor:
                                                                x-kubernetes-int-or-string: true
                                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                              resource:
                                                                type: string
                                                podCertificate:
                                                  type: object
                                                  required:
                                                  - keyType
                                                  - signerName
                                                  properties:
                                                    certificateChainPath:
                                                      type: string
                                                    credentialBundlePath:
                                                      type: string
                                                    keyPath:
                                                      type: string
                                                    keyType:
                                                      type: string
                                                    maxExpirationSeconds:
                                                      type: integer
                                                      format: int32
                                                      minimum: -2147483648
                                                      maximum: 2147483647
                                                    signerName:
                                                      type: string
                                                    userAnnotations:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                secret:
                                                  type: object
                                                  properties:
                                                    items:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                        - key
                                                        - path
                                                        properties:
                                                          key:
                                                            type: string
                                                          mode:
                                                            type: integer
                                                            format: int32
                                                            minimum: -2147483648
                                                            maximum: 2147483647
                                                          path:
                                                            type: string
                                                    name:
                                                      type: string
                                                    optional:
                                                      type: boolean
                                                serviceAccountToken:
                                                  type: object
                                                  required:
                                                  - path
                                                  properties:
                                                    audience:
                                                      type: string
                                                    expirationSeconds:
                                                      type: integer
                                                      format: int64
                                                    path:
                                                      type: string
                                      quobyte:
                                        type: object
                                        required:
                                        - registry
                                        - volume
                                        properties:
                                          group:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          registry:
                                            type: string
                                          tenant:
                                            type: string
                                          user:
                                            type: string
                                          volume:
                                            type: string
                                      rbd:
                                        type: object
                                        required:
                                        - image
                                        - monitors
                                        properties:
                                          fsType:
                                            type: string
                                          image:
                                            type: string
                                          keyring:
                                            type: string
                                          monitors:
                                            type: array
                                            items:
                                              type: string
                                          pool:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          user:
                                            type: string
                                      scaleIO:
                                        type: object
                                        required:
                                        - gateway
                                        - secretRef
                                        - system
                                        properties:
                                          fsType:
                                            type: string
                                          gateway:
                                            type: string
                                          protectionDomain:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          sslEnabled:
                                            type: boolean
                                          storageMode:
                                            type: string
                                          storagePool:
                                            type: string
                                          system:
                                            type: string
                                          volumeName:
                                            type: string
                                      secret:
                                        type: object
                                        properties:
                                          defaultMode:
                                            type: integer
                                            format: int32
                                            minimum: -2147483648
                                            maximum: 2147483647
                                          items:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - path
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  type: integer
                                                  format: int32
                                                  minimum: -2147483648
                                                  maximum: 2147483647
                                                path:
                                                  type: string
                                          optional:
                                            type: boolean
                                          secretName:
                                            type: string
                                      storageos:
                                        type: object
                                        properties:
                                          fsType:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                                default: ""
                                          volumeName:
                                            type: string
                                          volumeNamespace:
                                            type: string
                                      vsphereVolume:
                                        type: object
                                        required:
                                        - volumePath
                                        properties:
                                          fsType:
                                            type: string
                                          storagePolicyID:
                                            type: string
                                          storagePolicyName:
                                            type: string
                                          volumePath:
                                            type: string
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - name
                                schedulingGroup:
                                  type: object
                                  properties:
                                    podGroupName:
                                      type: string
                        rayStartParams:
                          type: object
                          additionalProperties:
                            type: string
                        resources:
                          type: object
                          additionalProperties:
                            type: string
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                  rayVersion:
                    type: string
                  suspend:
                    type: boolean
                  managedBy:
                    type: string
                    enum:
                    - ray.io/kuberay-operator
                    - kueue.x-k8s.io/multikueue
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: cannot be changed
                  enableInTreeAutoscaling:
                    type: boolean
                  autoscalerOptions:
                    type: object
                    properties:
                      version:
                        type: string
                        enum:
                        - v1
                        - v2
                      upscalingMode:
                        type: string
                        enum:
                        - Default
                        - Aggressive
                        - Conservative
                      idleTimeoutSeconds:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      args:
                        type: array
                        items:
                          type: string
                      command:
                        type: array
                        items:
                          type: string
                      env:
                        type: array
                        items:
                          type: object
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              type: object
                              properties:
                                configMapKeyRef:
                                  type: object
                                  required:
                                  - key
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                fieldRef:
                                  type: object
                                  required:
                                  - fieldPath
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                fileKeyRef:
                                  type: object
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                resourceFieldRef:
                                  type: object
                                  required:
                                  - resource
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    resource:
                                      type: string
                                secretKeyRef:
                                  type: object
                                  required:
                                  - key
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                      envFrom:
                        type: array
                        items:
                          type: object
                          properties:
                            configMapRef:
                              type: object
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                            prefix:
                              type: string
                            secretRef:
                              type: object
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                      image:
                        type: string
                      imagePullPolicy:
                        type: string
                      resources:
                        type: object
                        properties:
                          claims:
                            type: array
                            items:
                              type: object
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - name
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      securityContext:
                        type: object
                        properties:
                          allowPrivilegeEscalation:
                            type: boolean
                          appArmorProfile:
                            type: object
                            required:
                            - type
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                          capabilities:
                            type: object
                            properties:
                              add:
                                type: array
                                items:
                                  type: string
                              drop:
                                type: array
                                items:
                                  type: string
                          privileged:
                            type: boolean
                          procMount:
                            type: string
                          readOnlyRootFilesystem:
                            type: boolean
                          runAsGroup:
                            type: integer
                            format: int64
                          runAsNonRoot:
                            type: boolean
                          runAsUser:
                            type: integer
                            format: int64
                          seLinuxOptions:
                            type: object
                            properties:
                              level:
                                type: string
                              role:
                                type: string
                              type:
                                type: string
                              user:
                                type: string
                          seccompProfile:
                            type: object
                            required:
                            - type
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                          windowsOptions:
                            type: object
                            properties:
                              gmsaCredentialSpec:
                                type: string
                              gmsaCredentialSpecName:
                                type: string
                              hostProcess:
                                type: boolean
                              runAsUserName:
                                type: string
                      volumeMounts:
                        type: array
                        items:
                          type: object
                          required:
                          - mountPath
                          - name
                          properties:
                            mountPath:
                              type: string
                            mountPropagation:
                              type: string
                            name:
                              type: string
                            readOnly:
                              type: boolean
                            recursiveReadOnly:
                              type: string
                            subPath:
                              type: string
                            subPathExpr:
                              type: string
                  headServiceAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                  upgradeStrategy:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                        - Recreate
                        - None
                  authOptions:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - token
                        - disabled
                      secretName:
                        type: string
                      enableK8sTokenAuth:
                        type: boolean
                  gcsFaultToleranceOptions:
                    type: object
                    properties:
                      backend:
                        type: string
                        enum:
                        - redis
                        - rocksdb
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: cannot be changed
                      redisAddress:
                        type: string
                      redisUsername:
                        type: object
                        properties:
                          value:
                            type: string
                          valueFrom:
                            type: object
                            properties:
                              configMapKeyRef:
                                type: object
                                required:
                                - key
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                              fieldRef:
                                type: object
                                required:
                                - fieldPath
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                              fileKeyRef:
                                type: object
                                required:
                                - key
                                - path
                                - volumeName
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                              resourceFieldRef:
                                type: object
                                required:
                                - resource
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  resource:
                                    type: string
                              secretKeyRef:
                                type: object
                                required:
                                - key
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                      redisPassword:
                        type: object
                        properties:
                          value:
                            type: string
                          valueFrom:
                            type: object
                            properties:
                              configMapKeyRef:
                                type: object
                                required:
                                - key
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                              fieldRef:
                                type: object
                                required:
                                - fieldPath
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                              fileKeyRef:
                                type: object
                                required:
                                - key
                                - path
                                - volumeName
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                              resourceFieldRef:
                                type: object
                                required:
                                - resource
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  resource:
                                    type: string
                              secretKeyRef:
                                type: object
                                required:
                                - key
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                      externalStorageNamespace:
                        type: string
                      storage:
                        type: object
                        properties:
                          accessModes:
                            type: array
                            items:
                              type: string
                          claimName:
                            type: string
                          deletionPolicy:
                            type: string
                            enum:
                            - DeleteWithCluster
                            - Retain
                          size:
                            x-kubernetes-int-or-string: true
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          storageClassName:
                            type: string
                          subPath:
                            type: string
                  historyServerOptions:
                    type: object
                    properties:
                      collectorOptions:
                        type: object
                        properties:
                          env:
                            type: array
                            items:
                              type: object
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                valueFrom:
                                  type: object
                                  properties:
                                    configMapKeyRef:
                                      type: object
                                      required:
                                      - key
                                      properties:
                                        key:
                                          type: string
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                                    fieldRef:
                                      type: object
                                      required:
                                      - fieldPath
                                      properties:
                                        apiVersion:
                                          type: string
                                        fieldPath:
                                          type: string
                                    fileKeyRef:
                                      type: object
                                      required:
                                      - key
                                      - path
                                      - volumeName
                                      properties:
                                        key:
                                          type: string
                                        optional:
                                          type: boolean
                                        path:
                                          type: string
                                        volumeName:
                                          type: string
                                    resourceFieldRef:
                                      type: object
                                      required:
                                      - resource
                                      properties:
                                        containerName:
                                          type: string
                                        divisor:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        resource:
                                          type: string
                                    secretKeyRef:
                                      type: object
                                      required:
                                      - key
                                      properties:
                                        key:
                                          type: string
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                          image:
                            type: string
                          imagePullPolicy:
                            type: string
                          resources:
                            type: object
                            properties:
                              claims:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      type: string
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - name
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                  networkPolicy:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - DenyAll
                        - DenyAllIngress
                        - DenyAllEgress
                      head:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              properties:
                                from:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      ipBlock:
                                        type: object
                                        required:
                                        - cidr
                                        properties:
                                          cidr:
                                            type: string
                                          except:
                                            type: array
                                            items:
                                              type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      podSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      port:
                                        x-kubernetes-int-or-string: true
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      endPort:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      protocol:
                                        type: string
                          egressRules:
                            type: array
                            items:
                              type: object
                              properties:
                                to:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      ipBlock:
                                        type: object
                                        required:
                                        - cidr
                                        properties:
                                          cidr:
                                            type: string
                                          except:
                                            type: array
                                            items:
                                              type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      podSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      port:
                                        x-kubernetes-int-or-string: true
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      endPort:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      protocol:
                                        type: string
                      worker:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              properties:
                                from:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      ipBlock:
                                        type: object
                                        required:
                                        - cidr
                                        properties:
                                          cidr:
                                            type: string
                                          except:
                                            type: array
                                            items:
                                              type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      podSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      port:
                                        x-kubernetes-int-or-string: true
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      endPort:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      protocol:
                                        type: string
                          egressRules:
                            type: array
                            items:
                              type: object
                              properties:
                                to:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      ipBlock:
                                        type: object
                                        required:
                                        - cidr
                                        properties:
                                          cidr:
                                            type: string
                                          except:
                                            type: array
                                            items:
                                              type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      podSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                              - key
                                              - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      port:
                                        x-kubernetes-int-or-string: true
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      endPort:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      protocol:
                                        type: string
                      workerGroups:
                        type: array
                        items:
                          type: object
                          required:
                          - groupName
                          properties:
                            ingressRules:
                              type: array
                              items:
                                type: object
                                properties:
                                  from:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        ipBlock:
                                          type: object
                                          required:
                                          - cidr
                                          properties:
                                            cidr:
                                              type: string
                                            except:
                                              type: array
                                              items:
                                                type: string
                                        namespaceSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - key
                                                - operator
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              type: object
                                              additionalProperties:
                                                type: string
                                        podSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - key
                                                - operator
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              type: object
                                              additionalProperties:
                                                type: string
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        port:
                                          x-kubernetes-int-or-string: true
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        endPort:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        protocol:
                                          type: string
                            egressRules:
                              type: array
                              items:
                                type: object
                                properties:
                                  to:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        ipBlock:
                                          type: object
                                          required:
                                          - cidr
                                          properties:
                                            cidr:
                                              type: string
                                            except:
                                              type: array
                                              items:
                                                type: string
                                        namespaceSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - key
                                                - operator
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              type: object
                                              additionalProperties:
                                                type: string
                                        podSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              type: array
                                              items:
                                                type: object
                                                required:
                                                - key
                                                - operator
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              type: object
                                              additionalProperties:
                                                type: string
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        port:
                                          x-kubernetes-int-or-string: true
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        endPort:
                                          type: integer
                                          format: int32
                                          minimum: -2147483648
                                          maximum: 2147483647
                                        protocol:
                                          type: string
                            groupName:
                              type: string
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                  tlsOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
              serveService:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      allocateLoadBalancerNodePorts:
                        type: boolean
                      clusterIP:
                        type: string
                      clusterIPs:
                        type: array
                        items:
                          type: string
                      externalIPs:
                        type: array
                        items:
                          type: string
                      externalName:
                        type: string
                      externalTrafficPolicy:
                        type: string
                      healthCheckNodePort:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      internalTrafficPolicy:
                        type: string
                      ipFamilies:
                        type: array
                        items:
                          type: string
                      ipFamilyPolicy:
                        type: string
                      loadBalancerClass:
                        type: string
                      loadBalancerIP:
                        type: string
                      loadBalancerSourceRanges:
                        type: array
                        items:
                          type: string
                      ports:
                        type: array
                        items:
                          type: object
                          required:
                          - port
                          properties:
                            appProtocol:
                              type: string
                            name:
                              type: string
                            nodePort:
                              type: integer
                              format: int32
                              minimum: -2147483648
                              maximum: 2147483647
                            port:
                              type: integer
                              format: int32
                              minimum: -2147483648
                              maximum: 2147483647
                            protocol:
                              type: string
                              default: TCP
                            targetPort:
                              x-kubernetes-int-or-string: true
                              minimum: -2147483648
                              maximum: 2147483647
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - port
                        - protocol
                      publishNotReadyAddresses:
                        type: boolean
                      selector:
                        type: object
                        additionalProperties:
                          type: string
                      sessionAffinity:
                        type: string
                      sessionAffinityConfig:
                        type: object
                        properties:
                          clientIP:
                            type: object
                            properties:
                              timeoutSeconds:
                                type: integer
                                format: int32
                                minimum: -2147483648
                                maximum: 2147483647
                      trafficDistribution:
                        type: string
                      type:
                        type: string
                  status:
                    type: object
                    properties:
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                          - lastTransitionTime
                          - message
                          - reason
                          - status
                          - type
                          properties:
                            lastTransitionTime:
                              type: string
                              format: date-time
                            message:
                              type: string
                              maxLength: 32768
                            observedGeneration:
                              type: integer
                              format: int64
                              minimum: 0
                            reason:
                              type: string
                              maxLength: 1024
                              pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                            type:
                              type: string
                              maxLength: 316
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                      loadBalancer:
                        type: object
                        properties:
                          ingress:
                            type: array
                            items:
                              type: object
                              properties:
                                hostname:
                                  type: string
                                ip:
                                  type: string
                                ipMode:
                                  type: string
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - error
                                    - port
                                    - protocol
                                    properties:
                                      error:
                                        type: string
                                        maxLength: 316
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                                      port:
                                        type: integer
                                        format: int32
                                        minimum: -2147483648
                                        maximum: 2147483647
                                      protocol:
                                        type: string
                  metadata:
                    type: object
                    properties:
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                      finalizers:
                        type: array
                        items:
                          type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      name:
                        type: string
                      namespace:
                        type: string
                  apiVersion:
                    type: string
                  kind:
                    type: string
              excludeHeadPodFromServeSvc:
                type: boolean
              upgradeStrategy:
                type: object
                properties:
                  type:
                    type: string
                  clusterUpgradeOptions:
                    type: object
                    required:
                    - gatewayClassName
                    - intervalSeconds
                    - stepSizePercent
                    properties:
                      maxSurgePercent:
                        type: integer
                        default: 100
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      stepSizePercent:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      intervalSeconds:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      gatewayClassName:
                        type: string
              rayClusterDeletionDelaySeconds:
                type: integer
                format: int32
                minimum: 0
                maximum: 2147483647
              serviceUnhealthySecondThreshold:
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              deploymentUnhealthySecondThreshold:
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              suspend:
                type: boolean
              managedBy:
                type: string
                enum:
                - ray.io/kuberay-operator
                - kueue.x-k8s.io/multikueue
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: cannot be changed
          status:
            type: object
            properties:
              activeServiceStatus:
                type: object
                properties:
                  applicationStatuses:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        message:
                          type: string
                        status:
                          type: string
                        serveDeploymentStatuses:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              message:
                                type: string
                              status:
                                type: string
                  lastTrafficMigratedTime:
                    type: string
                    format: date-time
                  rayClusterName:
                    type: string
                  rayClusterStatus:
                    type: object
                    properties:
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                          - lastTransitionTime
                          - message
                          - reason
                          - status
                          - type
                          properties:
                            lastTransitionTime:
                              type: string
                              format: date-time
                            message:
                              type: string
                              maxLength: 32768
                            observedGeneration:
                              type: integer
                              format: int64
                              minimum: 0
                            reason:
                              type: string
                              maxLength: 1024
                              pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                            type:
                              type: string
                              maxLength: 316
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                      endpoints:
                        type: object
                        additionalProperties:
                          type: string
                      head:
                        type: object
                        properties:
                          podIP:
                            type: string
                          podName:
                            type: string
                          serviceIP:
                            type: string
                          serviceName:
                            type: string
                      lastUpdateTime:
                        type: string
                        format: date-time
                        nullable: true
                      observedGeneration:
                        type: integer
                        format: int64
                      stateTransitionTimes:
                        type: object
                        additionalProperties:
                          type: string
                          format: date-time
                      reason:
                        type: string
                      state:
                        type: string
                      desiredCPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      desiredGPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      desiredMemory:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      desiredTPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      availableWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      desiredWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      maxWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      minWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      readyWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                  targetCapacity:
                    type: integer
                    format: int32
                    minimum: -2147483648
                    maximum: 2147483647
                  trafficRoutedPercent:
                    type: integer
                    format: int32
                    minimum: -2147483648
                    maximum: 2147483647
              pendingServiceStatus:
                type: object
                properties:
                  applicationStatuses:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        message:
                          type: string
                        status:
                          type: string
                        serveDeploymentStatuses:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              message:
                                type: string
                              status:
                                type: string
                  lastTrafficMigratedTime:
                    type: string
                    format: date-time
                  rayClusterName:
                    type: string
                  rayClusterStatus:
                    type: object
                    properties:
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                          - lastTransitionTime
                          - message
                          - reason
                          - status
                          - type
                          properties:
                            lastTransitionTime:
                              type: string
                              format: date-time
                            message:
                              type: string
                              maxLength: 32768
                            observedGeneration:
                              type: integer
                              format: int64
                              minimum: 0
                            reason:
                              type: string
                              maxLength: 1024
                              pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                            type:
                              type: string
                              maxLength: 316
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                      endpoints:
                        type: object
                        additionalProperties:
                          type: string
                      head:
                        type: object
                        properties:
                          podIP:
                            type: string
                          podName:
                            type: string
                          serviceIP:
                            type: string
                          serviceName:
                            type: string
                      lastUpdateTime:
                        type: string
                        format: date-time
                        nullable: true
                      observedGeneration:
                        type: integer
                        format: int64
                      stateTransitionTimes:
                        type: object
                        additionalProperties:
                          type: string
                          format: date-time
                      reason:
                        type: string
                      state:
                        type: string
                      desiredCPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      desiredGPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      desiredMemory:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      desiredTPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      availableWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      desiredWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      maxWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      minWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                      readyWorkerReplicas:
                        type: integer
                        format: int32
                        minimum: -2147483648
                        maximum: 2147483647
                  targetCapacity:
                    type: integer
                    format: int32
                    minimum: -2147483648
                    maximum: 2147483647
                  trafficRoutedPercent:
                    type: integer
                    format: int32
                    minimum: -2147483648
                    maximum: 2147483647
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  properties:
                    lastTransitionTime:
                      type: string
                      format: date-time
                    message:
                      type: string
                      maxLength: 32768
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
              lastUpdateTime:
                type: string
                format: date-time
              numServeEndpoints:
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              observedGeneration:
                type: integer
                format: int64
              serviceStatus:
                type: string
          metadata:
            type: object
          apiVersion:
            type: string
          kind:
            type: string
