import { useDeferredValue, type ReactNode } from 'react';
import { Line, LineChart, YAxis } from 'recharts';
import type { Fleet } from '../../shared/api/responses';
import { formatPercent, formatProportion } from '../../shared/format/report-text';
import { useApi } from '../lib/api';
import { embedded } from '../lib/place';
import { clusterPath, searchOf, useView } from '../lib/view';
import { DataTable, Go } from './parts';
import { Empty } from './states';

type Row = Fleet['findings'][number];

const MARKS = { regression: 'critical', improvement: 'clear' };

export function useFleet(): ReturnType<typeof useApi<'fleet'>> {
  const {
    params: { labels, base, sample },
    window,
  } = useView();
  return useApi('fleet', { labels, base, sample, to: window.to });
}

function Trend({ trend }: Row): ReactNode {
  const size = { width: embedded ? 70 : 130, height: 34 };
  // The table shows first; a chart in each row takes longer than all the rest of the page.
  const due = useDeferredValue(true, false);
  return (
    <div
      role="img"
      style={size}
      aria-label={`Oldest runs first: ${trend.map((share) => (share === null ? 'not shown' : formatPercent(share))).join(', ')}`}
    >
      {due && (
        <LineChart
          {...size}
          data={trend.map((share) => ({ share }))}
          margin={{ top: 3, bottom: 3, left: 2, right: 2 }}
          accessibilityLayer={false}
        >
          <YAxis hide domain={[0, 'dataMax']} />
          <Line
            dataKey="share"
            dot={{ r: 1.5 }}
            activeDot={false}
            stroke="var(--series0)"
            strokeWidth={2}
            isAnimationActive={false}
          />
        </LineChart>
      )}
    </div>
  );
}

const Change = ({ change }: Row): ReactNode =>
  change && (
    <>
      {change.mark !== 'none' && (
        <span className="chip capital" data-level={MARKS[change.mark]}>
          {change.mark}
        </span>
      )}{' '}
      {formatProportion(change.base, false)} → {formatProportion(change.sample, false)}
      <div className={change.significant ? undefined : 'dim'}>{change.text}</div>
    </>
  );

export function FleetTable({ fleet: { findings, runs } }: { fleet: Fleet }): ReactNode {
  if (findings.length === 0) return <Empty title={runs.length > 0 ? 'No run has a warning' : 'No run matches'} />;
  return (
    <DataTable
      label="Findings across runs"
      rows={findings}
      first={15}
      columns={[
        {
          title: 'Finding',
          cell: ({ kind, subject, example, bug, ended }) => (
            <>
              <Go
                className="strong"
                title={`Open its latest run, ${example.run}`}
                href={clusterPath(example.run) + searchOf({ finding: example.id })}
              >
                {kind}
              </Go>{' '}
              {ended && <span className="dim">for a while </span>}
              {bug && (
                <a href={bug} target="_blank" rel="noreferrer">
                  known
                </a>
              )}
              <div className="dim message">{subject.replace(/^clusteroperator\//, '')}</div>
            </>
          ),
        },
        {
          title: 'Share of runs',
          cell: ({ share }) => (
            <>
              <strong className="when">{formatProportion(share, false)}</strong>
              <div className="dim when">
                95%: {formatPercent(share.low)}–{formatPercent(share.high)}
              </div>
            </>
          ),
        },
        { title: 'Trend', cell: (row) => <Trend {...row} /> },
        findings.some(({ change }) => change) && { title: 'Base → sample', cell: (row) => <Change {...row} /> },
      ]}
    />
  );
}
