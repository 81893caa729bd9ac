// The rows of a timeline, apart from how they are drawn. The pages and the exported pictures draw the same rows.
import { sortBy, uniqBy } from 'es-toolkit';
import type { BriefOverview } from '../api/overview-responses';
import type { SourceLocation } from '../domain/facts';
import type { Severity } from '../domain/report';
import { findGaps, mergeSpans, type Span } from '../lib/time';
import { rankTone, type Tone } from './palette';
import type { ConditionTimeline } from './transitions';

/** What a lane shows, whether or not it has a time. */
interface Status {
  /** What is written on it, such as a condition's reason. */
  label: string;
  /** What the object is called meanwhile, such as "Degraded". */
  state: string;
  /** The first line of its tooltip, such as `Degraded=True`. */
  heading: string;
  message?: string;
  source?: SourceLocation;
}

/** A time in which something was wrong or was going on. */
export interface Bar extends Status, Span {
  tone: Tone;
  /** When another status is known to have begun. Until then this one is the latest known. */
  replacedAt?: number;
  /** Its length is worth telling, which that of a version is not. */
  hasDuration?: boolean;
  /** `from` is when it was first seen, and it may be any older. */
  startUnknown?: boolean;
  /** How far its times may be off. */
  precision?: number;
}

/** The latest status, where that has no time. One without a tone is fine. */
export interface UndatedStatus extends Status {
  tone?: Tone;
  /** How long it has held, if that is known without a clock. */
  age?: number | null;
}

export interface Lane {
  /** The lanes of a row with several are named, as after their conditions. */
  name?: string;
  /** When the data would have shown a bar. The rest is dotted. Null draws no line, where that is not known. */
  seen: Span[] | null;
  bars: Bar[];
  undated: UndatedStatus[];
  /** The times of changes that are marked with a tick. */
  ticks?: number[];
}

export interface ChartRow {
  /** Unique among the rows of a page, and without spaces. An object's main row has the object's key. */
  key: string;
  name: string;
  /** Stands under the name, such as the object's kind. */
  detail?: string;
  /** The key of the object, if the row is about one. */
  object?: string;
  /** That of its worst finding that needs attention. */
  severity?: Severity;
  lanes: Lane[];
  /** What the object is called while it is seen and has no bar, such as "Available". */
  fineState?: string;
  deletedAt?: number;
  /** What it is called once a fault is over, if that is not "Recovered". */
  recoveredState?: string;
  /** The conditions whose transitions are counted beside the row. */
  timeline?: ConditionTimeline;
  /** The rows that this one stands for. */
  folded?: ChartRow[];
}

/** What all rows of a cluster need to know of its data. */
export interface DataExtent {
  /** The last time in the data, at which a status without a time is taken to begin. */
  end: number;
  /** The times, between the first and the last moment of a live watch, in which no source recorded conditions. */
  watchGaps: Span[];
}

export function findDataExtent({ window, coverage: { watch, conditions } }: BriefOverview): DataExtent {
  const [first, last] = [watch[0], watch.at(-1)];
  const watchGaps = first && last ? findGaps(conditions, { from: first.from, to: last.to }) : [];
  return { end: window?.to ?? 0, watchGaps };
}

/** Keeps one of each label, worst first. What is fine is left out if anything is not. */
export function summariseUndated(statuses: UndatedStatus[], fineLabel: string): UndatedStatus[] {
  const notable = statuses.filter(({ tone }) => tone);
  if (notable.length === 0) return statuses.slice(0, 1).map((status) => ({ ...status, label: fineLabel }));
  return uniqBy(sortBy(notable, [({ tone = 'neutral' }) => rankTone(tone)]), ({ label }) => label);
}

export const NO_FAULT_SEEN = 'No fault seen';

/** One row that stands for several. Its line is solid where any of them was seen, and each bar names its own row. */
export function foldRows(key: string, name: string, rows: ChartRow[]): ChartRow {
  const nameRow = <S extends Status>(status: S, row: ChartRow): S => ({
    ...status,
    label: row.name,
    heading: `${row.name}: ${status.heading}`,
  });
  const lanes = rows.flatMap((row) => row.lanes.map((lane) => ({ row, ...lane })));
  const undated = lanes.flatMap(({ row, undated: own }) => own.map((status) => nameRow(status, row)));
  const lane: Lane = {
    seen: lanes.some(({ seen }) => seen) ? mergeSpans(lanes.flatMap(({ seen }) => seen ?? [])) : null,
    bars: lanes.flatMap(({ row, bars }) => bars.map((bar) => nameRow(bar, row))),
    undated: summariseUndated(undated, NO_FAULT_SEEN),
    ticks: lanes.flatMap(({ ticks = [] }) => ticks),
  };
  return {
    key,
    name,
    lanes: [lane],
    fineState: lane.seen ? NO_FAULT_SEEN : undefined,
    recoveredState: 'Fine again',
    folded: rows,
  };
}
