// One finding in a list. Selecting it shows its facts and zooms the charts to it.
import { compact, upperFirst } from 'es-toolkit';
import { formatZoom, padSpan } from '../../../shared/charts/time-axis';
import type { BriefFinding, Incident } from '../../../shared/domain/report';
import { parseRange } from '../../../shared/domain/report-helpers';
import { formatFindingKind, nameBriefly } from '../../../shared/format/incident-text';
import { SECOND } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { LevelIcon } from '../../ui/LevelIcon';
import { OngoingTag } from '../../ui/OngoingTag';
import { FindingDetails } from './FindingDetails';
import { WithDetails } from './WithDetails';
import classes from './findings.module.css';

/** The zoom shows this proportion of a finding's length before and after it, or at least the minimum. */
const ZOOM_PADDING = 0.08;
const MIN_ZOOM_PADDING = 2 * SECOND;

/** Within its `incident`, it leaves out what that has said already. The lead of a list is always open. */
export function FindingItem({
  finding,
  incident,
  isLead,
}: {
  finding: BriefFinding;
  incident?: Incident;
  isLead?: boolean;
}) {
  const { overview, url, selectedFinding } = useCluster();
  const isSelected = finding === selectedFinding && !isEmbedded;
  const span = parseRange(finding);
  // A finding with no length, such as a missing version, has nothing to zoom to.
  const zoom = span && span.to > span.from ? formatZoom(padSpan(span, ZOOM_PADDING, MIN_ZOOM_PADDING)) : undefined;
  // An incident that was open only for this finding stays open.
  const keepIncident = incident && incident !== overview.report.incidents[0] && { incident: incident.id };
  const toggle = (): void =>
    url.push(isSelected ? { finding: undefined, zoom: undefined, ...keepIncident } : { finding: finding.id, zoom });
  const isSubjectSaid = incident && (isLead || incident.members.length === 1);
  const details = compact([
    !isSubjectSaid && nameBriefly(finding.object),
    finding.confidence !== 'proven' && finding.confidence,
    finding.known && 'known issue',
  ]);
  return (
    <li className={classes.finding} data-finding={finding.id} data-selected={isSelected}>
      <button
        type="button"
        {...{ [isLead ? 'aria-pressed' : 'aria-expanded']: isSelected }}
        disabled={isEmbedded}
        onClick={toggle}
      >
        <LevelIcon level={finding.known ? 'info' : finding.severity} size={15} />
        <span>
          <strong>{upperFirst(formatFindingKind(finding.kind))}</strong>{' '}
          <span className="dimmed">{details.join(' · ')}</span>
        </span>
        <OngoingTag isOngoing={finding.ongoing} />
      </button>
      {(isSelected || isLead) && (
        <WithDetails finding={finding}>
          {(whole) => <FindingDetails {...whole} incident={incident} isLead={isLead} />}
        </WithDetails>
      )}
    </li>
  );
}
