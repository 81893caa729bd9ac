// The model is what is derived from a cluster's facts, for the rules and the charts. Times are microseconds.
import { countBelow, isAscending } from '../lib/lists';
import type { OperatorTimeline, TimelineInterval } from '../api/overview-responses';
import { enclosingSpan, spanContains, type Span } from '../lib/time';
import type { ContextEvent } from './context-events';
import type {
  CoverageSignal,
  FactContent,
  ListingFact,
  NoteFact,
  SnapshotFact,
  SourceLocation,
  StatusFact,
  SubjectDetails,
  UpdateHistoryEntry,
  WithSource,
} from './facts';
import type { ExcerptFact } from './log-excerpts';
import type { InstallFailure, Quote } from './quotes';
import type { Foldable } from './repeated-saves';
import type { ApiServer } from './writes/api-servers';
import type { RefusalFact } from './writes/refusals';
import type { CountedHour } from './writes/request-counts';
import type { Writer } from './writes/writers';

/** A fact with its ID and its capture's ID, and with the times that it gets from that capture. */
export type Captured<F> = WithSource<F> &
  Foldable & {
    id: number;
    capture: number;
    /** For an object without a time: it was saved no earlier than `from`, which may be 0, and is read as of `to`. */
    saved?: Span;
    /** Nothing in its capture has a time, and this is the capture's assumed place among the others. */
    assumedAt?: number;
    /** For a CSV from a live watch: until when that watch would have reported a change. */
    watchedUntil?: number;
    /** When a watch reported that this object was deleted. */
    deletedAt?: number;
  };
export type CapturedFact = Captured<FactContent>;

/** A time in which a condition kept its status. */
export type ConditionInterval = TimelineInterval & {
  /** The audit ID of the write that began it, if one is known. */
  auditId?: string;
  /** The quote that gives the status, if nothing else shows it. */
  quote?: Pick<Quote, 'sentence' | 'speaker'>;
};
/** A time in which an operator kept its version. The fields of both intervals are described in api/responses.ts. */
export type VersionInterval = OperatorTimeline['versions'][number];

/** An object's conditions over time. The source location is that of its latest status. */
export interface Subject extends SourceLocation {
  name: string;
  object: string;
  conditions: { type: string; intervals: ConditionInterval[] }[];
  /** Of all its observations together, the later winning. */
  details: SubjectDetails;
  /**
   * The dated and saved facts, oldest first, with repeated saves folded. An interval has only its last message, and a
   * window may need an earlier one.
   */
  observations: Captured<StatusFact>[];
  /** When a change of its conditions would have been recorded. */
  watched: Span[];
  deletedAt?: number;
  /** At least one source shows all of its conditions, with their reasons. */
  hasFullStatus: boolean;
  /** It was last seen in a file that does not say when it was saved, so its state may have lasted any time longer. */
  hasEstimatedEnd: boolean;
}

/** A ClusterOperator or the ClusterVersion over time. */
export interface Operator extends Subject {
  /** Empty if no source shows versions. */
  versions: VersionInterval[];
}

type WithConditions = Pick<Subject, 'conditions'>;

export const conditionIntervals = (subject: WithConditions | null, type: string): ConditionInterval[] =>
  subject?.conditions.find((condition) => condition.type === type)?.intervals ?? [];

export const latestInterval = (subject: WithConditions | null, type: string): ConditionInterval | undefined =>
  conditionIntervals(subject, type).at(-1);

/** The last time at which any of its conditions is known, or null if no source of them has a clock. */
export const findLastSeen = (subject: WithConditions | null): number | null =>
  enclosingSpan(subject?.conditions.map(({ intervals }) => intervals.findLast(({ to }) => to !== null)?.to) ?? [])
    ?.to ?? null;

export const intervalDuration = ({ from, to, age }: Pick<ConditionInterval, 'from' | 'to' | 'age'>): number | null =>
  from === null || to === null ? age : to - from;

/** The three conditions that every ClusterOperator must report, each with the status that may mean trouble. */
export const CORE_CONDITIONS = [
  { type: 'Available', badStatus: 'False' },
  { type: 'Progressing', badStatus: 'True' },
  { type: 'Degraded', badStatus: 'True' },
] as const;

/** Every cluster has more operators than this, so data that has fewer shows only a selection. */
export const MIN_OPERATORS_IN_FULL_LIST = 10;

export interface ClusterModel {
  /** From the first to the last time in the data. */
  range: Span | null;
  operators: Operator[];
  clusterVersion: (Operator & { history: UpdateHistoryEntry[] }) | null;
  /** What the cluster-version operator said about operators, oldest first. */
  quotes: Quote[];
  installFailure: InstallFailure | null;
  /** The nodes, pools, pods and other objects of `SUBJECT_KINDS`, by object key. */
  subjects: Map<string, Subject>;
  /** Each object's snapshots, oldest first, by object key. Saves that follow each other unchanged are folded. */
  snapshots: Map<string, Captured<SnapshotFact>[]>;
  /** The times as of which the objects that have no time of their own are read. */
  saveTimes: number[];
  listings: WithSource<ListingFact>[];
  notes: WithSource<NoteFact>[];
  /** Oldest first. */
  context: WithSource<ContextEvent>[];
  /** From APIRequestCounts. Copies of an hour are all here, and no window cuts them: see `selectCountedHours`. */
  countedHours: CountedHour[];
  /** Those of the oldest capture come first. A previous log has the time of its capture. */
  excerpts: Captured<ExcerptFact>[];
  /** The server's messages for refused writes, by `refusalGroupKey`, in the order of their logs. */
  refusals: Map<string, WithSource<RefusalFact>[]>;
  /** When an audit log recorded `writes`, when any source recorded `conditions`, and when a live `watch` ran. */
  coverage: Record<CoverageSignal, Span[]>;
  /** By API server, when an audit log recorded the writes to its resources. */
  writeCoverage: Record<ApiServer, Span[]>;
  /** When CI intervals would have recorded a change even of an operator that the data never names. */
  unnamedOperatorCoverage: Span[];
  episodes: Episode[];
  /** Sentences for the report that say what had to be guessed, such as a missing year. */
  assumptions: string[];
}

/** Finds an operator, the ClusterVersion or another subject by its key. */
export const findSubject = (
  { subjects, operators, clusterVersion }: ClusterModel,
  object: string,
): Subject | undefined =>
  subjects.get(object) ?? [...operators, clusterVersion].find((operator) => operator?.object === object) ?? undefined;

/** A record that supports a finding: where it was read, when it happened, and a sentence that says what it shows. */
export interface Evidence extends SourceLocation {
  at: number | null;
  text: string;
  auditId?: string;
}

/**
 * A repeating pattern that a rule found in one object's writes, such as the rounds of a fight. It is far smaller than
 * the writes, so it is cached, and it can be cut to any window.
 */
export interface Episode<Detail = unknown> {
  ruleKind: string;
  object: string;
  writers: Writer[];
  /** When each repetition began, oldest first. */
  times: number[];
  /** How long each repetition lasted, which is negative if two clocks differ by more. Empty where a repetition is a single write. */
  durations: number[];
  /** The writes of the first repetitions, and a sample of the later ones. */
  evidence: Evidence[];
  /** It was found in all of its object's writes at once, so the scans of single hours may have found parts of it too. */
  isOfWholeHistory?: true;
  /** Whatever else the rule needs to know. Only that rule reads it, and it must be plain JSON. */
  detail: Detail;
}

/** Returns a function that keeps the numbers of a list whose counterparts in `times` lie in the window. */
function createClipper(times: readonly number[], window: Span): (numbers: number[]) => number[] {
  // Clocks that differ can leave a few times out of order. Without those, even a very long list is quick to cut.
  if (!isAscending(times)) return (numbers) => numbers.filter((_, index) => spanContains(window, times[index] ?? NaN));
  const [start, end] = [countBelow(times, window.from), countBelow(times, Math.floor(window.to) + 1)];
  return (numbers) => (end - start === times.length ? numbers : numbers.slice(start, end));
}

export function clipEpisode<Detail>(episode: Episode<Detail>, window: Span): Episode<Detail> {
  const clip = createClipper(episode.times, window);
  const [times, durations] = [clip(episode.times), clip(episode.durations)];
  const evidence = episode.evidence.filter(({ at }) => at !== null && spanContains(window, at));
  // The evidence is only a sample of the records, so a short window may hold none of it.
  const [first] = episode.evidence;
  const text = 'The sampled records lie outside this window.';
  if (first && evidence.length === 0) evidence.push({ path: first.path, line: first.line, at: null, text });
  return { ...episode, times, durations, evidence };
}
