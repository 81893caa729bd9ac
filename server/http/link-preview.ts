// The tags from which a chat program shows a link to a cluster's page.
import { compact } from 'es-toolkit';
import { routeUrl, type UrlParams } from '../../shared/api/routes';
import type { Report } from '../../shared/domain/report';
import { findFirstIncident } from '../../shared/domain/report-helpers';
import { formatIncidentState } from '../../shared/format/incident-text';
import { VERDICT_LABELS, formatDamage, formatRange } from '../../shared/format/report-text';
import { formatCount, truncate } from '../../shared/format/values';
import { xmlElement } from '../export/xml';

const MAX_MESSAGE_LENGTH = 200;

/** Describes the incident that a link names, or else the first that is not known. Without any, it gives the verdict. */
function describeIncident(report: Report, incident = findFirstIncident(report)) {
  const { incidents, verdict, signals } = report;
  if (!incident) return { title: VERDICT_LABELS[verdict.level], description: verdict.headline };
  const message =
    incident.message && `${incident.message.subject} says: ${truncate(incident.message.text, MAX_MESSAGE_LENGTH)}`;
  const state = `${VERDICT_LABELS[incident.severity]}, ${formatIncidentState(incident)}.`;
  const others = incidents.length > 1 && `The cluster has ${formatCount(incidents.length - 1, 'other incident')}.`;
  return {
    title: incident.title,
    description: compact([formatDamage(signals), state, others, message ?? `Start at ${incident.start}.`]).join(' '),
  };
}

/** Open Graph tags with a link's verdict and picture. The picture gets the link's other parameters, such as its window. */
export function renderLinkPreviewTags(report: Report, origin: string, params: UrlParams): string {
  const { finding: findingId, incident: incidentId, ...pictureParams } = params;
  const { cluster, findings, incidents, range } = report;
  const finding = findings.find(({ id }) => id === findingId);
  const linked = incidents.find((incident) =>
    finding ? incident.findings.includes(finding.id) : incident.id === incidentId,
  );
  const imageParams = {
    cluster: cluster.name,
    panel: 'summary.png',
    incident: linked === findFirstIncident(report) ? undefined : linked?.id,
    ...pictureParams,
  };
  const { title, description } = finding
    ? { title: finding.kind, description: finding.summary }
    : describeIncident(report, linked);
  const properties = {
    'og:type': 'website',
    'og:site_name': 'Flapscope',
    'og:title': `${cluster.name}: ${title}`,
    'og:description': `${description} (${formatRange(range)})`,
    'og:image': origin + routeUrl('embed', imageParams),
  };
  const tags = Object.entries(properties).map(([property, content]) => xmlElement('meta', { property, content }));
  return tags.join('') + xmlElement('meta', { name: 'twitter:card', content: 'summary_large_image' });
}
