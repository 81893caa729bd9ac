import { Stack } from '@mantine/core';
import { compact } from 'es-toolkit';
import type { FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { nameFleetFinding } from '../../../shared/format/fleet-finding-text';
import { formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { useUrlState } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';
import { DailyRatePanel } from '../fleet-finding/DailyRatePanel';
import { HeadlineCard } from '../fleet-finding/HeadlineCard';
import { buildFindingHref, pickFindingQuery, useFleetFinding } from '../fleet-finding/use-fleet-finding';
import { EmbedHeader } from './EmbedHeader';

/** The headline and the rate by day of one finding across CI runs, for another site's iframe. */
export function FleetFindingEmbed() {
  const { params } = useUrlState();
  const renderView = (view: FleetFindingView) => {
    const scope = compact([params.labels, formatCount(view.selectedRuns, 'run'), formatRange(view.range)]).join(' · ');
    return (
      <>
        <EmbedHeader
          title={nameFleetFinding(view)}
          href={buildFindingHref(pickFindingQuery(params))}
          captions={[scope]}
        />
        <Stack gap={8} px="sm" pb="sm">
          <HeadlineCard view={view} />
          {view.share.runs > 0 && <DailyRatePanel view={view} />}
        </Stack>
      </>
    );
  };
  return <QueryResult query={useFleetFinding()}>{renderView}</QueryResult>;
}
