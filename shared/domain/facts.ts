// What readers make and the store keeps. Facts are stored as they are written here: see docs/storage.md before a change.
import type { Span } from '../lib/spans';

export interface SourceLocation {
  path: string;
  line: number;
}

/** A completed create, update, patch or delete. */
export interface Write extends SourceLocation {
  at: number;
  latency: number | null;
  auditId: string;
  /** Hash of what makes two log lines one request, if they lie within seconds of each other. */
  request: number;
  verb: string;
  user: string;
  manager: string;
  object: string;
  subresource: string;
  /** 0 where the record has no response code. */
  code: number;
  sentVersion: string | null;
  resultVersion: string | null;
  /** Hashes of the body's fields (see `shapes.ts`), where the log has a body. */
  shape: string | null;
  /** The shape is of a patch: it says nothing of the fields that it leaves out. */
  partial: boolean;
  /** Leases, events, reviews and the like: counted, never judged. */
  heartbeat: boolean;
}

export const isAccepted = (write: Write): boolean => write.code < 300;

/** The text behind one entry of a shape. Only fields that differ between an object's shapes are stored. */
export interface FieldText {
  object: string;
  leaf: string;
  name: string;
  value: string;
}

export type ConditionStatus = 'True' | 'False' | 'Unknown';

export interface Condition {
  type: string;
  status: ConditionStatus;
  reason: string;
  message: string;
  /** `lastTransitionTime`. */
  since?: number;
  /** How long it had held, where a table gives that and no clock. */
  age?: number;
  /** The source reports a change, not a state; `before` is the earlier status, if it says. */
  change?: { before?: ConditionStatus; repeats?: number };
}

export interface OperandVersion {
  name: string;
  version: string;
}

export interface UpdateHistoryEntry {
  version: string;
  completed: boolean;
  from: number | null;
  to: number | null;
}

/** The kind of source. Each is ordered on its own before they are merged, since each has its own clock. */
export type SourceKind = 'object' | 'audit' | 'watch' | 'log' | 'monitor' | 'event' | 'span' | 'metric' | 'text';

interface Dated {
  /** Null where the source has no clock: a pasted table, a saved object. */
  at: number | null;
  /** The source gave no year. Times lie in `PLACEHOLDER_YEAR` until the model sees what is around them. */
  yearless?: boolean;
}

/** A leap year, so that 29 February has a place. */
export const PLACEHOLDER_YEAR = 2000;

/** One look at a ClusterOperator or the ClusterVersion. */
export interface StatusFact extends Dated {
  kind: 'status';
  object: string;
  via: SourceKind;
  /** The status is known to have held from `at` up to here. */
  until?: number;
  /** Without a clock: how long before the paste it happened. */
  ago?: number;
  precision: number;
  /** `resourceVersion` for objects, else the place within the source. */
  order: number;
  /** Tells equal rows of different pastes apart, where no time does. */
  batch?: string;
  /** Of the write whose body this is. */
  auditId?: string;
  conditions: Condition[];
  /** Absent where the source does not show versions; empty where it shows that there are none. */
  versions?: OperandVersion[];
  /** ClusterVersion only, newest first. */
  history?: UpdateHistoryEntry[];
}

export interface OwnerReference {
  /** The owner's key, if it lives in the owned object's namespace. */
  object: string;
  uid: string;
}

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

/** One look at any object. */
export interface SnapshotFact extends Dated {
  kind: 'snapshot';
  object: string;
  via: SourceKind;
  order: number;
  /** The newest past time inside the object: it was saved no earlier. */
  latest: number | null;
  created?: number;
  generation?: number;
  owners?: OwnerReference[];
  /** The CSV that the `olm.owner` labels name. */
  olmOwner?: string;
  /** From the `olm.clusteroperator.name` label. */
  operator?: string;
  /** A ClusterOperator's related objects, or the APIServices that a CSV wants to own. */
  related?: string[];
  managers?: ManagedFieldsEntry[];
  conditions?: Condition[];
  /** A CSV's history, oldest first, ending in its present phase. */
  phases?: CsvPhase[];
  shape?: string;
}

/** An event or a log line about an object. */
export interface NoteFact extends Dated {
  kind: 'note';
  object: string;
  topic: 'event' | 'conflict' | 'rewrite';
  reason: string;
  message: string;
  /** A merged event happened `count` times from `first` up to `at`. */
  count: number;
  first?: number;
  /** Tells equal lines of one second apart. */
  order: number;
}

export type CoverageSignal = 'writes' | 'conditions' | 'watch';

/** Time in which a source would have shown what happened. Spans within `slack` of each other are one. */
export interface CoverageFact extends Span, Dated {
  kind: 'coverage';
  signal: CoverageSignal;
  slack: number;
}

/** All objects of a resource in a namespace: what it lacks did not exist. */
export interface ListingFact extends Dated {
  kind: 'listing';
  resource: string;
  namespace: string;
  names: string[];
}

/** A time to read other facts by: of a capture, of a dated line nearby, from `--at`, or of the import. */
export interface ClockFact extends Dated {
  kind: 'clock';
  basis: 'capture' | 'nearby' | 'given' | 'import';
}

export type FactContent = StatusFact | SnapshotFact | NoteFact | CoverageFact | ListingFact | ClockFact;
export type WithSource<F> = F & SourceLocation;
export type Fact = WithSource<FactContent>;

/** Where readers put what they find. */
export interface FactSink {
  write(write: Write): void;
  fact(fact: Fact): void;
  field(field: FieldText): void;
}
