import type { ButtonProps } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { KNOWN_ISSUES_FILE_NAME } from '../../../shared/format/known-issues-yaml';
import { sendRequest } from '../../lib/api-client';
import { downloadFile } from '../../lib/download';
import { ActionButton } from '../../ui/buttons/ActionButton';

/** A plain link could not send the user's token. */
async function save(): Promise<void> {
  downloadFile(KNOWN_ISSUES_FILE_NAME, await (await sendRequest('knownIssuesFile', {})).blob());
}

export const DownloadKnownIssuesButton = (props: ButtonProps) => (
  <ActionButton leftSection={<IconDownload size={14} />} successLabel="Saved" action={save} {...props}>
    Download all as YAML
  </ActionButton>
);
