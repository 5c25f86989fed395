# The server serves this as JSON, and reads and writes every v1 message by these schemas.
openapi: 3.0.3
info:
  title: Heliostat's API server
  version: v1
  description: >-
    The REST routes of KubeRay's API server. In a v1 request, keys may also be in snake_case, whole
    numbers may be strings, enums may be the names in x-names, and unknown keys are dropped.
security: [{token: []}]

x-parts:
  - &namespace {name: namespace, in: path, required: true, schema: {type: string}}
  - &name {name: name, in: path, required: true, schema: {type: string}}
  - &id {name: id, in: path, required: true, schema: {type: string}}
  - &paging
    - {name: limit, in: query, schema: {type: integer, minimum: 0}}
    - {name: continue, in: query, schema: {type: string}}
  - &failure {$ref: "#/components/responses/Failure"}
  - &failures {"400": *failure, "401": *failure, "403": *failure, "404": *failure, "405": *failure,
               "408": *failure, "409": *failure, "413": *failure, "500": *failure, "503": *failure}
  - &done
    responses:
      <<: *failures
      "200": {description: Done, content: {application/json: {schema: {type: object}}}}
  - &nativeBody {application/json: {schema: {type: object}}}
  - &nativeReply {description: A Kubernetes object or list or Status, content: *nativeBody}
  - &native
    responses: {<<: *failures, "200": *nativeReply, "201": *nativeReply, "410": *failure,
                "415": *failure, "422": *failure}
  - &nativeList
    <<: *native
    parameters:
      - {name: limit, in: query, schema: {type: integer, minimum: 0}}
      - {name: continue, in: query, schema: {type: string}}
      - {name: labelSelector, in: query, schema: {type: string}}
      - {name: fieldSelector, in: query, schema: {type: string}}
      - {name: watch, in: query, schema: {type: boolean}, description: Streams one change a line}
  - &nativeWrite
    <<: *native
    summary: The body may be YAML, and a group may name a `computeTemplate`
    requestBody: {required: true, content: *nativeBody}
  - &plural {name: plural, in: path, required: true, schema: {type: string, enum: [rayclusters, rayjobs, raycronjobs, rayservices]}}

paths:
  /apis/v1/compute_templates:
    get: &listTemplates
      parameters: *paging
      responses:
        <<: *failures
        "200": {description: Templates, content: {application/json: {schema: {$ref: "#/components/schemas/ComputeTemplates"}}}}
  /apis/v1/namespaces/{namespace}/compute_templates:
    parameters: [*namespace]
    get: *listTemplates
    post:
      requestBody: {required: true, content: &template {application/json: {schema: {$ref: "#/components/schemas/ComputeTemplate"}}}}
      responses: &templateReplies {<<: *failures, "200": {description: The template, content: *template}}
  /apis/v1/namespaces/{namespace}/compute_templates/{name}:
    parameters: [*namespace, *name]
    get: {responses: *templateReplies}
    delete: *done

  /apis/v1/clusters:
    get: &listClusters
      parameters: *paging
      responses:
        <<: *failures
        "200": {description: Clusters without their events, content: {application/json: {schema: {$ref: "#/components/schemas/Clusters"}}}}
  /apis/v1/namespaces/{namespace}/clusters:
    parameters: [*namespace]
    get: *listClusters
    post:
      requestBody: {required: true, content: &cluster {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}}
      responses: &clusterReplies {<<: *failures, "200": {description: The cluster, content: *cluster}}
  /apis/v1/namespaces/{namespace}/clusters/{name}:
    parameters: [*namespace, *name]
    get: {responses: *clusterReplies}
    delete: *done

  /apis/v1/jobs:
    get: &listJobs
      parameters: *paging
      responses:
        <<: *failures
        "200": {description: Jobs, content: {application/json: {schema: {$ref: "#/components/schemas/Jobs"}}}}
  /apis/v1/namespaces/{namespace}/jobs:
    parameters: [*namespace]
    get: *listJobs
    post:
      requestBody: {required: true, content: &job {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
      responses: &jobReplies {<<: *failures, "200": {description: The job, content: *job}}
  /apis/v1/namespaces/{namespace}/jobs/{name}:
    parameters: [*namespace, *name]
    get: {responses: *jobReplies}
    delete: *done

  /apis/v1/namespaces/{namespace}/jobsubmissions/{name}:
    parameters: [*namespace, *name]
    get:
      summary: The submissions of the cluster `name`
      responses:
        <<: *failures
        "200": {description: Submissions, content: {application/json: {schema: {$ref: "#/components/schemas/Submissions"}}}}
    post:
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SubmissionRequest"}}}}
      responses: &submissionReplies
        <<: *failures
        "200": {description: The submission, content: {application/json: {schema: {$ref: "#/components/schemas/Submission"}}}}
  /apis/v1/namespaces/{namespace}/jobsubmissions/{name}/{id}:
    parameters: [*namespace, *name, *id]
    get: {responses: *submissionReplies}
    post: {<<: *done, summary: Stops it}
    delete: *done
  /apis/v1/namespaces/{namespace}/jobsubmissions/{name}/log/{id}:
    parameters: [*namespace, *name, *id]
    get:
      responses:
        <<: *failures
        "200": {description: The whole log so far, content: {application/json: {schema: {type: object, required: [log], properties: {log: {type: string}}}}}}

  /apis/v1/services:
    get: &listServices
      parameters:
        - {name: pageSize, in: query, schema: {type: integer, minimum: 0}}
        - {name: pageToken, in: query, schema: {type: string}}
      responses:
        <<: *failures
        "200": {description: Services without their events, content: {application/json: {schema: {$ref: "#/components/schemas/Services"}}}}
  /apis/v1/namespaces/{namespace}/services:
    parameters: [*namespace]
    get: *listServices
    post: &writeService
      requestBody: {required: true, content: &service {application/json: {schema: {$ref: "#/components/schemas/Service"}}}}
      responses: &serviceReplies {<<: *failures, "200": {description: The service, content: *service}}
  /apis/v1/namespaces/{namespace}/services/{name}:
    parameters: [*namespace, *name]
    get: {responses: *serviceReplies}
    put: *writeService
    delete: *done

  /apis/ray.io/v1/{plural}: {parameters: [*plural], get: *nativeList}
  /apis/ray.io/v1/namespaces/{namespace}/{plural}: {parameters: [*namespace, *plural], get: *nativeList, post: *nativeWrite}
  /apis/ray.io/v1/namespaces/{namespace}/{plural}/{name}:
    parameters: [*namespace, *plural, *name]
    get: *native
    put: *nativeWrite
    patch: {<<: *native, requestBody: {required: true, content: {application/merge-patch+json: {schema: {type: object}}}}}
    delete: *native
  /apis/events.k8s.io/v1/namespaces/{namespace}/events: {parameters: [*namespace], get: *nativeList}
  /api/v1/namespaces/{namespace}/services/{name}/proxy/:
    parameters: [*namespace, *name]
    get:
      summary: With any method and any path below it, the head behind the Service `name`, which may be NAME:PORT
      responses: {default: {description: Whatever the head answers}}

  /healthz:
    get: &open
      security: []
      responses: {<<: *failures, "200": {description: Text, content: {text/plain: {schema: {type: string}}}}}
  /metrics: {get: *open}
  /openapi.json: {get: {<<: *done, security: []}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The word Bearer may be left out}
  responses:
    Failure:
      description: On v1 routes `code` is gRPC's, and on the others this is a Kubernetes Status
      content:
        application/json:
          schema: {type: object, required: [code, message], properties: {code: {type: integer}, message: &text {type: string}}}
  # Replies leave out what is zero or empty, unless it has a default.
  schemas:
    ComputeTemplate:
      type: object
      properties:
        name: *text
        namespace: *text
        cpu: &count {type: integer, minimum: 0, maximum: 2147483647}
        memory: *count
        memoryUnit: *text
        gpu: *count
        gpuAccelerator: *text
        extendedResources: {type: object, additionalProperties: *count}
        tolerations:
          type: array
          items: {type: object, properties: {key: *text, operator: *text, value: *text, effect: *text}}
    Environment:
      type: object
      properties:
        values: &textMap {type: object, additionalProperties: *text}
        valuesFrom:
          type: object
          additionalProperties:
            type: object
            properties:
              source: {type: integer, enum: [0, 1, 2, 3], x-names: [CONFIGMAP, SECRET, RESOURCEFIELD, FIELD]}
              name: *text
              key: *text
    Volume:
      type: object
      properties:
        name: *text
        mountPath: *text
        source: *text
        readOnly: &flag {type: boolean}
        items: *textMap
        storage: *text
        storageClassName: *text
        volumeType: {type: integer, default: 0, enum: [0, 1, 2, 3, 4, 5], x-names: [PERSISTENT_VOLUME_CLAIM, HOST_PATH, EPHEMERAL, CONFIGMAP, SECRET, EMPTY_DIR]}
        accessMode: {type: integer, enum: [0, 1, 2], x-names: [RWO, ROX, RWX]}
        hostPathType: {type: integer, enum: [0, 1], x-names: [DIRECTORY, FILE]}
        mountPropagationMode: {type: integer, enum: [0, 1, 2], x-names: [NONE, HOSTTOCONTAINER, BIDIRECTIONAL]}
    HeadGroup:
      type: object
      properties:
        <<: &groupFields
          computeTemplate: *text
          image: *text
          imagePullPolicy: *text
          imagePullSecret: *text
          rayStartParams: {type: object, default: {}, additionalProperties: *text}
          volumes: &volumes {type: array, items: {$ref: "#/components/schemas/Volume"}}
          serviceAccount: *text
          environment: &environment {$ref: "#/components/schemas/Environment"}
          annotations: *textMap
          labels: *textMap
          securityContext:
            type: object
            properties:
              privileged: *flag
              capabilities: {type: object, properties: {add: &texts {type: array, items: *text}, drop: *texts}}
        serviceType: *text
        enableIngress: *flag
    WorkerGroup:
      type: object
      properties: {<<: *groupFields, groupName: *text, replicas: *count, minReplicas: *count, maxReplicas: *count}
    ClusterSpec:
      type: object
      properties:
        headGroupSpec: {$ref: "#/components/schemas/HeadGroup"}
        workerGroupSpec: {type: array, items: {$ref: "#/components/schemas/WorkerGroup"}}
        enableInTreeAutoscaling: *flag
        headServiceAnnotations: *textMap
        autoscalerOptions:
          type: object
          properties: {idleTimeoutSeconds: *count, upscalingMode: *text, image: *text, imagePullPolicy: *text,
                       cpu: *text, memory: *text, envs: *environment, volumes: *volumes}
    Cluster:
      type: object
      properties:
        name: *text
        namespace: *text
        user: *text
        version: *text
        environment: {type: integer, enum: [0, 1, 2, 3], x-names: [DEV, TESTING, STAGING, PRODUCTION]}
        annotations: *textMap
        envs: *environment
        clusterSpec: {$ref: "#/components/schemas/ClusterSpec"}
        createdAt: &time {type: string, format: date-time, readOnly: true}
        deletedAt: *time
        clusterState: &report {type: string, readOnly: true}
        serviceEndpoint: {<<: *textMap, readOnly: true}
        events: &events
          type: array
          readOnly: true
          items:
            type: object
            properties: {id: *text, name: *text, createdAt: *time, firstTimestamp: *time, lastTimestamp: *time,
                         reason: *text, message: *text, type: *text, count: *count}
    Job:
      type: object
      properties:
        name: *text
        namespace: *text
        user: *text
        version: *text
        entrypoint: *text
        metadata: *textMap
        runtimeEnv: &yaml {type: string, description: YAML or JSON}
        jobId: *text
        shutdownAfterJobFinishes: *flag
        ttlSecondsAfterFinished: *count
        activeDeadlineSeconds: *count
        clusterSelector: *textMap
        clusterSpec: {$ref: "#/components/schemas/ClusterSpec"}
        jobSubmitter: {type: object, properties: {image: *text, cpu: *text, memory: *text}}
        entrypointNumCpus: &amount {type: number, minimum: 0}
        entrypointNumGpus: *amount
        entrypointResources: {type: string, description: A JSON object}
        jobStatus: *report
        jobDeploymentStatus: *report
        message: *report
        rayClusterName: *report
        createdAt: *time
        startTime: *time
        endTime: *time
        deleteAt: *time
    Service:
      type: object
      properties:
        name: *text
        namespace: *text
        user: *text
        version: *text
        serveConfigV2: *yaml
        serviceUnhealthySecondThreshold: *count
        deploymentUnhealthySecondThreshold: *count
        clusterSpec: {$ref: "#/components/schemas/ClusterSpec"}
        createdAt: *time
        deleteAt: *time
        rayServiceStatus:
          type: object
          readOnly: true
          properties:
            rayClusterName: *text
            rayClusterState: *text
            serviceEndpoint: *textMap
            rayServiceEvents: *events
            serveApplicationStatus:
              type: array
              items:
                type: object
                properties:
                  name: *text
                  status: *text
                  message: *text
                  serveDeploymentStatus:
                    type: array
                    items: {type: object, properties: {deploymentName: *text, status: *text, message: *text}}
    SubmissionRequest:
      type: object
      properties: {entrypoint: *text, submissionId: *text, metadata: *textMap, runtimeEnv: *yaml,
                   entrypointNumCpus: *amount, entrypointNumGpus: *amount, entrypointResources: *textMap}
    Submission:
      type: object
      properties: {entrypoint: *text, jobId: *text, submissionId: *text, status: *text, message: *text,
                   errorType: *text, metadata: *textMap, runtimeEnv: *textMap,
                   startTime: &milliseconds {type: string, format: uint64}, endTime: *milliseconds}
    ComputeTemplates:
      type: object
      required: [computeTemplates]
      properties: {computeTemplates: {type: array, items: {$ref: "#/components/schemas/ComputeTemplate"}}, continue: *text}
    Clusters:
      type: object
      required: [clusters]
      properties: {clusters: {type: array, items: {$ref: "#/components/schemas/Cluster"}}, continue: *text}
    Jobs:
      type: object
      required: [jobs]
      properties: {jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}, continue: *text}
    Services:
      type: object
      required: [services]
      properties: {services: {type: array, items: {$ref: "#/components/schemas/Service"}}, nextPageToken: *text}
    Submissions:
      type: object
      properties: {submissions: {type: array, default: [], items: {$ref: "#/components/schemas/Submission"}}}
