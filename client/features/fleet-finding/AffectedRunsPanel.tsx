// The runs that show a finding, each with a link that opens the finding in that run.
import { Button } from '@mantine/core';
import { IconGitCompare, IconX } from '@tabler/icons-react';
import { upperFirst } from 'es-toolkit';
import { Link } from 'wouter';
import type { AffectedRun, FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { SLOT_COUNT } from '../../../shared/domain/cluster-health';
import { formatFindingDuration } from '../../../shared/format/fleet-finding-text';
import { formatDuration, formatNumber } from '../../../shared/format/values';
import { SECOND, parseTime, toRfc3339OrNull, type Span } from '../../../shared/lib/time';
import { listLabelPairs } from '../../lib/label-text';
import { encodeUrlParams, useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import type { Columns } from '../../ui/DataTable';
import { ExternalLink } from '../../ui/ExternalLink';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';
import { CsvButton, type CsvColumns } from '../../ui/buttons/CsvButton';
import { chooseBreakdown } from './LabelBreakdownPanel';
import classes from './fleet-finding.module.css';
import { RUN_FILTER_PARAMS, filterRuns } from './run-filters';
import { buildRunHref } from './use-fleet-finding';

const CSV_COLUMNS: CsvColumns<AffectedRun> = {
  run: ({ name }) => name,
  ended: ({ at }) => at,
  labels: ({ labels }) => listLabelPairs(labels).join(','),
  severity: ({ severity }) => severity,
  began: ({ began }) => toRfc3339OrNull(began),
  seconds: ({ duration }) => duration && duration.length / SECOND,
  'lower bound': ({ duration }) => duration && String(duration.isLowerBound),
  reasons: ({ reasons }) => reasons.join(','),
  meanwhile: ({ during }) => during.join('; '),
  bug: ({ bug }) => bug,
  link: (run) => location.origin + buildRunHref(run),
};

function describeStart(began: number | null, run: Span): string {
  const length = formatDuration(run.to - run.from);
  if (began === null) return `in ${length} of data`;
  if (began >= run.to) return 'seen at its end';
  return began <= run.from ? `from the start of ${length}` : `${formatDuration(began - run.from)} into ${length}`;
}

/** Each line is a whole run, whatever its length. */
function renderTimeInRun({ timeline, began, severity }: AffectedRun) {
  if (!timeline) return null;
  const toPercent = (slots: number): string => `${(100 * slots) / SLOT_COUNT}%`;
  return (
    <div className={classes.timeInRun}>
      <span className={classes.runLine} data-severity={severity} aria-hidden>
        {timeline.slots.map(([first, last], index) => (
          <i key={index} style={{ left: toPercent(first), width: toPercent(last - first + 1) }} />
        ))}
      </span>
      <span className="dimmed nowrap">{describeStart(began, timeline)}</span>
    </div>
  );
}

const renderRun = (run: AffectedRun) => (
  <span className={classes.runName}>
    <AppLink href={buildRunHref(run)}>
      <strong>{run.name}</strong>
    </AppLink>{' '}
    {run.bug && <ExternalLink href={run.bug}>known</ExternalLink>}
  </span>
);

export function AffectedRunsPanel({ view }: { view: FleetFindingView }) {
  const { params, push } = useUrlState();
  const runs = filterRuns(view.runs, params);
  const labelKey = chooseBreakdown(view, params.breakdown)?.key;
  const columns: Columns<AffectedRun> = {
    Run: renderRun,
    Ended: ({ at }) => <Timestamp at={parseTime(at)} precision={SECOND} />,
    ...(labelKey && {
      [`Label ${labelKey}`]: { heading: upperFirst(labelKey), cell: ({ labels }) => labels[labelKey] },
    }),
    'When in the run': runs.some(({ timeline }) => timeline) && { cell: renderTimeInRun, width: '32%' },
    Lasted: runs.some(({ duration }) => duration) && {
      cell: ({ duration }) => duration && <strong className="nowrap">{formatFindingDuration(duration)}</strong>,
      numeric: true,
    },
    Reason: runs.some(({ reasons }) => reasons.length > 0) && (({ reasons }) => reasons.join(', ')),
    Meanwhile: runs.some(({ during }) => during.length > 0) && (({ during }) => during.join('; ')),
  };
  const [newest] = runs;
  const tools = (
    <>
      {RUN_FILTER_PARAMS.filter((name) => params[name]).map((name) => (
        <Button
          key={name}
          maw={260}
          aria-label={`Remove the filter ${params[name]}`}
          rightSection={<IconX size={13} />}
          onClick={() => push({ [name]: undefined })}
        >
          <span className="truncate">{params[name]}</span>
        </Button>
      ))}
      {newest?.cleanRun && (
        <Button
          component={Link}
          href={`/compare${encodeUrlParams({ before: newest.cleanRun, after: newest.name })}`}
          title={`Compare ${newest.name} with ${newest.cleanRun}`}
          leftSection={<IconGitCompare size={14} />}
        >
          Compare with a clean run
        </Button>
      )}
      <CsvButton name="affected-runs" rows={runs} columns={CSV_COLUMNS} />
    </>
  );
  const count = runs.length < view.runs.length ? `${formatNumber(runs.length)} of ` : '';
  return (
    <TablePanel
      title="Affected runs"
      hint={`${count}${formatNumber(view.runs.length)}${view.scope === 'sample' ? ' in the sample' : ''}, newest first`}
      tools={tools}
      rows={runs}
      columns={columns}
      initialRows={10}
      emptyTitle="No affected run matches"
    />
  );
}
