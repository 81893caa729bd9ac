import type { BoxProps } from '@mantine/core';
import { parseTime } from '../../../shared/lib/time';
import { useGrantInUse } from '../../lib/api-client';
import { useTimeZone } from '../../lib/time-zone';
import { useUrlState } from '../../lib/url-state';
import { Banner } from '../../ui/Banner';
import { formatGrantedWindow } from './granted-window';

/** Tells someone who reads by a grant that the page does not show the window that its address asks for. */
export function GrantNotice(props: BoxProps) {
  const grant = useGrantInUse();
  const { window } = useUrlState();
  const zone = useTimeZone();
  if (!grant) return null;
  const [from, to] = [parseTime(window.from), parseTime(window.to)];
  const isLastIgnored = Boolean(window.last) && from === null;
  // A window without an end asks for all the data on that side. A link with neither asks for what the grant opens.
  const isLimited = (from !== null || to !== null) && ((from ?? 0) < grant.from || (to ?? Infinity) > grant.to);
  if (!isLastIgnored && !isLimited) return null;
  return (
    <Banner level="info" component="output" {...props}>
      This link opens only <strong>{formatGrantedWindow(grant, zone)}</strong> without a login.{' '}
      {isLastIgnored
        ? `“Last ${window.last}” does not apply to it, and is ignored.`
        : 'The rest of the window that was asked for is left out.'}
    </Banner>
  );
}
