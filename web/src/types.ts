// The answers of the routes in src/http_api/web. Times are RFC 3339 text.

export type Kind = "jobs" | "clusters" | "services" | "schedules";
export type Action = "stop" | "suspend" | "resume" | "rerun" | "run" | "delete";
export type Amounts = Partial<
  Record<"cpu" | "memory" | "objectStore" | "gpu" | "gpuMemory", number>
>;

/** Every answer has the sentences that a command would print beside its result. */
export interface Answer {
  notices: string[];
}

export interface Session {
  version: string;
  target: string;
  auth: "token" | "kubernetes" | "none";
  isLocal: boolean;
  isPersonal: boolean;
  namespace: string;
  namespaces: string[];
  defaultImage: string;
}

export interface Summary {
  metadata: {
    name: string;
    namespace: string;
    uid: string;
    creationTimestamp: string;
    labels: Record<string, string> | null;
  };
  state: string;
  message: string;
  actions: Action[];
}

export interface JobSummary extends Summary {
  exists: boolean;
  run: string | null;
  command: string;
  cluster: string;
  priority: number;
  startedAt: string | null;
  endedAt: string | null;
  parameters: Record<string, string>;
  metrics: Record<string, number | null>;
}

export interface ClusterSummary extends Summary {
  owner: { kind: string; name: string } | null;
  readyWorkers: number;
  desiredWorkers: number;
  runningJobs: number;
  waitingJobs: number;
  idleSince: string | null;
}

export interface ServiceSummary extends Summary {
  endpoints: number;
  cluster: string;
}

export interface ScheduleSummary extends Summary {
  schedule: string;
  timeZone: string;
  lastRunAt: string | null;
  nextRunAt: string | null;
}

export interface List<T> {
  items: T[];
  states: Record<string, number>;
  hasMore: boolean;
  isComplete: boolean;
}

export interface Diagnosis {
  cause: string;
  summary: string;
  remedy: string;
  evidence: string;
}

/** This is the JSON of `heliostat why`. */
export interface Attempt extends Diagnosis {
  attempt: number;
  verdict: string;
  jobStatus: string;
  timeline: { stage: string; start: string; seconds: number }[];
  deaths: {
    pod: string;
    container: string;
    exitCode: number | null;
    reason: string;
    at: string;
    lastLines: string;
  }[];
  waitingFor: { summary: string; lines: string }[];
  positions: string[];
}

/** This is the JSON of `heliostat describe`. */
export interface Run {
  id: string;
  command: string;
  variables: Record<string, string>;
  git: { commit: string; dirty: boolean } | null;
  codeDigest: string | null;
  packages: string[];
  python: string | null;
  images: string[];
  queuedSeconds: number | null;
  runningSeconds: number | null;
}

export interface Usage {
  groups: { name: string; peak: Amounts; requests: Amounts; limits: Amounts }[];
  notes: string[];
  isShared: boolean;
  points: { at: string; used: Amounts }[];
  requested: Amounts;
}

export interface Job {
  summary: JobSummary;
  run: Run;
  attempt: number;
  attempts: Attempt[];
  usage: Usage | null;
}

export interface LogWindow {
  start: number;
  end: number;
  size: number;
  isFirst: boolean;
  /** Is true if the server must read the whole log for each answer. */
  isCostly: boolean;
  lines: string;
  unfinished: string;
  isLast: boolean;
}

export interface LogMatches {
  items: { context: number; line: string }[];
  hasMore: boolean;
}

export interface Output {
  path: string;
  key: string;
  pod: string;
  bytes: number;
  link: string;
}

type FieldValue = string | number | boolean | null;

/** This is the JSON of `heliostat diff`. */
export interface Comparison {
  fields: { field: string; first: FieldValue; second: FieldValue }[];
  files: { path: string; change: string; patch: string }[] | null;
}

export interface PodsAndEvents {
  pods: {
    name: string;
    group: string;
    status: string;
    isReady: boolean;
    restarts: number;
    node: string;
    createdAt: string;
  }[];
  events: { at: string; isWarning: boolean; about: string; reason: string; message: string }[];
}

export interface Group {
  name: string;
  isHead: boolean;
  replicas: number;
  minReplicas: number;
  maxReplicas: number | null;
  desiredPods: number;
  readyPods: number;
  requests: Amounts;
}

export interface Cluster {
  summary: ClusterSummary;
  diagnosis: Diagnosis | null;
  groups: Group[];
  isAutoscaled: boolean;
  admitted: Record<string, string>;
  maxRunningJobs: string;
  idleTimeout: string;
}

interface ServeStatus {
  status: string;
  message?: string;
}

/** This is `activeServiceStatus` or `pendingServiceStatus` of a RayService. */
export interface ServiceCluster {
  rayClusterName: string;
  targetCapacity?: number;
  trafficRoutedPercent?: number;
  applicationStatuses?: Record<
    string,
    ServeStatus & { serveDeploymentStatuses?: Record<string, ServeStatus> }
  >;
}

export interface Service {
  summary: ServiceSummary;
  why: {
    message: string;
    diagnosis: Diagnosis | null;
    ineffectiveEdits: string[];
    url: string | null;
    revisions: { revision: number; createdAt: string; servedAt: string | null }[];
    active: ServiceCluster | null;
    pending: ServiceCluster | null;
  };
  replicas: {
    cluster: string;
    application: string;
    deployment: string;
    id: string;
    state: string;
  }[];
}

export interface Schedule {
  summary: ScheduleSummary;
  why: { verdict: string };
  command: string;
  next: string[];
}

/** This is one item of the JSON of `heliostat check`. */
export interface Finding {
  line: number | null;
  field: string | null;
  rule: string;
  severity: "error" | "warning" | "note";
  message: string;
}
