apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayclusters.ray.io
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayCluster
    listKind: RayClusterList
    plural: rayclusters
    singular: raycluster
    categories:
    - all
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: desired workers
      type: integer
      jsonPath: .status.desiredWorkerReplicas
    - name: available workers
      type: integer
      jsonPath: .status.availableWorkerReplicas
    - name: cpus
      type: string
      jsonPath: .status.desiredCPU
    - name: memory
      type: string
      jsonPath: .status.desiredMemory
    - name: gpus
      type: string
      jsonPath: .status.desiredGPU
    - name: tpus
      type: string
      jsonPath: .status.desiredTPU
      priority: 1
    - name: status
      type: string
      jsonPath: .status.state
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: head pod IP
      type: string
      jsonPath: .status.head.podIP
      priority: 1
    - name: head service IP
      type: string
      jsonPath: .status.head.serviceIP
      priority: 1
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          spec:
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
                    x-kubernetes-preserve-unknown-fields: true
                  ingressOptions:
                    type: object
                    properties:
                      host:
                        x-kubernetes-preserve-unknown-fields: true
                      path:
                        x-kubernetes-preserve-unknown-fields: true
                      pathType:
                        x-kubernetes-preserve-unknown-fields: true
                      tls:
                        x-kubernetes-preserve-unknown-fields: true
                  template:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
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
                    minReplicas:
                      type: integer
                      default: 0
                      format: int32
                    maxReplicas:
                      type: integer
                      default: 2147483647
                      format: int32
                    numOfHosts:
                      type: integer
                      default: 1
                      format: int32
                    idleTimeoutSeconds:
                      type: integer
                      format: int32
                    priority:
                      type: integer
                      format: int32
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
                      x-kubernetes-preserve-unknown-fields: true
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
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            configMapKeyRef:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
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
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - fieldPath
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                            fileKeyRef:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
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
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - resource
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  x-kubernetes-preserve-unknown-fields: true
                                resource:
                                  type: string
                            secretKeyRef:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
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
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        configMapRef:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            optional:
                              type: boolean
                        prefix:
                          type: string
                        secretRef:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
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
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                      limits:
                        type: object
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      requests:
                        type: object
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                  securityContext:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  volumeMounts:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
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
                  redisAddress:
                    type: string
                  redisUsername:
                    type: object
                    properties:
                      value:
                        type: string
                      valueFrom:
                        x-kubernetes-preserve-unknown-fields: true
                  redisPassword:
                    type: object
                    properties:
                      value:
                        type: string
                      valueFrom:
                        x-kubernetes-preserve-unknown-fields: true
                  externalStorageNamespace:
                    type: string
                  storage:
                    x-kubernetes-preserve-unknown-fields: true
              tlsOptions:
                type: object
                properties:
                  enabled:
                    type: boolean
              historyServerOptions:
                x-kubernetes-preserve-unknown-fields: true
              networkPolicy:
                x-kubernetes-preserve-unknown-fields: true
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          metadata:
            type: object
          apiVersion:
            type: string
          kind:
            type: string
