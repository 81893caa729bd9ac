// What is derived from a cluster's facts: the input of the rules and of the charts.
import type {
  ListingFact,
  NoteFact,
  Signal,
  SnapshotFact,
  Source,
  Sourced,
  Status,
  StatusFact,
  Update,
  Version,
} from './facts';
import type { Writer } from './objects';
import type { Span } from './time';

/** A stretch of time in which a condition kept its status. */
export interface Run extends Source {
  status: Status;
  reason: string;
  message: string;
  /** Both are null where the source has no clock. `to` is as far as the status is known to have held. */
  from: number | null;
  to: number | null;
  /** How long it had held, where that is known without a clock. */
  age: number | null;
  precision: number;
  /** It began with a counted transition. */
  changed: boolean;
  /** Changes before it that the data proves and does not show. */
  unseen: number;
  auditId?: string;
}

export interface VersionRun extends Source {
  /** The entry named `operator`. */
  version: string | null;
  all: Version[];
  from: number | null;
  to: number | null;
}

export interface Operator extends Source {
  name: string;
  object: string;
  conditions: { type: string; runs: Run[] }[];
  /** Empty where no source shows versions. */
  versions: VersionRun[];
  /** The dated looks, oldest first: a run has only its last message, and a window may end before that. */
  looks: StatusFact[];
  /** Some source shows all its conditions, with reasons. */
  whole: boolean;
}

export const runsOf = (operator: Pick<Operator, 'conditions'> | null, type: string): Run[] =>
  operator?.conditions.find((condition) => condition.type === type)?.runs ?? [];

export const lastRun = (operator: Pick<Operator, 'conditions'> | null, type: string): Run | undefined =>
  runsOf(operator, type).at(-1);

export const durationOf = (run: Run): number | null =>
  run.from === null || run.to === null ? run.age : run.to - run.from;

/** The three conditions that every operator owes, each with the status that calls for a look. */
export const LANES = [
  { type: 'Available', bad: 'False' },
  { type: 'Progressing', bad: 'True' },
  { type: 'Degraded', bad: 'True' },
] as const;

/** A stored record, in words. */
export interface Proof extends Source {
  at: number | null;
  text: string;
  auditId?: string;
}

/** A pattern in one object's writes, small enough to keep and to cut to any window. */
export interface Episode {
  kind: string;
  /** Which form of the pattern; the rule gives these their meaning. */
  form: string;
  object: string;
  writers: Writer[];
  /** When each round, no-op or conflict began. */
  beats: number[];
  /** Fights: how long each round's answer took. */
  replies: number[];
  /** Fights: each field that flips, with the value that each writer gives it. */
  flips: { field: string; values: string[] }[];
  /** The first records, and then a sample. */
  proofs: Proof[];
}

export interface Model {
  /** From the first to the last time in the data. */
  range: Span | null;
  operators: Operator[];
  /** The ClusterVersion. */
  release: (Operator & { history: Update[] }) | null;
  /** Each object's snapshots, oldest first. */
  snapshots: Map<string, Sourced<SnapshotFact>[]>;
  /** When the saved objects are taken to have been saved. */
  savedAt: number | null;
  listings: Sourced<ListingFact>[];
  notes: Sourced<NoteFact>[];
  /** `conditions` is all time in which some source would have shown a change; `watch`, the part a watch saw. */
  coverage: Record<Signal, Span[]>;
  episodes: Episode[];
  assumptions: string[];
}
