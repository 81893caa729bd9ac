import { useGrantInUse } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { CopyLinkButton, LINK_COPIED } from '../../ui/buttons/CopyLinkButton';
import { FOLLOW_LIVE, THIS_MOMENT } from './link-choices';
import { useSharing } from './use-sharing';

/** The main button of a cluster's header. An exported file can only be copied as Markdown. */
export function ShareButtons() {
  const { overview } = useCluster();
  const { buildLink, buildMarkdown } = useSharing();
  const buildLiveLink = useSharing('live').buildLink;
  // The link holds no grant, which someone who came by one would not expect.
  const guestLabel = useGrantInUse() && 'Copied; needs a login';
  if (offlineData)
    return (
      <CopyButton variant="filled" getText={buildMarkdown}>
        Copy as Markdown
      </CopyButton>
    );
  const moment = { getText: buildLink, successLabel: guestLabel ?? LINK_COPIED };
  const live = { getText: buildLiveLink, successLabel: guestLabel ?? 'Live link copied' };
  const choices = [
    { ...THIS_MOMENT, ...moment },
    { ...FOLLOW_LIVE, ...live },
  ];
  return <CopyLinkButton {...moment} choices={overview.live ? choices : undefined} />;
}
