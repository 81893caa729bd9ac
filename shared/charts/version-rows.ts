import type { Overview } from '../api/responses';
import { groupBy } from '../lib/lists';
import { spansOverlap, type Span } from '../lib/spans';
import { MINUTE } from '../lib/time';
import { createTimeScale } from './time-axis';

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
  const x = createTimeScale(axis, width);
  const visible = bars.filter(({ from, to }) => spansOverlap({ from: from ?? 0, to: to ?? 0 }, axis));
  return visible.map((bar) => {
    const left = Math.min(x(bar.from ?? 0), width - 6);
    const size = Math.max(x(bar.to ?? 0) - left - 1, 6);
    return { ...bar, left, width: size, outside: visible.length === 1 && size < 7 * bar.label.length && left > size };
  });
}
