import { useGrantInUse } from '../../lib/api-client';
import { offlineData } from '../../lib/environment';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { useSharing } from './use-sharing';

/** The main button of a cluster's header. An exported file can only be copied as Markdown. */
export function ShareButtons() {
  const { buildLink, buildMarkdown } = useSharing();
  // The link holds no grant, which someone who came by one would not expect.
  const guestLabel = useGrantInUse() && { successLabel: 'Copied; needs a login' };
  if (offlineData)
    return (
      <CopyButton variant="filled" getText={buildMarkdown}>
        Copy as Markdown
      </CopyButton>
    );
  return <CopyLinkButton getText={buildLink} {...guestLabel} />;
}
