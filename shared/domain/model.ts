// What is derived from a cluster's facts: the input of the rules and of the charts.
import type { Span } from '../lib/spans';
import type { Episode } from './episodes';
import type {
  ConditionStatus,
  CoverageSignal,
  ListingFact,
  NoteFact,
  OperandVersion,
  SnapshotFact,
  SourceLocation,
  StatusFact,
  UpdateHistoryEntry,
  WithSource,
} from './facts';

/** A stretch of time in which a condition kept its status. */
export interface ConditionInterval extends SourceLocation {
  status: ConditionStatus;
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

export interface VersionInterval extends SourceLocation {
  /** The entry named `operator`. */
  version: string | null;
  all: OperandVersion[];
  from: number | null;
  to: number | null;
}

export interface Operator extends SourceLocation {
  name: string;
  object: string;
  conditions: { type: string; intervals: ConditionInterval[] }[];
  /** Empty where no source shows versions. */
  versions: VersionInterval[];
  /** The dated looks, oldest first: a run has only its last message, and a window may end before that. */
  observations: StatusFact[];
  /** Some source shows all its conditions, with reasons. */
  hasFullStatus: boolean;
}

export const conditionIntervals = (operator: Pick<Operator, 'conditions'> | null, type: string): ConditionInterval[] =>
  operator?.conditions.find((condition) => condition.type === type)?.intervals ?? [];

export const latestInterval = (
  operator: Pick<Operator, 'conditions'> | null,
  type: string,
): ConditionInterval | undefined => conditionIntervals(operator, type).at(-1);

export const intervalDuration = (run: Pick<ConditionInterval, 'from' | 'to' | 'age'>): number | null =>
  run.from === null || run.to === null ? run.age : run.to - run.from;

/** The three conditions that every operator owes, each with the status that calls for a look. */
export const CORE_CONDITIONS = [
  { type: 'Available', badStatus: 'False' },
  { type: 'Progressing', badStatus: 'True' },
  { type: 'Degraded', badStatus: 'True' },
] as const;

export interface ClusterModel {
  /** From the first to the last time in the data. */
  range: Span | null;
  operators: Operator[];
  /** The ClusterVersion. */
  clusterVersion: (Operator & { history: UpdateHistoryEntry[] }) | null;
  /** Each object's snapshots, oldest first. */
  snapshots: Map<string, WithSource<SnapshotFact>[]>;
  /** When the saved objects are taken to have been saved. */
  savedAt: number | null;
  listings: WithSource<ListingFact>[];
  notes: WithSource<NoteFact>[];
  /** `conditions` is all time in which some source would have shown a change; `watch`, the part a watch saw. */
  coverage: Record<CoverageSignal, Span[]>;
  episodes: Episode[];
  assumptions: string[];
}
