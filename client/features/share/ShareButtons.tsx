import { IconLink, IconShare2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { offlineData } from '../../lib/environment';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { DialogButton } from '../../ui/buttons/DialogButton';
import { ShareDialog } from './ShareDialog';
import { useSharing } from './use-sharing';

/** The buttons in a cluster's header that share its current view. An exported file can only be copied as Markdown. */
export function ShareButtons(): ReactNode {
  const { buildLink, buildMarkdown } = useSharing();
  if (offlineData) return <CopyButton getText={buildMarkdown}>Copy as Markdown</CopyButton>;
  const icon = <IconShare2 size={14} />;
  return (
    <>
      <DialogButton
        label="Share and export"
        title="Share this window"
        icon={icon}
        size="lg"
        render={() => <ShareDialog />}
      />
      <CopyLinkButton leftSection={<IconLink size={14} />} getText={buildLink} />
    </>
  );
}
