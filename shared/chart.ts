// Geometry and colours of the timelines, for the pages and for the pictures that are made without a browser.
import { isAlarm } from './findings';
import { byText, groupBy, sum } from './lists';
import { LANES, runsOf } from './model';
import type { Finding } from './report';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND, formatTime, gapsIn, overlaps, parseTime, type Span } from './time';
import type { OperatorLanes, Overview } from './views';

const series = ['#3d7fd9', '#12a594', '#9b6bd6', '#d9a012', '#d6609b', '#6f9e2e', '#4db6e2', '#b5764a'];
const signals = {
  Available: '#e03131',
  Degraded: '#f08c00',
  Progressing: '#339af0',
  unknown: '#9775fa',
  other: '#9aa3ad',
  series,
};
export const PALETTES = {
  light: {
    ...signals,
    page: '#ffffff',
    text: '#1a1d21',
    dim: '#565e68',
    grid: '#e3e6ea',
    fine: '#dcefe2',
    hatch: '#c4c9d0',
    old: '#dfe3e8',
    target: '#bfe5cb',
    missing: '#ffc2c2',
    lagging: '#ffd9a0',
  },
  dark: {
    ...signals,
    Available: '#ff5c5c',
    page: '#1b1e23',
    text: '#e6e8eb',
    dim: '#a4acb6',
    grid: '#31363e',
    fine: '#22382c',
    hatch: '#4a515b',
    old: '#383e47',
    target: '#25573a',
    missing: '#7d2a2a',
    lagging: '#70480f',
  },
};
export type Palette = (typeof PALETTES)['light'];

/** A blip is never drawn narrower than this, at any zoom. */
const THINNEST = 3;

export type Scale = (at: number) => number;

export const scaleOf =
  ({ from, to }: Span, width: number): Scale =>
  (at) =>
    ((Math.min(Math.max(at, from), to) - from) / (to - from || 1)) * width;

export function padded({ from, to }: Span, share: number, least = SECOND): Span {
  const pad = Math.round(Math.max((to - from) * share, least));
  return { from: from - pad, to: to + pad };
}

export const formatZoom = ({ from, to }: Span): string => `${formatTime(from)}~${formatTime(to)}`;

export function parseZoom(text = ''): Span | null {
  const [from = null, to = null] = text.split('~').map(parseTime);
  return from !== null && to !== null && from < to ? { from, to } : null;
}

/** The time axis: the zoom if there is one, else where something happened. Null if the data has no times. */
export function axisOf({ focus }: Overview, zoom: string | undefined): Span | null {
  return parseZoom(zoom) ?? (focus && (focus.to > focus.from ? focus : padded(focus, 0, MINUTE)));
}

const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((n) => n * MILLISECOND),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((n) => n * unit)),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 7, 14, 30, 90, 365, 3650].map((n) => n * DAY),
];

/** The smallest round step that cuts the span into at most `most` parts. */
export const stepFor = ({ from, to }: Span, most: number): number =>
  STEPS.find((step) => (to - from) / step <= most) ?? 36_500 * DAY;

export function ticksOf(axis: Span, width: number): { at: number; label: string }[] {
  const step = stepFor(axis, Math.max(2, width / 95));
  const first = Math.ceil(axis.from / step) * step;
  return Array.from({ length: Math.max(0, Math.floor((axis.to - first) / step) + 1) }, (_, index) => {
    const at = first + index * step;
    const iso = new Date(at / MILLISECOND).toISOString();
    const time = iso.slice(11, step < SECOND ? 23 : step < MINUTE ? 19 : 16);
    return { at, label: step >= DAY ? iso.slice(0, 10) : at % DAY === 0 && step >= MINUTE ? iso.slice(5, 10) : time };
  });
}

/** One path for many spans. Bars that touch are joined, so its size is bounded by the width, not by the data. */
export function barsPath(
  spans: readonly Span[],
  axis: Span,
  width: number,
  y: number,
  height: number,
  thinnest = THINNEST,
): string {
  const x = scaleOf(axis, width);
  const bars: [left: number, right: number][] = [];
  for (const span of spans) {
    if (!overlaps(span, axis)) continue;
    const left = Math.min(x(span.from), width - thinnest);
    const right = Math.max(x(span.to), left + thinnest);
    const last = bars.at(-1);
    if (last && left >= last[0] && left <= last[1]) last[1] = Math.max(last[1], right);
    else bars.push([left, right]);
  }
  return bars
    .map(([left, right]) => `M${left.toFixed(1)} ${y}H${right.toFixed(1)}v${height}H${left.toFixed(1)}z`)
    .join('');
}

export const datedSpans = (runs: readonly { from: number | null; to: number | null }[]): Span[] =>
  runs.flatMap(({ from, to }) => (from === null || to === null ? [] : [{ from, to }]));

export const ROW = 18;
const LANE = 5;

export interface Shape {
  fill: 'fine' | 'unknown' | 'gap' | (typeof LANES)[number]['type'];
  path: string;
}

/** A row's three lanes, top to bottom as in `LANES`. `blind` is time that a watch missed. */
export function laneShapes(
  operator: OperatorLanes,
  axis: Span,
  width: number,
  blind: readonly Span[],
  scale = 1,
): Shape[] {
  const lanes = LANES.map(({ type, bad }, index) => {
    const runs = runsOf(operator, type);
    const bars = (spans: Span[], thinnest?: number): string =>
      barsPath(spans, axis, width, (1 + index * LANE) * scale, LANE * scale, thinnest);
    const having = (wanted: string): Span[] => datedSpans(runs.filter(({ status }) => status === wanted));
    const gaps = [...gapsIn(datedSpans(runs), axis), ...blind].toSorted((a, b) => a.from - b.from);
    return { type, gap: bars(gaps, 0), unknown: bars(having('Unknown')), bad: bars(having(bad)) };
  });
  // All is first drawn as fine. Whatever is not known to be so is then drawn over it.
  return [
    { fill: 'fine', path: barsPath([axis], axis, width, scale, LANES.length * LANE * scale) },
    { fill: 'gap', path: lanes.map(({ gap }) => gap).join('') },
    { fill: 'unknown', path: lanes.map(({ unknown }) => unknown).join('') },
    ...lanes.map(({ type, bad }) => ({ fill: type, path: bad })),
  ];
}

/** Between the first and the last time that a watch ran, the time that nothing saw. */
export function blindSpans({ coverage: { watch, conditions } }: Overview): Span[] {
  const [first, last] = [watch[0], watch.at(-1)];
  return first && last ? gapsIn(conditions, { from: first.from, to: last.to }) : [];
}

const transitionsOf = (operator: OperatorLanes): number =>
  sum(LANES.map(({ type }) => runsOf(operator, type).filter(({ changed }) => changed).length));

export interface OperatorRow {
  operator: OperatorLanes;
  alarms: Finding[];
  transitions: number;
}

/** Troubled operators first, in the order of their worst finding; then those that changed; then the rest by name. */
export function operatorRows({ operators, report }: Overview): OperatorRow[] {
  const alarms = groupBy(report.findings.filter(isAlarm), ({ operator }) => operator);
  const order = [...alarms.keys()];
  const rank = ({ operator, transitions }: OperatorRow): number =>
    alarms.has(operator.name) ? order.indexOf(operator.name) : order.length + (transitions > 0 ? 0 : 1);
  return operators
    .map((operator) => ({ operator, alarms: alarms.get(operator.name) ?? [], transitions: transitionsOf(operator) }))
    .toSorted((a, b) => rank(a) - rank(b) || byText(a.operator.name, b.operator.name));
}

export interface VersionBar {
  from: number | null;
  to: number | null;
  label: string;
  tone: 'old' | 'target' | 'missing' | 'lagging';
}

export interface VersionRow {
  /** Operators that never changed and stand at the same version share a row. */
  names: string[];
  bars: VersionBar[];
}

export function versionRows({ operators, report }: Overview): VersionRow[] {
  const { target, version } = report.cluster;
  const lagging = new Set(
    report.findings.filter(({ kind }) => kind === 'version-lagging').map(({ operator }) => operator),
  );
  const rows = operators
    .filter(({ versions }) => versions.length > 0)
    .map(({ name, versions }) => ({
      names: [name],
      // An operator is created a moment before it first reports; that is no rollout.
      bars: versions
        .filter(
          (run, index) =>
            run.version !== null || index > 0 || versions.length === 1 || (run.to ?? 0) - (run.from ?? 0) > MINUTE,
        )
        .map((run): VersionBar => {
          const behind = lagging.has(name) && run === versions.at(-1);
          const tone =
            run.version === null
              ? 'missing'
              : behind
                ? 'lagging'
                : run.version === (target ?? version)
                  ? 'target'
                  : 'old';
          return {
            from: run.from,
            to: run.to,
            label: run.version === null ? 'no version' : behind ? `${run.version}, lagging` : run.version,
            tone,
          };
        }),
    }));
  const troubled = ({ bars }: VersionRow): boolean => /missing|lagging/.test(bars.at(-1)?.tone ?? '');
  const groups = groupBy(rows, (row) => (row.bars.length > 1 || troubled(row) ? row : row.bars[0]?.label));
  const arrival = ({ bars }: VersionRow): number => (bars.length > 1 ? (bars.at(-1)?.from ?? 0) : Number.MAX_VALUE);
  return [...groups.values()]
    .map((same) => ({ names: same.flatMap(({ names }) => names), bars: same[0]?.bars ?? [] }))
    .toSorted(
      (a, b) => Number(troubled(b)) - Number(troubled(a)) || arrival(a) - arrival(b) || a.names.length - b.names.length,
    );
}

/** The ClusterVersion's history as bars: each update, and the rest after it. */
export function historyBars({ history, window }: Overview): VersionBar[] {
  return history
    .flatMap(({ version, completed, from, to }, index): VersionBar[] => {
      const next = history[index - 1]?.from ?? window?.to ?? null;
      const verb = index === history.length - 1 ? 'installing' : 'updating to';
      const moving: VersionBar = { from, to: to ?? next, label: `${verb} ${version}`, tone: 'old' };
      const resting: VersionBar = { from: to, to: next, label: version, tone: index === 0 ? 'target' : 'old' };
      return version ? (completed ? (from === null ? [resting] : [resting, moving]) : [moving]) : [];
    })
    .toReversed();
}

/** Where each bar stands. A last bar too thin for its label, as from one snapshot, has it to its left. Without times, bars share the row. */
export function placeBars(
  bars: readonly VersionBar[],
  axis: Span | null,
  width: number,
): (VersionBar & { left: number; width: number; outside: boolean })[] {
  if (!axis || bars.some(({ from, to }) => from === null || to === null)) {
    return bars.map((bar, index) => ({
      ...bar,
      left: (index * width) / bars.length,
      width: width / bars.length - 1,
      outside: false,
    }));
  }
  const x = scaleOf(axis, width);
  const visible = bars.filter(({ from, to }) => overlaps({ from: from ?? 0, to: to ?? 0 }, axis));
  return visible.map((bar) => {
    const left = Math.min(x(bar.from ?? 0), width - 6);
    const size = Math.max(x(bar.to ?? 0) - left - 1, 6);
    return { ...bar, left, width: size, outside: visible.length === 1 && size < 7 * bar.label.length && left > size };
  });
}
