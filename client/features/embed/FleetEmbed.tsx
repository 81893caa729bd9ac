import { compact } from 'es-toolkit';
import type { Fleet } from '../../../shared/api/fleet-responses';
import { describeUnmatchedLabels } from '../../../shared/format/fleet-text';
import { formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { useUrlState } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';
import { FleetFindingsTable, useFleet } from '../fleet/FleetFindingsTable';
import { EmbedHeader } from './EmbedHeader';

/** The table of findings across CI runs, for another site's iframe. */
export function FleetEmbed() {
  const { labels, base, sample } = useUrlState().params;
  const title = labels ? `Fleet · ${labels}` : 'Fleet';
  const renderFleet = (fleet: Fleet) => {
    const { runs } = fleet;
    const time = formatRange({ from: runs.find(({ at }) => at)?.at ?? null, to: runs.at(-1)?.at ?? null });
    const scope = compact([formatCount(runs.length, 'run'), time, base && sample && `${base} → ${sample}`]).join(' · ');
    const unmatched = fleet.unmatchedLabels.map(describeUnmatchedLabels);
    const captions = [scope, ...unmatched, 'Shares are of the runs that could have shown the finding.'];
    return (
      <>
        <EmbedHeader title={title} href={`/fleet${location.search}`} captions={captions} />
        <FleetFindingsTable fleet={fleet} />
      </>
    );
  };
  return <QueryResult query={useFleet()}>{renderFleet}</QueryResult>;
}
