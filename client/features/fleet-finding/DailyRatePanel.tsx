import type { FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { nameRunSet } from '../../../shared/format/fleet-finding-text';
import { isEmbedded } from '../../lib/environment';
import { useUrlState } from '../../lib/url-state';
import { Panel } from '../../ui/layout/Panel';
import { DailyRateChart } from '../fleet/DailyRateChart';

/** A finding's share of runs on each day. Choosing a day narrows the list of affected runs. */
export function DailyRatePanel({ view: { daily, baseDaily, runs } }: { view: FleetFindingView }) {
  const { params, push } = useUrlState();
  return (
    <Panel title="Share of runs, by day" hint="UTC">
      <DailyRateChart
        rate={daily}
        name={baseDaily ? `Sample · ${nameRunSet(params.sample)}` : undefined}
        base={baseDaily && { name: `Base · ${nameRunSet(params.base)}`, rate: baseDaily }}
        selectedDay={params.day}
        onSelectDay={isEmbedded || runs.length === 0 ? undefined : (day) => push({ day })}
      />
    </Panel>
  );
}
