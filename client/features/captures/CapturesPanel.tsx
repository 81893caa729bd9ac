import { Box } from '@mantine/core';
import { useState } from 'react';
import { formatCount } from '../../../shared/format/values';
import { useApi, useServerInfo } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { Panel } from '../../ui/layout/Panel';
import classes from '../../ui/layout/item-list.module.css';
import { CaptureItem } from './CaptureItem';

const INITIAL_CAPTURES = 5;
const LIVE_REFRESH_MS = 30_000;

/** What was collected and when. A guest and an exported file have only the captures that their window was judged from. */
export function CapturesPanel() {
  const { cluster, overview, url } = useCluster();
  const [showsOlder, setShowsOlder] = useState(false);
  const mayRead = useServerInfo()?.rights.includes('read');
  const hasOnlyThisView = Boolean(offlineData || (url.params.grant && !mayRead));
  const refreshMs = () => overview.live && LIVE_REFRESH_MS;
  const { data, error, refetch } = useApi('captures', { cluster }, { enabled: !hasOnlyThisView, refreshMs });
  const captures = data ?? overview.report.captures;
  const shown = showsOlder ? captures : captures.slice(-INITIAL_CAPTURES);
  const olderCount = captures.length - shown.length;
  const hint = data ? 'what was collected, last added first' : 'those that this view uses';
  return (
    <Panel title="Captures" hint={hint}>
      {error && (
        <Box p="xs">
          <ErrorBanner error={error}>
            {' This list may be incomplete. '}
            <LinkButton onClick={() => void refetch()}>Try again</LinkButton>
          </ErrorBanner>
        </Box>
      )}
      <ul className={classes.list}>
        {shown.toReversed().map((capture) => (
          <CaptureItem key={capture.id} capture={capture} hasOnlyThisView={hasOnlyThisView} />
        ))}
      </ul>
      {captures.length === 0 && (
        <Box c="dimmed" px={16} py={12} fz="xs">
          There is no capture{data ? '' : ' in this view'}.
        </Box>
      )}
      {olderCount > 0 && (
        <LinkButton fz="xs" px={16} pb={12} onClick={() => setShowsOlder(true)}>
          Show {formatCount(olderCount, 'earlier capture')}
        </LinkButton>
      )}
    </Panel>
  );
}
