// Lays out the versions chart, which shows as bars which version each operator reported when.
import type { OperatorTimeline, Overview } from '../api/overview-responses';
import { groupBy } from '../lib/lists';
import { MINUTE, spansOverlap, type Span } from '../lib/time';
import { createTimeScale } from './time-axis';

const MIN_BAR_WIDTH_PX = 6;
const LABEL_CHARACTER_WIDTH_PX = 7;

export interface VersionBar {
  from: number | null;
  to: number | null;
  label: string;
  /** The name of the bar's colour in the palette. */
  tone: 'old' | 'target' | 'missing' | 'lagging';
}

export interface VersionRow {
  /** Operators that have had the same version all along share a row. */
  names: string[];
  bars: VersionBar[];
}

function buildBars(versions: OperatorTimeline['versions'], target: string | null, hasFinding: boolean): VersionBar[] {
  return versions.flatMap(({ version, from, to }, index): VersionBar[] => {
    const isLatest = index === versions.length - 1;
    // An operator is created a moment before it first reports a version, which is not worth a bar.
    const isStartingUp = index === 0 && !isLatest && (to ?? 0) - (from ?? 0) <= MINUTE;
    if (version === null) return isStartingUp ? [] : [{ from, to, label: 'no version', tone: 'missing' }];
    if (isLatest && hasFinding) return [{ from, to, label: `${version}, lagging`, tone: 'lagging' }];
    return [{ from, to, label: version, tone: version === target ? 'target' : 'old' }];
  });
}

const isFaulty = ({ bars }: VersionRow): boolean => bars.at(-1)?.tone === 'missing' || bars.at(-1)?.tone === 'lagging';
const getUpdateTime = ({ bars }: VersionRow): number => (bars.length > 1 ? (bars.at(-1)?.from ?? 0) : Number.MAX_VALUE);
const compareRows = (a: VersionRow, b: VersionRow): number =>
  Number(isFaulty(b)) - Number(isFaulty(a)) || getUpdateTime(a) - getUpdateTime(b) || a.names.length - b.names.length;

/** Rows with a problem come first, then operators in the order in which they were updated, and then the rest. */
export function buildVersionRows({ operators, report: { cluster, findings } }: Overview): VersionRow[] {
  const target = cluster.target ?? cluster.version;
  const flagged = new Set(findings.filter(({ needs }) => needs.signal === 'versions').map(({ operator }) => operator));
  const rows = operators
    .filter(({ versions }) => versions.length > 0)
    .map(({ name, versions }) => ({ names: [name], bars: buildBars(versions, target, flagged.has(name)) }));
  const groups = groupBy(rows, (row) => (row.bars.length > 1 || isFaulty(row) ? row : row.bars[0]?.label));
  return [...groups.values()]
    .map((group) => ({ names: group.flatMap(({ names }) => names), bars: group[0]?.bars ?? [] }))
    .toSorted(compareRows);
}

/** Turns the ClusterVersion's history into bars, oldest first: one for each update, and one for the time after it. */
export function buildHistoryBars({ history, window }: Overview): VersionBar[] {
  const newestFirst = history.flatMap(({ version, completed, from, to }, index): VersionBar[] => {
    if (!version) return [];
    const nextStart = history[index - 1]?.from ?? window?.to ?? null;
    const verb = index === history.length - 1 ? 'installing' : 'updating to';
    const during: VersionBar = { from, to: to ?? nextStart, label: `${verb} ${version}`, tone: 'old' };
    const after: VersionBar = { from: to, to: nextStart, label: version, tone: index === 0 ? 'target' : 'old' };
    if (!completed) return [during];
    return from === null ? [after] : [after, during];
  });
  return newestFirst.toReversed();
}

/** `outside` puts the label to the left of a lone bar that is too narrow for it, such as that of a single snapshot. */
type PlacedBar = VersionBar & { left: number; width: number; labelOutside: boolean };

/** Positions the bars in a row. If any has no times, they all get the same width. */
export function placeBars(bars: readonly VersionBar[], axis: Span | null, rowWidth: number): PlacedBar[] {
  if (!axis || bars.some(({ from, to }) => from === null || to === null)) {
    const width = rowWidth / bars.length - 1;
    return bars.map((bar, index) => ({ ...bar, left: (index * rowWidth) / bars.length, width, labelOutside: false }));
  }
  const toX = createTimeScale(axis, rowWidth);
  const visible = bars.filter(({ from, to }) => spansOverlap({ from: from ?? 0, to: to ?? 0 }, axis));
  return visible.map((bar) => {
    const left = Math.min(toX(bar.from ?? 0), rowWidth - MIN_BAR_WIDTH_PX);
    const width = Math.max(toX(bar.to ?? 0) - left - 1, MIN_BAR_WIDTH_PX);
    const labelFits = width >= LABEL_CHARACTER_WIDTH_PX * bar.label.length;
    return { ...bar, left, width, labelOutside: visible.length === 1 && !labelFits && left > width };
  });
}
