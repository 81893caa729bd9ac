// The top of the share dialog: which window is shared, and who may open it.
import { Checkbox, Stack, Text } from '@mantine/core';
import { useGrantInUse, useServerInfo } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { formatGrantedWindow, formatToSecond } from './granted-window';
import { findWindowToGrant } from './use-sharing';

const GRANT_LABEL = 'Let anyone who has the link see this window without a login';
const WIDER_NOTICE = 'That is more than the time that the charts show.';

type Props = { withGrant: boolean; onChange: (withGrant: boolean) => void };

export function SharedWindow({ withGrant, onChange }: Props) {
  const { overview, url, axis } = useCluster();
  const zone = useTimeZone();
  const grantInUse = useGrantInUse();
  const needsLogin = useServerInfo()?.authenticated;
  const window = formatGrantedWindow(findWindowToGrant(overview, url), zone);
  // The header names the time that the charts show, which is easily taken for the window.
  const data = overview.window;
  const isWiderThanCharts = axis && data && (data.from < axis.from || data.to > axis.to);
  const grantText = grantInUse
    ? `Passes on your own grant, which opens ${formatGrantedWindow(grantInUse, zone)} and expires at ${formatToSecond(grantInUse.expires, zone)}.`
    : `Adds a grant that opens ${window}, read-only, for 7 days.`;
  return (
    <Stack gap={12} p={12} bdrs={8} bg="var(--band)">
      <div>
        <Text className="message">
          <strong>{overview.report.cluster.name}</strong> · {window}
        </Text>
        <Text c="dimmed" fz="xs" lh="16px">
          Whoever opens it sees what you see now, even after more data has arrived.
        </Text>
      </div>
      {needsLogin && (
        <Checkbox
          label={GRANT_LABEL}
          description={isWiderThanCharts ? `${grantText} ${WIDER_NOTICE}` : grantText}
          styles={{ description: { fontSize: 12, lineHeight: '16px' } }}
          checked={withGrant}
          onChange={({ target }) => onChange(target.checked)}
        />
      )}
    </Stack>
  );
}
