import { Group, Stack } from '@mantine/core';
import { IconLink, IconMarkdown } from '@tabler/icons-react';
import { useState } from 'react';
import { DialogSection } from '../../ui/DialogSection';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { EmbedSection } from './EmbedSection';
import { FileSection } from './FileSection';
import { SharedWindow } from './SharedWindow';
import { useSharing, type LinkKind } from './use-sharing';

/** The dialog that shares a cluster's current window as a link, an embed or a file. */
export function ShareForm() {
  const [kind, setKind] = useState<LinkKind>('moment');
  const { buildLink, buildMarkdown } = useSharing(kind);
  return (
    <Stack gap={16}>
      <SharedWindow kind={kind} onChange={setKind} />
      <DialogSection
        title="In a chat or a bug"
        description="The Markdown has the findings, their evidence, the notes and a link to this moment. It is not masked."
      >
        {/* The key takes "Copied" away when the kind changes, because what was copied no longer agrees with it. */}
        <Group key={kind}>
          <CopyButton variant="filled" leftSection={<IconLink size={14} />} getText={buildLink}>
            Copy the link
          </CopyButton>
          <CopyButton leftSection={<IconMarkdown size={14} />} getText={buildMarkdown}>
            Copy as Markdown
          </CopyButton>
        </Group>
      </DialogSection>
      <EmbedSection kind={kind} />
      <FileSection />
    </Stack>
  );
}
