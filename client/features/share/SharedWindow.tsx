// The top of the share dialog: which window is shared, whether it follows live data, and who may open it.
import { Checkbox, SegmentedControl, Stack, Text } from '@mantine/core';
import { compact } from 'es-toolkit';
import type { TimeZone } from '../../../shared/format/times';
import { parseTime } from '../../../shared/lib/time';
import { useGrantInUse, useServerInfo } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import type { PageParams } from '../../lib/url-state';
import { formatGrantedWindow, formatToSecond } from './granted-window';
import { FOLLOW_LIVE, THIS_MOMENT } from './link-choices';
import { findLiveWindow, findWindowToGrant, type LinkKind } from './use-sharing';

const GRANT_LABEL = 'Let anyone who has the link see this window without a login';
const WIDER_NOTICE = 'That is more than the time that the charts show.';
const PROXY_NOTICE = 'The proxy that logged you in may still ask others for a login.';
const NO_LIVE_GRANT = 'A grant opens one fixed window, so it cannot follow live data.';
const KIND_OPTIONS: { value: LinkKind; label: string }[] = [
  { value: 'moment', label: THIS_MOMENT.label },
  { value: 'live', label: FOLLOW_LIVE.label },
];

type Props = { kind: LinkKind; onChange: (kind: LinkKind) => void };

function describeLiveWindow({ from, last }: PageParams, zone: TimeZone): string {
  const start = parseTime(from);
  if (start !== null) return `all data since ${formatToSecond(start, zone)}`;
  return last ? `the last ${last}` : 'all data';
}

export function SharedWindow({ kind, onChange }: Props) {
  const { overview, url, axis } = useCluster();
  const zone = useTimeZone();
  const grantInUse = useGrantInUse();
  const server = useServerInfo();
  const isLive = kind === 'live';
  const window = formatGrantedWindow(findWindowToGrant(overview, url), zone);
  // The header names the time that the charts show, which is easily taken for the window.
  const data = overview.window;
  const isWiderThanCharts = axis && data && (data.from < axis.from || data.to > axis.to);
  const grantText = grantInUse
    ? `Passes on your own grant, which opens ${formatGrantedWindow(grantInUse, zone)} and expires at ${formatToSecond(grantInUse.expires, zone)}.`
    : `Adds a grant that opens ${window}, read-only, for 7 days.`;
  const grantNotices = compact([grantText, isWiderThanCharts && WIDER_NOTICE, server?.user && PROXY_NOTICE]);
  return (
    <Stack gap={12} p={12} bdrs={8} bg="var(--band)">
      {overview.live && (
        <SegmentedControl
          size="xs"
          bg="var(--grid)"
          aria-label="Kind of link"
          data={KIND_OPTIONS}
          value={isLive ? 'live' : 'moment'}
          onChange={onChange}
        />
      )}
      <div>
        <Text className="message">
          <strong>{overview.report.cluster.name}</strong> ·{' '}
          {isLive ? describeLiveWindow(findLiveWindow(url), zone) : window}
        </Text>
        <Text c="dimmed" fz="xs" lh="16px">
          {(isLive ? FOLLOW_LIVE : THIS_MOMENT).description}
        </Text>
      </div>
      {server?.authenticated && (
        <Checkbox
          label={GRANT_LABEL}
          description={isLive ? NO_LIVE_GRANT : grantNotices.join(' ')}
          styles={{ description: { fontSize: 12, lineHeight: '16px' } }}
          disabled={isLive}
          checked={kind === 'granted'}
          onChange={({ target }) => onChange(target.checked ? 'granted' : 'moment')}
        />
      )}
    </Stack>
  );
}
