import { useInterval } from '@mantine/hooks';
import { useState } from 'react';
import { STALE_AFTER } from '../../../shared/domain/cluster-health';
import { formatDuration } from '../../../shared/format/values';
import { SECOND, wallClock } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { Tag } from '../../ui/Tag';

/** Says how old a live cluster's newest data is. */
export function FreshnessTag() {
  const { overview, url } = useCluster();
  const [now, setNow] = useState(wallClock);
  useInterval(() => setNow(wallClock()), 1000, { autoInvoke: true });
  if (url.window.to) return <Tag>Frozen</Tag>;
  if (!overview.window) return <Tag level="warning">Live, no data yet</Tag>;
  const age = Math.max(SECOND, now - overview.window.to);
  const ageText = `data from ${formatDuration(age - (age % SECOND))} ago`;
  return age < STALE_AFTER ? <Tag level="clear">Live, {ageText}</Tag> : <Tag level="warning">Stale, {ageText}</Tag>;
}
