import { Group, Stack } from '@mantine/core';
import { IconLink, IconMarkdown } from '@tabler/icons-react';
import { useState } from 'react';
import { DialogSection } from '../../ui/DialogSection';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { EmbedSection } from './EmbedSection';
import { FileSection } from './FileSection';
import { SharedWindow } from './SharedWindow';
import { useSharing } from './use-sharing';

/** The dialog that shares a cluster's current window as a link, an embed or a file. */
export function ShareForm() {
  const [withGrant, setWithGrant] = useState(false);
  const { buildLink, buildMarkdown } = useSharing(withGrant);
  return (
    <Stack gap={16}>
      <SharedWindow withGrant={withGrant} onChange={setWithGrant} />
      <DialogSection
        title="In a chat or a bug"
        description="The Markdown has the findings, their evidence and the link. It is not masked."
      >
        {/* The key takes "Copied" away when the box changes, because what was copied no longer agrees with it. */}
        <Group key={String(withGrant)}>
          <CopyButton variant="filled" leftSection={<IconLink size={14} />} getText={buildLink}>
            Copy the link
          </CopyButton>
          <CopyButton leftSection={<IconMarkdown size={14} />} getText={buildMarkdown}>
            Copy as Markdown
          </CopyButton>
        </Group>
      </DialogSection>
      <EmbedSection withGrant={withGrant} />
      <FileSection />
    </Stack>
  );
}
