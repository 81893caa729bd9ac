import type { PropsWithChildren, ReactNode } from 'react';
import { formatZoom } from '../../../shared/charts/time-axis';
import { toRfc3339, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { Timeline } from './Timeline';
import { TimelineMarkers } from './TimelineMarkers';

/** A timeline on the axis of the cluster's page. A drag zooms it, and a click moves the note that is being written. */
export function ClusterTimeline({ tools, children }: PropsWithChildren<{ tools?: ReactNode }>) {
  const { axis, url } = useCluster();
  const zoom = (span: Span): void => url.push({ zoom: formatZoom(span) });
  const moveNote = (at: number): void => void url.replace({ at: toRfc3339(at) });
  return (
    <Timeline
      axis={axis}
      tools={tools}
      markers={axis && <TimelineMarkers axis={axis} />}
      onZoom={isEmbedded ? undefined : zoom}
      onPick={url.params.at ? moveNote : undefined}
    >
      {children}
    </Timeline>
  );
}
