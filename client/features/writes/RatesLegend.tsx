// The key to the bars of write rates, and the switch for the routine writes that are hidden by default.
import { Switch } from '@mantine/core';
import { formatCount } from '../../../shared/format/values';
import { findGaps } from '../../../shared/lib/time';
import { isEmbedded } from '../../lib/environment';
import { useUrlState } from '../../lib/url-state';
import type { RateSource } from './RateRows';
import classes from './writes.module.css';

const HEARTBEAT_KINDS = 'Leases, locks, node status, events and reviews';

const KEYS = {
  repeated: { text: 'In a fight or loop', className: classes.repeated, d: 'M3 0h7v10h-7z' },
  refused: { text: 'Refused', className: classes.cross, d: 'M5 7l4 -4m-4 0l4 4' },
  gap: { text: 'Not in the data', className: classes.notCovered, d: 'M0 5.5h13' },
};

const Key = ({ text, ...mark }: (typeof KEYS)['gap']) => (
  <span className={classes.key}>
    <svg width={13} height={10} aria-hidden>
      <path {...mark} />
    </svg>
    {text}
  </span>
);

function HeartbeatSwitch({ hiddenCount }: { hiddenCount: number | null }) {
  const url = useUrlState();
  const isOn = Boolean(url.params.heartbeats);
  if (!isOn && hiddenCount === 0) return null;
  const hidden = hiddenCount === null ? 'Heartbeats hidden' : `${formatCount(hiddenCount, 'heartbeat')} hidden`;
  const label = isOn ? 'Heartbeats shown' : hidden;
  if (isEmbedded) return <span title={HEARTBEAT_KINDS}>{label}</span>;
  const toggle = (): void => url.push({ heartbeats: isOn ? undefined : 'true' });
  return (
    <Switch
      size="xs"
      aria-label="Show heartbeats"
      label={<span title={HEARTBEAT_KINDS}>{label}</span>}
      classNames={{ label: classes.switchLabel }}
      checked={isOn}
      onChange={toggle}
    />
  );
}

/** `hiddenHeartbeats` has a count for each source. They are never added, since two sources may show the same write. */
export function RatesLegend({ sources, hiddenHeartbeats }: { sources: RateSource[]; hiddenHeartbeats: number[] }) {
  const rows = sources.flatMap((source) => source.rows);
  const [hiddenCount = 0, ofOtherSource] = hiddenHeartbeats.filter(Boolean);
  return (
    <>
      {rows.some(({ repeated }) => repeated.some(Boolean)) && <Key {...KEYS.repeated} />}
      {rows.some(({ refused }) => refused.some(Boolean)) && <Key {...KEYS.refused} />}
      {sources.some(({ covered, axis }) => findGaps(covered, axis).length > 0) && <Key {...KEYS.gap} />}
      <HeartbeatSwitch hiddenCount={ofOtherSource ? null : hiddenCount} />
    </>
  );
}
