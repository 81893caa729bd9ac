// The key to the bars of write rates, and the switch for the routine writes that are hidden by default.
import { Switch } from '@mantine/core';
import { formatNumber } from '../../../shared/format/values';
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

/** `hiddenCounts` has one for each source. They are never added, since two sources may show the same write. */
function HeartbeatSwitch({ hiddenCounts }: { hiddenCounts: number[] }) {
  const url = useUrlState();
  const isOn = Boolean(url.params.heartbeats);
  const [count, ofOtherSource] = isOn ? [] : hiddenCounts.filter(Boolean);
  const hidden = count && `: ${ofOtherSource ? 'some' : formatNumber(count)} hidden`;
  const label = `Heartbeats${hidden || ''}`;
  if (isEmbedded) return hidden && <span title={HEARTBEAT_KINDS}>{label}</span>;
  const toggle = (): void => url.push({ heartbeats: isOn ? undefined : 'true' });
  return (
    <Switch
      size="xs"
      label={label}
      title={HEARTBEAT_KINDS}
      classNames={{ label: classes.switchLabel }}
      checked={isOn}
      onChange={toggle}
    />
  );
}

export function RatesLegend({ sources, hiddenHeartbeats }: { sources: RateSource[]; hiddenHeartbeats: number[] }) {
  const rows = sources.flatMap((source) => source.rows);
  const { heartbeats } = useUrlState().params;
  const hasWrites = rows.length > 0 || hiddenHeartbeats.some(Boolean);
  return (
    <>
      {rows.some(({ repeated }) => repeated.some(Boolean)) && <Key {...KEYS.repeated} />}
      {rows.some(({ refused }) => refused.some(Boolean)) && <Key {...KEYS.refused} />}
      {sources.some(({ covered, axis }) => findGaps(covered, axis).length > 0) && <Key {...KEYS.gap} />}
      {(hasWrites || heartbeats) && <HeartbeatSwitch hiddenCounts={hiddenHeartbeats} />}
    </>
  );
}
