// A fact is one thing that an input shows, with the file and line that show it. Readers make facts from logs and saved
// objects, the store keeps them, and timelines and findings are derived from them. Times and durations are
// microseconds, and `object` is a key such as `configmaps/NAMESPACE/NAME` (see object-keys.ts).
// A fact's ID is a hash of its JSON, so no property may be renamed or reordered: see docs/storage.md.
import { mergeSpans, type Span } from '../lib/time';
import type { ContextFact } from './context-events';
import type { ExcerptFact } from './log-excerpts';
import { CLUSTER_OPERATORS, CLUSTER_VERSIONS } from './object-keys';
import type { QuoteFact } from './quotes';
import type { PlainWriteSink } from './writes/plain-tables';
import type { Foldable } from './repeated-saves';
import type { RefusalFact } from './writes/refusals';
import type { CountsFact } from './writes/request-counts';

export interface SourceLocation {
  path: string;
  line: number;
}

/** A completed create, update, patch or delete request. Writes are many, so they are stored apart from facts. */
export interface Write extends SourceLocation {
  at: number;
  latency: number | null;
  auditId: string;
  /** A hash that identifies the request. Two log lines that share it and are seconds apart are one write. */
  request: number;
  /** The other hashes that earlier releases may have given the request. They are not stored. */
  formerRequests?: number[];
  verb: string;
  user: string;
  /** The request's field manager, or else the program in its user agent. */
  manager: string;
  object: string;
  subresource: string;
  /** The HTTP status of the response, or 0 if the record has none. */
  code: number;
  /** The `resourceVersion` in the request and the one in the response, if the log has them. */
  sentVersion: string | null;
  resultVersion: string | null;
  /** A shape stands in for a body: it lists one hash, called a leaf, for each field. Null if no body was logged. */
  shape: string | null;
  /** The shape is that of a patch, so it says nothing about the fields that it leaves out. */
  partial: boolean;
  /** A heartbeat is a write that repeats by design, such as a Lease renewal. It is counted, but no rule examines it. */
  heartbeat: boolean;
}

export const isAccepted = (write: Write): boolean => write.code < 300;

/** The field name and value that a shape's leaf is the hash of. */
export interface LeafText {
  leaf: string;
  name: string;
  value: string;
}

/** The text of a leaf in one object's shapes. In another object's, the same leaf may be the hash of another text. */
export type FieldText = LeafText & { object: string };

/** The object whose body had some fields, and the input that showed the body. */
export interface FieldOwner {
  object: string;
  path: string;
  /** The body is that of a saved or watched object, and not of an audited write. */
  isSaved: boolean;
}

export type ConditionStatus = 'True' | 'False' | 'Unknown';

export interface Condition {
  type: string;
  status: ConditionStatus;
  reason: string;
  message: string;
  /** The condition's `lastTransitionTime`. */
  since?: number;
  /** How long the status had held, as in the SINCE column of `oc get clusteroperators`. */
  age?: number;
  /** Set if the source reports that the status changed, and not just what it is. */
  change?: {
    /** The status that it changed from, if the source says. */
    before?: ConditionStatus;
    /** How many more times the change happened at unknown times, by the count of a repeated event. */
    repeats?: number;
  };
  /** The source does not tell this status from Unknown. */
  mayBeUnknown?: true;
}

export interface OperandVersion {
  name: string;
  version: string;
}

/** An entry of the ClusterVersion's `status.history`, from its `startedTime` to its `completionTime`. */
export interface UpdateHistoryEntry {
  version: string;
  completed: boolean;
  from: number | null;
  to: number | null;
}

/**
 * Where a fact was read: an `object` in a file, a body in an `audit` log, a live `watch`, a Pod's `log`, an `event`,
 * a Prometheus `metric`, or other `text` such as a table. The test monitor of openshift/origin records both instants
 * (`monitor`) and states that lasted (`span`).
 */
export type SourceKind = 'object' | 'audit' | 'watch' | 'log' | 'monitor' | 'event' | 'span' | 'metric' | 'text';

/** Whether the fact was read from the object's own JSON or YAML, and not from a message or metric about it. */
export const isFromObject = ({ via }: { via: SourceKind }): boolean =>
  via === 'object' || via === 'audit' || via === 'watch';

export interface Dated {
  /** When it was observed. Null if the source does not say, as with a pasted table or a saved object. */
  at: number | null;
  /** The source gave no year, so the times lie in `PLACEHOLDER_YEAR` until the model infers the real one. */
  yearless?: boolean;
}

/** It is a leap year, so that 29 February is valid. */
export const PLACEHOLDER_YEAR = 2000;

interface Observed extends Dated {
  object: string;
  /** The kind of source. Each kind has its own clock, so the model orders each on its own before it merges them. */
  via: SourceKind;
  /** Orders the facts of one source: the `resourceVersion` if there is one, else the line number. 0 is unknown. */
  order: number;
}

/** One term of a label selector. `operator` is In, NotIn, Exists or DoesNotExist. */
export interface LabelRequirement {
  key: string;
  operator: string;
  values: string[];
}

/** What rules and ties need to know about a subject besides its conditions. Other objects are given by their keys. */
export interface SubjectDetails {
  /** A node's or a pod's labels. A table shows only a node's roles. */
  labels?: Record<string, string>;
  /** The nodes of a pool, or the pods of a disruption budget. */
  selector?: LabelRequirement[];
  /** How far an update has come: among a pool's nodes, or for the ClusterVersion among the operators. */
  progress?: { total: number; updated: number; degraded: number };
  /** The node that a pod runs on. */
  node?: string;
  /** What controls a pod: its Deployment and not its ReplicaSet, or else its DaemonSet, Job, CatalogSource and so on. */
  owner?: string;
  failingContainer?: string;
  /** The Service behind an APIService. */
  service?: string;
  /** A Subscription's source, its latest plan, and the CSV that it is to install. */
  catalogSource?: string;
  installPlan?: string;
  csv?: string;
  /** The user gave it in a file of their own making, so it is judged even if it is no part of OpenShift. */
  isGivenByUser?: true;
}

/** One observation of the status of a ClusterOperator, the ClusterVersion, or a subject (see subject-kinds.ts). */
export interface StatusFact extends Observed {
  kind: 'status';
  /** The status is known to have held from `at` until this time. */
  until?: number;
  /** For an event with no time: how long before the table was printed it happened, from the LAST SEEN column. */
  ago?: number;
  /** How far `at` may be off, such as a second for an event, or the time between the samples of a metric. */
  precision: number;
  /** A hash of the whole table or message. It tells equal facts of different pastes apart where no time does. */
  batch?: string;
  /** The audit ID of the write whose body this was read from. */
  auditId?: string;
  conditions: Condition[];
  /** Absent if the source does not show versions, and empty if it shows that there are none. */
  versions?: OperandVersion[];
  /** Only the ClusterVersion has it. The newest entry comes first. */
  history?: UpdateHistoryEntry[];
  details?: SubjectDetails;
  /** The operator's version until `at`, if the source reports that it changed. */
  previousVersion?: string;
}

export interface OwnerReference {
  /** The owner's key. It is stored with the owned object's namespace, which the model drops if the owner has none. */
  object: string;
  uid: string;
}

/** A phase that a ClusterServiceVersion (CSV) entered. */
export interface CsvPhase {
  at: number | null;
  phase: string;
  reason: string;
  message: string;
}

export interface ManagedFieldsEntry {
  manager: string;
  operation: string;
  subresource: string;
  at: number | null;
  fields: string[];
}

/** One observation of an object of any kind. */
export interface SnapshotFact extends Observed {
  kind: 'snapshot';
  /** The newest timestamp inside the object, which was therefore saved no earlier. */
  latest: number | null;
  created?: number;
  generation?: number;
  owners?: OwnerReference[];
  /** The key of the CSV that the `olm.owner` labels name. */
  olmOwner?: string;
  /** The ClusterOperator that the `olm.clusteroperator.name` label names. */
  operator?: string;
  /** The keys of a ClusterOperator's `relatedObjects`, or of the APIServices that a CSV wants to own. */
  related?: string[];
  managers?: ManagedFieldsEntry[];
  conditions?: Condition[];
  /** A CSV's history, oldest first, ending in its present phase. A log line, an event or a row has only that phase. */
  phases?: CsvPhase[];
  /** What a CSV needs and lacks, from its `requirementStatus`, as in `CustomResourceDefinition NAME: MESSAGE`. */
  unmetRequirements?: string[];
  /** The hashes of the object's fields, as in `Write.shape`. */
  shape?: string;
  /** As in `StatusFact`. Only a CSV's phase that comes from an event or from the rows of a watch has these. */
  ago?: number;
  batch?: string;
  /** The event that shows the phase happened `count` times, over a `duration` that ends at `at`. */
  repeats?: { count: number; duration: number };
  /** Only some fields were recovered, from YAML that had lost its line breaks. */
  isRecovered?: true;
  /** The object is the Infrastructure, and its `controlPlaneTopology` is SingleReplica. */
  isSingleReplica?: true;
}

/** A note is a Kubernetes event or a log line about an object. */
export interface NoteFact extends Dated {
  kind: 'note';
  object: string;
  /** What it reports: any `event`, a `conflict` ("the object has been modified"), or a `rewrite` ("Updating …"). */
  topic: 'event' | 'conflict' | 'rewrite';
  reason: string;
  message: string;
  /** An event that Kubernetes merged happened `count` times, from `first` until `at`. */
  count: number;
  first?: number;
  /** Numbers equal log lines within one second, so that they are not taken for copies of one fact. */
  order: number;
  /** For a conflict in a table of events: how long before the table it last happened, and for how long it went on. */
  ago?: number;
  duration?: number;
}

/** What a source records: every write, every change of a condition, or all that a live watch receives. */
export type CoverageSignal = 'writes' | 'conditions' | 'watch';

/** A span of time in which a source was recording, and so would have shown what happened. */
export interface CoverageFact extends Span, Dated {
  kind: 'coverage';
  signal: CoverageSignal;
  /** A gap of up to this length before the span is taken as a quiet period, not as missing data. */
  slack: number;
  /** The resources that a `watch` covered. Older releases named none, and meant the operators and the ClusterVersion. */
  resources?: string[];
}

/** Finds when a live watch of the resource ran. */
export function findWatchedSpans(facts: readonly CoverageFact[], resource: string): Span[] {
  const coversResource = ({ signal, resources = [CLUSTER_OPERATORS, CLUSTER_VERSIONS] }: CoverageFact): boolean =>
    signal === 'watch' && resources.includes(resource);
  return mergeSpans(facts.filter(coversResource));
}

/** The names of all objects of one resource in one namespace. An object that is not listed did not exist. */
export interface ListingFact extends Dated {
  kind: 'listing';
  resource: string;
  namespace: string;
  names: string[];
}

/** A watch reported that the object was deleted. `order` is its last `resourceVersion`, or 0 if that is unknown. */
export interface DeletionFact extends Dated {
  kind: 'deletion';
  object: string;
  order: number;
  /** The `deletionTimestamp` or the newest other time in the object, which was therefore deleted no earlier. */
  latest: number | null;
}

/** A time that helps to date other facts. */
export interface ClockFact extends Dated {
  kind: 'clock';
  /** The time is of a `capture` such as a must-gather, of a line `nearby`, or `given` with `--at`. */
  basis: 'capture' | 'nearby' | 'given';
}

export type FactContent =
  | StatusFact
  | SnapshotFact
  | NoteFact
  | QuoteFact
  | CoverageFact
  | ListingFact
  | DeletionFact
  | ClockFact
  | ContextFact
  | CountsFact
  | RefusalFact
  | ExcerptFact;
export type WithSource<F> = F & SourceLocation;
export type Fact = WithSource<FactContent>;

/** Equal facts have the same `id`. `storedIn` is the batch of its row, which with `live` says which capture it is in. */
export type StoredFact = Fact & Foldable & { id: number; storedIn: number; live: boolean };

/** Receives what a reader finds. */
export interface FactSink {
  write(write: Write): void;
  fact(fact: Fact): void;
  /** A reader passes the same `LeafText` for as long as it remembers the field, whichever object has it. */
  fields(owner: FieldOwner, texts: readonly LeafText[]): void;
  plainWrites?: PlainWriteSink;
}
