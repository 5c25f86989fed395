# The fields of Kubernetes' own types, by name and type. A required field's name ends in "!".
# No two items of a "list of TYPE by FIELDS" may have the same values in those fields.
# tools/kubernetes_types.py writes this file; do not edit it.
AWSElasticBlockStoreVolumeSource:
  fsType: string
  partition: int32
  readOnly: boolean
  volumeID!: string
Affinity:
  nodeAffinity: NodeAffinity
  podAffinity: PodAffinity
  podAntiAffinity: PodAntiAffinity
AppArmorProfile:
  localhostProfile: string
  type!: string
AzureDiskVolumeSource:
  cachingMode: string
  diskName!: string
  diskURI!: string
  fsType: string
  kind: string
  readOnly: boolean
AzureFileVolumeSource:
  readOnly: boolean
  secretName!: string
  shareName!: string
CSIVolumeSource:
  driver!: string
  fsType: string
  nodePublishSecretRef: LocalObjectReference
  readOnly: boolean
  volumeAttributes: map of string
Capabilities:
  add: list of string
  drop: list of string
CephFSVolumeSource:
  monitors!: list of string
  path: string
  readOnly: boolean
  secretFile: string
  secretRef: LocalObjectReference
  user: string
CinderVolumeSource:
  fsType: string
  readOnly: boolean
  secretRef: LocalObjectReference
  volumeID!: string
ClientIPConfig:
  timeoutSeconds: int32
ClusterTrustBundleProjection:
  labelSelector: LabelSelector
  name: string
  optional: boolean
  path!: string
  signerName: string
Condition:
  lastTransitionTime!: time
  message!: string
  observedGeneration: int64
  reason!: string
  status!: string
  type!: string
ConfigMapEnvSource:
  name: string
  optional: boolean
ConfigMapKeySelector:
  key!: string
  name: string
  optional: boolean
ConfigMapProjection:
  items: list of KeyToPath
  name: string
  optional: boolean
ConfigMapVolumeSource:
  defaultMode: int32
  items: list of KeyToPath
  name: string
  optional: boolean
Container:
  args: list of string
  command: list of string
  env: list of EnvVar by name
  envFrom: list of EnvFromSource
  image: string
  imagePullPolicy: string
  lifecycle: Lifecycle
  livenessProbe: Probe
  name!: string
  ports: list of ContainerPort by containerPort,protocol
  readinessProbe: Probe
  resizePolicy: list of ContainerResizePolicy
  resources: ResourceRequirements
  restartPolicy: string
  restartPolicyRules: list of ContainerRestartRule
  securityContext: SecurityContext
  startupProbe: Probe
  stdin: boolean
  stdinOnce: boolean
  terminationMessagePath: string
  terminationMessagePolicy: string
  tty: boolean
  volumeDevices: list of VolumeDevice by devicePath
  volumeMounts: list of VolumeMount by mountPath
  workingDir: string
ContainerPort:
  containerPort!: int32
  hostIP: string
  hostPort: int32
  name: string
  protocol: string
ContainerResizePolicy:
  resourceName!: string
  restartPolicy!: string
ContainerRestartRule:
  action!: string
  exitCodes: ContainerRestartRuleOnExitCodes
ContainerRestartRuleOnExitCodes:
  operator!: string
  values: set of int32
DownwardAPIProjection:
  items: list of DownwardAPIVolumeFile
DownwardAPIVolumeFile:
  fieldRef: ObjectFieldSelector
  mode: int32
  path!: string
  resourceFieldRef: ResourceFieldSelector
DownwardAPIVolumeSource:
  defaultMode: int32
  items: list of DownwardAPIVolumeFile
EmptyDirVolumeSource:
  medium: string
  sizeLimit: quantity
EnvFromSource:
  configMapRef: ConfigMapEnvSource
  prefix: string
  secretRef: SecretEnvSource
EnvVar:
  name!: string
  value: string
  valueFrom: EnvVarSource
EnvVarSource:
  configMapKeyRef: ConfigMapKeySelector
  fieldRef: ObjectFieldSelector
  fileKeyRef: FileKeySelector
  resourceFieldRef: ResourceFieldSelector
  secretKeyRef: SecretKeySelector
EphemeralContainer:
  args: list of string
  command: list of string
  env: list of EnvVar by name
  envFrom: list of EnvFromSource
  image: string
  imagePullPolicy: string
  lifecycle: Lifecycle
  livenessProbe: Probe
  name!: string
  ports: list of ContainerPort by containerPort,protocol
  readinessProbe: Probe
  resizePolicy: list of ContainerResizePolicy
  resources: ResourceRequirements
  restartPolicy: string
  restartPolicyRules: list of ContainerRestartRule
  securityContext: SecurityContext
  startupProbe: Probe
  stdin: boolean
  stdinOnce: boolean
  targetContainerName: string
  terminationMessagePath: string
  terminationMessagePolicy: string
  tty: boolean
  volumeDevices: list of VolumeDevice by devicePath
  volumeMounts: list of VolumeMount by mountPath
  workingDir: string
EphemeralVolumeSource:
  volumeClaimTemplate: PersistentVolumeClaimTemplate
ExecAction:
  command: list of string
FCVolumeSource:
  fsType: string
  lun: int32
  readOnly: boolean
  targetWWNs: list of string
  wwids: list of string
FileKeySelector:
  key!: string
  optional: boolean
  path!: string
  volumeName!: string
FlexVolumeSource:
  driver!: string
  fsType: string
  options: map of string
  readOnly: boolean
  secretRef: LocalObjectReference
FlockerVolumeSource:
  datasetName: string
  datasetUUID: string
GCEPersistentDiskVolumeSource:
  fsType: string
  partition: int32
  pdName!: string
  readOnly: boolean
GRPCAction:
  port!: int32
  service: string
GitRepoVolumeSource:
  directory: string
  repository!: string
  revision: string
GlusterfsVolumeSource:
  endpoints!: string
  path!: string
  readOnly: boolean
HTTPGetAction:
  host: string
  httpHeaders: list of HTTPHeader
  path: string
  port!: port
  scheme: string
HTTPHeader:
  name!: string
  value!: string
HostAlias:
  hostnames: list of string
  ip!: string
HostPathVolumeSource:
  path!: string
  type: string
ISCSIVolumeSource:
  chapAuthDiscovery: boolean
  chapAuthSession: boolean
  fsType: string
  initiatorName: string
  iqn!: string
  iscsiInterface: string
  lun!: int32
  portals: list of string
  readOnly: boolean
  secretRef: LocalObjectReference
  targetPortal!: string
ImageVolumeSource:
  pullPolicy: string
  reference: string
KeyToPath:
  key!: string
  mode: int32
  path!: string
LabelSelector:
  matchExpressions: list of LabelSelectorRequirement
  matchLabels: map of string
LabelSelectorRequirement:
  key!: string
  operator!: string
  values: list of string
Lifecycle:
  postStart: LifecycleHandler
  preStop: LifecycleHandler
  stopSignal: string
LifecycleHandler:
  exec: ExecAction
  httpGet: HTTPGetAction
  sleep: SleepAction
  tcpSocket: TCPSocketAction
LoadBalancerIngress:
  hostname: string
  ip: string
  ipMode: string
  ports: list of PortStatus
LoadBalancerStatus:
  ingress: list of LoadBalancerIngress
LocalObjectReference:
  name: string
ManagedFieldsEntry:
  apiVersion: string
  fieldsType: string
  fieldsV1: any
  manager: string
  operation: string
  subresource: string
  time: time
NFSVolumeSource:
  path!: string
  readOnly: boolean
  server!: string
NodeAffinity:
  preferredDuringSchedulingIgnoredDuringExecution: list of PreferredSchedulingTerm
  requiredDuringSchedulingIgnoredDuringExecution: NodeSelector
NodeSelector:
  nodeSelectorTerms!: list of NodeSelectorTerm
NodeSelectorRequirement:
  key!: string
  operator!: string
  values: list of string
NodeSelectorTerm:
  matchExpressions: list of NodeSelectorRequirement
  matchFields: list of NodeSelectorRequirement
ObjectFieldSelector:
  apiVersion: string
  fieldPath!: string
ObjectMeta:
  annotations: map of string
  creationTimestamp: time
  deletionGracePeriodSeconds: int64
  deletionTimestamp: time
  finalizers: set of string
  generateName: string
  generation: int64
  labels: map of string
  managedFields: list of ManagedFieldsEntry
  name: string
  namespace: string
  ownerReferences: list of OwnerReference by uid
  resourceVersion: string
  selfLink: string
  uid: string
OwnerReference:
  apiVersion!: string
  blockOwnerDeletion: boolean
  controller: boolean
  kind!: string
  name!: string
  uid!: string
PersistentVolumeClaimSpec:
  accessModes: list of string
  dataSource: TypedLocalObjectReference
  dataSourceRef: TypedObjectReference
  resources: VolumeResourceRequirements
  selector: LabelSelector
  storageClassName: string
  volumeAttributesClassName: string
  volumeMode: string
  volumeName: string
PersistentVolumeClaimTemplate:
  metadata: ObjectMeta
  spec!: PersistentVolumeClaimSpec
PersistentVolumeClaimVolumeSource:
  claimName!: string
  readOnly: boolean
PhotonPersistentDiskVolumeSource:
  fsType: string
  pdID!: string
PodAffinity:
  preferredDuringSchedulingIgnoredDuringExecution: list of WeightedPodAffinityTerm
  requiredDuringSchedulingIgnoredDuringExecution: list of PodAffinityTerm
PodAffinityTerm:
  labelSelector: LabelSelector
  matchLabelKeys: list of string
  mismatchLabelKeys: list of string
  namespaceSelector: LabelSelector
  namespaces: list of string
  topologyKey!: string
PodAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution: list of WeightedPodAffinityTerm
  requiredDuringSchedulingIgnoredDuringExecution: list of PodAffinityTerm
PodCertificateProjection:
  certificateChainPath: string
  credentialBundlePath: string
  keyPath: string
  keyType!: string
  maxExpirationSeconds: int32
  signerName!: string
PodDNSConfig:
  nameservers: list of string
  options: list of PodDNSConfigOption
  searches: list of string
PodDNSConfigOption:
  name: string
  value: string
PodOS:
  name!: string
PodReadinessGate:
  conditionType!: string
PodResourceClaim:
  name!: string
  resourceClaimName: string
  resourceClaimTemplateName: string
PodSchedulingGate:
  name!: string
PodSecurityContext:
  appArmorProfile: AppArmorProfile
  fsGroup: int64
  fsGroupChangePolicy: string
  runAsGroup: int64
  runAsNonRoot: boolean
  runAsUser: int64
  seLinuxChangePolicy: string
  seLinuxOptions: SELinuxOptions
  seccompProfile: SeccompProfile
  supplementalGroups: list of int64
  supplementalGroupsPolicy: string
  sysctls: list of Sysctl
  windowsOptions: WindowsSecurityContextOptions
PodSpec:
  activeDeadlineSeconds: int64
  affinity: Affinity
  automountServiceAccountToken: boolean
  containers!: list of Container by name
  dnsConfig: PodDNSConfig
  dnsPolicy: string
  enableServiceLinks: boolean
  ephemeralContainers: list of EphemeralContainer by name
  hostAliases: list of HostAlias by ip
  hostIPC: boolean
  hostNetwork: boolean
  hostPID: boolean
  hostUsers: boolean
  hostname: string
  hostnameOverride: string
  imagePullSecrets: list of LocalObjectReference by name
  initContainers: list of Container by name
  nodeName: string
  nodeSelector: map of string
  os: PodOS
  overhead: map of quantity
  preemptionPolicy: string
  priority: int32
  priorityClassName: string
  readinessGates: list of PodReadinessGate
  resourceClaims: list of PodResourceClaim by name
  resources: ResourceRequirements
  restartPolicy: string
  runtimeClassName: string
  schedulerName: string
  schedulingGates: list of PodSchedulingGate by name
  securityContext: PodSecurityContext
  serviceAccount: string
  serviceAccountName: string
  setHostnameAsFQDN: boolean
  shareProcessNamespace: boolean
  subdomain: string
  terminationGracePeriodSeconds: int64
  tolerations: list of Toleration
  topologySpreadConstraints: list of TopologySpreadConstraint by topologyKey,whenUnsatisfiable
  volumes: list of Volume by name
PodTemplateSpec:
  metadata: ObjectMeta
  spec: PodSpec
PortStatus:
  error: string
  port!: int32
  protocol!: string
PortworxVolumeSource:
  fsType: string
  readOnly: boolean
  volumeID!: string
PreferredSchedulingTerm:
  preference!: NodeSelectorTerm
  weight!: int32
Probe:
  exec: ExecAction
  failureThreshold: int32
  grpc: GRPCAction
  httpGet: HTTPGetAction
  initialDelaySeconds: int32
  periodSeconds: int32
  successThreshold: int32
  tcpSocket: TCPSocketAction
  terminationGracePeriodSeconds: int64
  timeoutSeconds: int32
ProjectedVolumeSource:
  defaultMode: int32
  sources: list of VolumeProjection
QuobyteVolumeSource:
  group: string
  readOnly: boolean
  registry!: string
  tenant: string
  user: string
  volume!: string
RBDVolumeSource:
  fsType: string
  image!: string
  keyring: string
  monitors!: list of string
  pool: string
  readOnly: boolean
  secretRef: LocalObjectReference
  user: string
ResourceClaim:
  name!: string
  request: string
ResourceFieldSelector:
  containerName: string
  divisor: quantity
  resource!: string
ResourceRequirements:
  claims: list of ResourceClaim by name
  limits: map of quantity
  requests: map of quantity
SELinuxOptions:
  level: string
  role: string
  type: string
  user: string
ScaleIOVolumeSource:
  fsType: string
  gateway!: string
  protectionDomain: string
  readOnly: boolean
  secretRef!: LocalObjectReference
  sslEnabled: boolean
  storageMode: string
  storagePool: string
  system!: string
  volumeName: string
SeccompProfile:
  localhostProfile: string
  type!: string
SecretEnvSource:
  name: string
  optional: boolean
SecretKeySelector:
  key!: string
  name: string
  optional: boolean
SecretProjection:
  items: list of KeyToPath
  name: string
  optional: boolean
SecretVolumeSource:
  defaultMode: int32
  items: list of KeyToPath
  optional: boolean
  secretName: string
SecurityContext:
  allowPrivilegeEscalation: boolean
  appArmorProfile: AppArmorProfile
  capabilities: Capabilities
  privileged: boolean
  procMount: string
  readOnlyRootFilesystem: boolean
  runAsGroup: int64
  runAsNonRoot: boolean
  runAsUser: int64
  seLinuxOptions: SELinuxOptions
  seccompProfile: SeccompProfile
  windowsOptions: WindowsSecurityContextOptions
ServiceAccountTokenProjection:
  audience: string
  expirationSeconds: int64
  path!: string
ServicePort:
  appProtocol: string
  name: string
  nodePort: int32
  port!: int32
  protocol: string
  targetPort: port
ServiceSpec:
  allocateLoadBalancerNodePorts: boolean
  clusterIP: string
  clusterIPs: list of string
  externalIPs: list of string
  externalName: string
  externalTrafficPolicy: string
  healthCheckNodePort: int32
  internalTrafficPolicy: string
  ipFamilies: list of string
  ipFamilyPolicy: string
  loadBalancerClass: string
  loadBalancerIP: string
  loadBalancerSourceRanges: list of string
  ports: list of ServicePort by port,protocol
  publishNotReadyAddresses: boolean
  selector: map of string
  sessionAffinity: string
  sessionAffinityConfig: SessionAffinityConfig
  trafficDistribution: string
  type: string
ServiceStatus:
  conditions: list of Condition by type
  loadBalancer: LoadBalancerStatus
SessionAffinityConfig:
  clientIP: ClientIPConfig
SleepAction:
  seconds!: int64
StorageOSVolumeSource:
  fsType: string
  readOnly: boolean
  secretRef: LocalObjectReference
  volumeName: string
  volumeNamespace: string
Sysctl:
  name!: string
  value!: string
TCPSocketAction:
  host: string
  port!: port
Toleration:
  effect: string
  key: string
  operator: string
  tolerationSeconds: int64
  value: string
TopologySpreadConstraint:
  labelSelector: LabelSelector
  matchLabelKeys: list of string
  maxSkew!: int32
  minDomains: int32
  nodeAffinityPolicy: string
  nodeTaintsPolicy: string
  topologyKey!: string
  whenUnsatisfiable!: string
TypedLocalObjectReference:
  apiGroup: string
  kind!: string
  name!: string
TypedObjectReference:
  apiGroup: string
  kind!: string
  name!: string
  namespace: string
Volume:
  awsElasticBlockStore: AWSElasticBlockStoreVolumeSource
  azureDisk: AzureDiskVolumeSource
  azureFile: AzureFileVolumeSource
  cephfs: CephFSVolumeSource
  cinder: CinderVolumeSource
  configMap: ConfigMapVolumeSource
  csi: CSIVolumeSource
  downwardAPI: DownwardAPIVolumeSource
  emptyDir: EmptyDirVolumeSource
  ephemeral: EphemeralVolumeSource
  fc: FCVolumeSource
  flexVolume: FlexVolumeSource
  flocker: FlockerVolumeSource
  gcePersistentDisk: GCEPersistentDiskVolumeSource
  gitRepo: GitRepoVolumeSource
  glusterfs: GlusterfsVolumeSource
  hostPath: HostPathVolumeSource
  image: ImageVolumeSource
  iscsi: ISCSIVolumeSource
  name!: string
  nfs: NFSVolumeSource
  persistentVolumeClaim: PersistentVolumeClaimVolumeSource
  photonPersistentDisk: PhotonPersistentDiskVolumeSource
  portworxVolume: PortworxVolumeSource
  projected: ProjectedVolumeSource
  quobyte: QuobyteVolumeSource
  rbd: RBDVolumeSource
  scaleIO: ScaleIOVolumeSource
  secret: SecretVolumeSource
  storageos: StorageOSVolumeSource
  vsphereVolume: VsphereVirtualDiskVolumeSource
VolumeDevice:
  devicePath!: string
  name!: string
VolumeMount:
  mountPath!: string
  mountPropagation: string
  name!: string
  readOnly: boolean
  recursiveReadOnly: string
  subPath: string
  subPathExpr: string
VolumeProjection:
  clusterTrustBundle: ClusterTrustBundleProjection
  configMap: ConfigMapProjection
  downwardAPI: DownwardAPIProjection
  podCertificate: PodCertificateProjection
  secret: SecretProjection
  serviceAccountToken: ServiceAccountTokenProjection
VolumeResourceRequirements:
  limits: map of quantity
  requests: map of quantity
VsphereVirtualDiskVolumeSource:
  fsType: string
  storagePolicyID: string
  storagePolicyName: string
  volumePath!: string
WeightedPodAffinityTerm:
  podAffinityTerm!: PodAffinityTerm
  weight!: int32
WindowsSecurityContextOptions:
  gmsaCredentialSpec: string
  gmsaCredentialSpecName: string
  hostProcess: boolean
  runAsUserName: string
