// The card that leads the page of a finding across the fleet: how often it shows, when, and whether it has stopped.
import { Group } from '@mantine/core';
import { IconCheck, IconTrendingDown, IconTrendingUp } from '@tabler/icons-react';
import type { AffectedRun, FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import type { Proportion } from '../../../shared/api/fleet-responses';
import {
  describeLaterRuns,
  describeLeftOut,
  formatFindingDuration,
  formatFleetFindingHeadline,
  listNamedShares,
} from '../../../shared/format/fleet-finding-text';
import { formatDayWithYear } from '../../../shared/format/rate-text';
import { formatPercent } from '../../../shared/format/report-text';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { OngoingTag } from '../../ui/OngoingTag';
import { Tag } from '../../ui/Tag';
import classes from './fleet-finding.module.css';
import { buildFindingHref, buildRunHref, pickFindingQuery } from './use-fleet-finding';

const CHANGE_TAGS = {
  regression: { level: 'critical', Icon: IconTrendingUp, text: 'Regression' },
  improvement: { level: 'clear', Icon: IconTrendingDown, text: 'Improvement' },
} as const;
/** The scale of the intervals ends a little after the highest of them. */
const SCALE_HEADROOM = 1.2;

function chooseLevel({ change, daily, share }: FleetFindingView): 'critical' | 'warning' | 'clear' | undefined {
  if (share.runs === 0) return undefined;
  if (share.hits === 0 || daily.sinceLastSeen?.stopped) return 'clear';
  return change && change.mark !== 'none' ? CHANGE_TAGS[change.mark].level : 'warning';
}

function StateTag({ view: { daily, share } }: { view: FleetFindingView }) {
  if (!daily.sinceLastSeen || share.runs === 1) return null;
  const { stopped, cleanRuns, neededRuns, onlyAffectedJobs } = daily.sinceLastSeen;
  if (stopped)
    return (
      <Tag level="clear" icon={<IconCheck size={12} aria-hidden />}>
        Stopped
      </Tag>
    );
  // It is called ongoing until half of the clean runs that would show its end have come.
  const isOngoing = !onlyAffectedJobs && cleanRuns <= (neededRuns ?? 0) / 2;
  return isOngoing ? <OngoingTag isOngoing /> : <Tag>Not seen lately</Tag>;
}

function Tags({ view }: { view: FleetFindingView }) {
  const { change, runs } = view;
  const mark = change && change.mark !== 'none' && CHANGE_TAGS[change.mark];
  const knownCount = runs.filter(({ bug }) => bug).length;
  return (
    <Group gap={6}>
      {mark && (
        <Tag level={mark.level} icon={<mark.Icon size={14} aria-hidden />}>
          {mark.text}
        </Tag>
      )}
      <StateTag view={view} />
      {knownCount > 0 && (
        <Tag>{knownCount < runs.length ? `Known in ${knownCount} of ${runs.length}` : 'Known issue'}</Tag>
      )}
    </Group>
  );
}

type ShareProps = { name: string; share: Proportion; isBase: boolean; scaleEnd: number };

function Share({ name, share: { hits, runs, low, high }, isBase, scaleEnd }: ShareProps) {
  const toPosition = (proportion: number): string => `${(100 * proportion) / scaleEnd}%`;
  const interval = `${formatPercent(low)}–${formatPercent(high)}`;
  return (
    <div className={classes.share} data-plain={isBase || hits === 0 || undefined}>
      <div className={classes.shareText}>
        {runs > 0 && <strong className={classes.figure}>{formatPercent(hits / runs)}</strong>}
        <span className="dimmed">
          {runs > 0 ? `${formatNumber(hits)} of ${formatCount(runs, 'run')}` : 'No run could show it'}
        </span>
        <strong className={classes.shareName}>{name}</strong>
      </div>
      {runs > 0 && (
        <div className={classes.intervalRow}>
          <div className={classes.interval} aria-hidden>
            <span style={{ left: toPosition(low), width: toPosition(high - low) }} />
            <i style={{ left: toPosition(hits / runs) }} />
          </div>
          <span>{interval}</span>
        </div>
      )}
    </div>
  );
}

function SeenFact({ label, run }: { label: string; run: AffectedRun | undefined }) {
  if (!run?.at) return null;
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <span className="nowrap">{formatDayWithYear(run.at)}</span>
        <AppLink className="truncate" href={buildRunHref(run)} title={run.name}>
          {run.name}
        </AppLink>
      </dd>
    </div>
  );
}

function Facts({ view }: { view: FleetFindingView }) {
  const { runs, medianDuration, share } = view;
  const laterRuns = describeLaterRuns(view);
  return (
    <dl className={classes.facts}>
      <SeenFact label="First seen" run={runs.findLast(({ at }) => at)} />
      <SeenFact label="Last seen" run={runs[0]} />
      {laterRuns && (share.runs > 1 || view.leftOutSinceLastSeen > 0) && (
        <div>
          <dt>Since then</dt>
          <dd>{laterRuns}</dd>
        </div>
      )}
      {medianDuration && (
        <div>
          <dt>Lasts</dt>
          <dd>
            {formatFindingDuration(medianDuration)} <span className="dimmed">median</span>
          </dd>
        </div>
      )}
    </dl>
  );
}

export function HeadlineCard({ view }: { view: FleetFindingView }) {
  const { params } = useUrlState();
  const { change, ended, counterpartRuns } = view;
  const shares = listNamedShares(view, params);
  const highest = Math.max(...shares.map(({ share }) => (share.runs > 0 ? share.high : 0)));
  const scaleEnd = Math.min(1, SCALE_HEADROOM * highest);
  const counterpartHref = buildFindingHref({ ...pickFindingQuery(params), ended: String(!ended) });
  return (
    <section className={classes.headline} aria-label="Headline" data-level={chooseLevel(view)}>
      <Tags view={view} />
      <h2>{formatFleetFindingHeadline(view, params)}</h2>
      {view.share.runs > 0 ? (
        <>
          {shares.map((named) => (
            <Share key={named.name} {...named} scaleEnd={scaleEnd} />
          ))}
          <p>
            {change && `${change.text}. `}
            {change ? 'The bars are 95% intervals.' : 'The bar is the 95% interval.'} {describeLeftOut(view)}
            {!change && (params.base ?? params.sample) && ' Give both a base and a sample to compare them.'}
          </p>
        </>
      ) : (
        <p>
          {formatCount(view.selectedRuns, 'run is', 'runs are')} selected. {describeLeftOut(view)}{' '}
          {view.summary === null ? 'Choose a finding on the fleet page.' : 'Change the filter or the days.'}
        </p>
      )}
      {counterpartRuns > 0 && (
        <p>
          Counted apart:{' '}
          <AppLink href={counterpartHref}>
            {formatCount(counterpartRuns, 'run')} in which it {ended ? 'lasted to the end' : 'ended before the run did'}
          </AppLink>
          .
        </p>
      )}
      <Facts view={view} />
    </section>
  );
}
