// The timelines of both sides in one card, on one scale and with the same rows.
import { compact } from 'es-toolkit';
import { useMemo } from 'react';
import type { Comparison } from '../../../shared/api/compare-responses';
import type { BriefOverview } from '../../../shared/api/overview-responses';
import { chooseAxis, formatZoom, parseZoom } from '../../../shared/charts/time-axis';
import { formatDuration } from '../../../shared/format/values';
import { totalDuration, type Span } from '../../../shared/lib/time';
import { LaneLegend } from '../../charts/lanes/LaneLegend';
import { Timeline } from '../../charts/timeline/Timeline';
import { TimelineNotice, TimelineSection } from '../../charts/timeline/TimelineSection';
import { useApi } from '../../lib/api-client';
import { useUrlState } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { PairRows } from './PairRows';
import { SideAxes } from './SideAxes';
import { alignAxes } from './aligned-axes';
import { buildRowPairs } from './row-pairs';
import { SIDES, findJudgedWindow, mapSides, type BySide, type SideResult } from './sides';

function describeLengths({ before, after }: BySide<Span | null>): string {
  const format = (span: Span | null): string => (span ? formatDuration(totalDuration([span])) : 'no times');
  return `${format(before)} before, ${format(after)} after${before && after ? ', from their starts on one scale' : ''}`;
}

type Props = { comparison: Comparison } & BySide<BriefOverview>;

function LoadedTimelines({ comparison, before, after }: Props) {
  const url = useUrlState();
  const pairs = useMemo(() => buildRowPairs({ before, after }, comparison.findings), [before, after, comparison]);
  const spans = mapSides((side) => chooseAxis({ before, after }[side], undefined));
  const zoom = parseZoom(url.params.zoom);
  const { axes, leading } = alignAxes(spans, zoom);
  const legend = (
    <>
      {zoom && <CompactButton onClick={() => url.push({ zoom: undefined })}>Reset zoom</CompactButton>}
      <LaneLegend rows={pairs.flatMap(({ rows }) => compact(SIDES.map((side) => rows[side])))} />
    </>
  );
  return (
    <Timeline
      axis={axes[leading]}
      header={<SideAxes axes={axes} />}
      onZoom={(span) => url.push({ zoom: formatZoom(span) })}
    >
      <TimelineSection title="Timelines" hint={describeLengths(spans)} legend={legend} sideHeading="At each side's end">
        <PairRows pairs={pairs} alignment={{ axes, leading, spans, results: comparison }} />
        {pairs.length === 0 && <TimelineNotice>Neither side has operator conditions or a warning.</TimelineNotice>}
      </TimelineSection>
    </Timeline>
  );
}

const useSideOverview = (result: SideResult) =>
  useApi('briefOverview', { cluster: result.cluster.name, ...findJudgedWindow(result) });

export function AlignedTimelines({ comparison }: { comparison: Comparison }) {
  const [beforeQuery, afterQuery] = [useSideOverview(comparison.before), useSideOverview(comparison.after)];
  return (
    <QueryResult query={beforeQuery}>
      {(before) => (
        <QueryResult query={afterQuery}>
          {(after) => <LoadedTimelines comparison={comparison} before={before} after={after} />}
        </QueryResult>
      )}
    </QueryResult>
  );
}
