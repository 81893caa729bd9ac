// The table of how often each finding occurs across CI runs, and whether that changed between two sets of runs.
import { EmptyState } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { pick, upperFirst } from 'es-toolkit';
import { Suspense, lazy, useDeferredValue, type ComponentType } from 'react';
import type { Fleet } from '../../../shared/api/fleet-responses';
import { formatPercent, formatProportion } from '../../../shared/format/report-text';
import { useApi } from '../../lib/api-client';
import { isEmbedded } from '../../lib/environment';
import { clusterPath } from '../../lib/page-paths';
import { encodeUrlParams, useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { BugLink } from '../../ui/BugLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { Tag } from '../../ui/Tag';
import type { TrendChartProps } from './TrendChart';

export type FleetFinding = Fleet['findings'][number];

const CHANGE_LEVELS = { regression: 'critical', improvement: 'clear' } as const;
const TREND_SIZE = { width: isEmbedded ? 70 : 130, height: 34 };

const TrendNotLoaded = () => <small className="dimmed">Not loaded</small>;
/** recharts would be a quarter of the first load, and only this table uses it. */
const TrendChart = lazy<ComponentType<TrendChartProps>>(() =>
  import('./TrendChart').then(
    (module) => ({ default: module.TrendChart }),
    () => ({ default: TrendNotLoaded }),
  ),
);

export function useFleet(): UseQueryResult<Fleet> {
  return useApi('fleet', pick(useUrlState().params, ['labels', 'base', 'sample', 'to']));
}

function TrendLine({ proportions }: { proportions: (number | null)[] }) {
  // The table is shown first, because a chart in each row takes longer to draw than all the rest of the page.
  const isTableShown = useDeferredValue(true, false);
  const percentages = proportions.map((proportion) => (proportion === null ? 'not shown' : formatPercent(proportion)));
  return (
    <div role="img" style={TREND_SIZE} aria-label={`Oldest runs first: ${percentages.join(', ')}`}>
      <Suspense>{isTableShown && <TrendChart {...TREND_SIZE} proportions={proportions} />}</Suspense>
    </div>
  );
}

function renderFinding({ kind, subject, example, bug, ended }: FleetFinding) {
  const href = clusterPath(example.run) + encodeUrlParams({ finding: example.id });
  return (
    <>
      <AppLink title={`Open its latest run, ${example.run}`} href={href}>
        <strong>{kind}</strong>
      </AppLink>{' '}
      {ended && <span className="dimmed">for a while </span>}
      {bug && <BugLink bug={bug} label="known" />}
      <div className="dimmed message">{subject.replace(/^clusteroperator\//, '')}</div>
    </>
  );
}

const renderChange = ({ change }: FleetFinding) =>
  change && (
    <>
      {change.mark !== 'none' && <Tag level={CHANGE_LEVELS[change.mark]}>{upperFirst(change.mark)}</Tag>}{' '}
      {formatProportion(change.base, false)} → {formatProportion(change.sample, false)}
      <div className={change.significant ? undefined : 'dimmed'}>{change.text}</div>
    </>
  );

export function FleetFindingsTable({ fleet: { findings, runs } }: { fleet: Fleet }) {
  if (findings.length === 0) return <EmptyState title={runs.length > 0 ? 'No run has a warning' : 'No run matches'} />;
  const columns: Columns<FleetFinding> = {
    Finding: renderFinding,
    'Share of runs': ({ share: proportion }) => (
      <div className="nowrap">
        <strong>{formatProportion(proportion, false)}</strong>
        <div className="dimmed">{`95%: ${formatPercent(proportion.low)}–${formatPercent(proportion.high)}`}</div>
      </div>
    ),
    Trend: ({ trend }) => <TrendLine proportions={trend} />,
    'Base → sample': findings.some(({ change }) => change) && renderChange,
  };
  return <DataTable label="Findings across runs" rows={findings} columns={columns} initialRows={15} />;
}
