import { Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import { WriteRatesChart } from '../../charts/WriteRatesChart';
import { useUrlState } from '../../lib/url-state';
import { Panel } from '../../ui/layout/Panel';

/** The chart of write rates, with a switch for the routine writes that are hidden by default. */
export function WriteRatesPanel({ title }: { title: string }): ReactNode {
  const url = useUrlState();
  const isOn = Boolean(url.params.heartbeats);
  const toggle = (): void => url.push({ heartbeats: isOn ? undefined : 'true' });
  const heartbeatSwitch = (
    <Switch
      size="xs"
      label="Heartbeats"
      title="Leases, node status, events and reviews"
      checked={isOn}
      onChange={toggle}
    />
  );
  return (
    <Panel title={title} hint="per manager" tools={heartbeatSwitch}>
      <WriteRatesChart />
    </Panel>
  );
}
