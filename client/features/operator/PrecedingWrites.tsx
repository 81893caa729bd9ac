// The writes to an operator's objects just before one of its transitions, or the reason why none can be shown.
import type { TimelineInterval } from '../../../shared/api/overview-responses';
import type { OperatorView } from '../../../shared/api/view-responses';
import { formatZoom } from '../../../shared/charts/time-axis';
import { PRECEDING_WRITES_LOOKBACK } from '../../../shared/charts/transitions';
import { parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import { writerName } from '../../../shared/domain/writes/writers';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { SECOND, spansOverlap } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { subjectPath, writesPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import classes from './operator.module.css';

const LOOKBACK_TEXT = formatDuration(PRECEDING_WRITES_LOOKBACK);

/** Says which writes were looked for. */
export function explainPrecedingWrites({ related, omittedObjects }: OperatorView): string {
  if (related.length === 0)
    return 'The data names no object of this operator, so no writes just before were looked for.';
  const omitted = omittedObjects > 0 ? ` ${formatCount(omittedObjects, 'related object')} could not be included.` : '';
  return `Writes just before are those to its objects and namespaces within ${LOOKBACK_TEXT}, without heartbeats. They need not be the cause.${omitted}`;
}

/** A transition that is dated to the second gives no exact distance. */
const formatDistance = (distance: number, precision: number): string =>
  precision < SECOND ? formatDuration(distance) : `about ${formatDuration(Math.ceil(distance / SECOND) * SECOND)}`;

function shortenName(object: string): string {
  const { plural, name } = parseObjectKey(object);
  return name ? `${plural}/${name}` : plural;
}

type Props = { transition: TimelineInterval; before: OperatorView['before']; isStale: boolean };

export function PrecedingWrites({ transition: { from: at, precision }, before, isStale }: Props) {
  const { cluster, overview, url } = useCluster();
  if (at === null || precision > SECOND) return <span className="dimmed">Its time is not exact enough to tell</span>;
  const lookback = { from: at - PRECEDING_WRITES_LOOKBACK, to: at };
  const isAudited = overview.coverage.writes.some((span) => spansOverlap(span, lookback));
  if (!isAudited) return <span className="dimmed">No audit log covers this time</span>;
  const preceding = before.find((candidate) => candidate.at === at);
  if (!preceding) return <span className="dimmed">{isStale ? 'Loading…' : 'None'}</span>;
  const omitted = preceding.total - preceding.writes.length;
  const omittedText = `and ${formatCount(omitted, 'earlier write')}`;
  return (
    <div className={classes.precedingWrites} data-preceding-writes>
      {preceding.writes.map((write, index) => (
        <p key={index}>
          <strong>{formatDistance(at - write.at, precision)} before:</strong> {writerName(write)}, {write.verb}{' '}
          <AppLink href={url.href(subjectPath(cluster, write.object))} title={subjectName(write.object)}>
            {shortenName(write.object)}
          </AppLink>
        </p>
      ))}
      {omitted > 0 && (
        <p className="dimmed">
          {omittedText}
          {!offlineData && (
            <>
              {' · '}
              <AppLink href={url.href(writesPath(cluster), { zoom: formatZoom(lookback), by: 'object' })}>
                All writes in those {LOOKBACK_TEXT}
              </AppLink>
            </>
          )}
        </p>
      )}
    </div>
  );
}
