import { compact } from 'es-toolkit';
import type { MouseEvent, PropsWithChildren, ReactNode } from 'react';
import { findIncidentTime } from '../../../shared/charts/incident-time';
import { findInstallEnd, formatZoom } from '../../../shared/charts/time-axis';
import { toRfc3339, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { Timeline } from './Timeline';
import { TimelineMarkers } from './TimelineMarkers';

/** `marksStart` draws the start of the open incident, on a page that shows that incident. */
type Props = PropsWithChildren<{ tools?: ReactNode; marksStart?: boolean }>;

/** A timeline on the axis of the cluster's page. A drag zooms it, and a click moves the note that is being written. */
export function ClusterTimeline({ tools, marksStart, children }: Props) {
  const { overview, axis, url, openIncident } = useCluster();
  const zoom = (span: Span): void => url.push({ zoom: formatZoom(span) });
  const moveNote = (at: number): void => void url.replace({ at: toRfc3339(at) });
  const incidentSpan = marksStart && openIncident ? findIncidentTime(overview, openIncident) : null;
  const installedAt = findInstallEnd(overview);
  const flags = compact([
    // What was seen only once has no known start.
    incidentSpan &&
      incidentSpan.to > incidentSpan.from && {
        at: incidentSpan.from,
        label: incidentSpan.startUnknown ? 'First seen' : 'Began',
        isMain: true,
        precision: incidentSpan.precision,
      },
    installedAt !== null && { at: installedAt, label: 'Install done' },
  ]);
  function reset({ currentTarget }: MouseEvent): void {
    // The button is about to go, and would take the focus with it.
    currentTarget.closest<HTMLElement>('[data-timeline]')?.focus({ preventScroll: true });
    url.push({ zoom: undefined });
  }
  const resetZoom = url.params.zoom && !isEmbedded && <CompactButton onClick={reset}>Reset zoom</CompactButton>;
  return (
    <Timeline
      axis={axis}
      tools={tools}
      sideTools={resetZoom}
      flags={flags}
      markers={axis && <TimelineMarkers axis={axis} />}
      onZoom={isEmbedded ? undefined : zoom}
      onPick={url.params.at ? moveNote : undefined}
    >
      {children}
    </Timeline>
  );
}
