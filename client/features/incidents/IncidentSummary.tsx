import { compact, upperFirst } from 'es-toolkit';
import { findIncidentTime } from '../../../shared/charts/incident-time';
import type { Incident } from '../../../shared/domain/report';
import { listFindings } from '../../../shared/domain/report-helpers';
import { formatIncidentState } from '../../../shared/format/incident-text';
import { formatTimeNear } from '../../../shared/format/times';
import { formatDuration } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { LevelIcon } from '../../ui/LevelIcon';
import { OngoingTag } from '../../ui/OngoingTag';
import { shortenTitle } from './incident-membership';
import classes from './incidents.module.css';

/** An incident in a list: its title, whether it has ended, and when it began. */
export function IncidentSummary({ incident }: { incident: Incident }) {
  const { overview } = useCluster();
  const { report, window } = overview;
  const zone = useTimeZone();
  const isKnown = listFindings(report, incident).every(({ known }) => known);
  const span = findIncidentTime(overview, incident);
  const hasLength = span && span.to > span.from;
  const precision = span?.precision ?? 0;
  const [start, atLeast] = span?.startUnknown ? ['first seen', 'at least '] : ['from', ''];
  const { title, namespace } = shortenTitle(incident);
  const details = compact([
    span && `${hasLength ? start : 'seen at'} ${formatTimeNear(span.from, window?.to ?? span.to, zone, precision)}`,
    hasLength && span.to - span.from >= precision && atLeast + formatDuration(span.to - span.from),
    namespace && `in ${namespace}`,
    isKnown && 'known issue',
  ]);
  return (
    <span className={classes.summary}>
      <LevelIcon level={isKnown ? 'info' : incident.severity} size={15} mt={2} />
      <strong>{title}</strong>
      <small>
        <OngoingTag isOngoing={incident.ongoing}>{upperFirst(formatIncidentState(incident))}</OngoingTag>
        {details.join(' · ')}
      </small>
    </span>
  );
}
