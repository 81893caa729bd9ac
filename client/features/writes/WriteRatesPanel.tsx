import { Switch } from '@mantine/core';
import { WriteRatesChart } from '../../charts/WriteRatesChart';
import { useUrlState } from '../../lib/url-state';
import { Panel } from '../../ui/layout/Panel';

const HEARTBEAT_KINDS = 'Leases, node status, events and reviews';

/** The chart of write rates, with a switch for the routine writes that are hidden by default. */
export function WriteRatesPanel({ title }: { title: string }) {
  const url = useUrlState();
  const isOn = Boolean(url.params.heartbeats);
  const toggle = (): void => url.push({ heartbeats: isOn ? undefined : 'true' });
  const tools = <Switch size="xs" label="Heartbeats" title={HEARTBEAT_KINDS} checked={isOn} onChange={toggle} />;
  return (
    <Panel title={title} hint="per manager" tools={tools}>
      <WriteRatesChart />
    </Panel>
  );
}
