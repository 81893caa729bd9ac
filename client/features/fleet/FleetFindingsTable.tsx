// The table of how often each finding occurs across CI runs, and whether that changed between two sets of runs.
import { EmptyState } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { pick, upperFirst } from 'es-toolkit';
import type { Fleet } from '../../../shared/api/fleet-responses';
import { listTrendDates } from '../../../shared/charts/run-dates';
import { formatPercent, formatProportion } from '../../../shared/format/report-text';
import { useApi } from '../../lib/api-client';
import { useUrlState } from '../../lib/url-state';
import { DataTable, type Columns } from '../../ui/DataTable';
import { Tag } from '../../ui/Tag';
import { FleetFindingLink } from './FleetFindingLink';
import { TrendLine } from './TrendLine';

export type FleetFinding = Fleet['findings'][number];

const CHANGE_LEVELS = { regression: 'critical', improvement: 'clear' } as const;

export function useFleet(): UseQueryResult<Fleet> {
  return useApi('fleet', pick(useUrlState().params, ['labels', 'base', 'sample', 'to']));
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
  const dates = listTrendDates(runs, findings[0]?.trend.length ?? 0);
  const columns: Columns<FleetFinding> = {
    Finding: (finding) => <FleetFindingLink finding={finding} />,
    'Share of runs': ({ share: proportion }) => (
      <div className="nowrap">
        <strong>{formatProportion(proportion, false)}</strong>
        <div className="dimmed">{`95%: ${formatPercent(proportion.low)}–${formatPercent(proportion.high)}`}</div>
      </div>
    ),
    Trend: ({ trend }) => <TrendLine proportions={trend} dates={dates} />,
    'Base → sample': findings.some(({ change }) => change) && renderChange,
  };
  return <DataTable label="Findings across runs" rows={findings} columns={columns} initialRows={15} />;
}
