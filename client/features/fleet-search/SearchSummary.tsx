import { Text, Title } from '@mantine/core';
import type { FleetSearch } from '../../../shared/api/fleet-search-responses';
import { describeSinceLastSeen, formatDayWithYear } from '../../../shared/format/rate-text';
import { formatPercent } from '../../../shared/format/report-text';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Card } from '../../ui/layout/Card';
import classes from './fleet-search.module.css';

function DatedRun({ label, run }: { label: string; run: FleetSearch['runs'][number] | undefined }) {
  if (!run?.at) return null;
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <strong className="nowrap">{formatDayWithYear(run.at)}</strong>{' '}
        <AppLink className="truncate" href={clusterPath(run.name)} title={run.name}>
          {run.name}
        </AppLink>
      </dd>
    </div>
  );
}

/** In how many runs the text occurs, and from when to when. */
export function SearchSummary({ search: { share, selectedRuns, runs, rate } }: { search: FleetSearch }) {
  const withoutMessages = selectedRuns - share.runs;
  return (
    <Card component="section" aria-label="Summary" className={classes.summary}>
      <Title order={2} fz={20} lh="26px">
        Found in {formatNumber(share.hits)} of {formatCount(share.runs, 'run')} (
        {formatPercent(share.hits / share.runs)})
      </Title>
      <Text c="dimmed" fz="xs">
        95% interval: {formatPercent(share.low)}–{formatPercent(share.high)}.
        {withoutMessages > 0 && ` Left out: ${formatCount(withoutMessages, 'run')} whose data has no messages.`}
      </Text>
      <dl>
        <DatedRun label="First seen" run={runs.find(({ at }) => at)} />
        <DatedRun label="Last seen" run={runs.at(-1)} />
      </dl>
      <Text fz="sm">{describeSinceLastSeen(rate)}</Text>
    </Card>
  );
}
