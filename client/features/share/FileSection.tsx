import { Checkbox, Group } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { IconDownload } from '@tabler/icons-react';
import type { ReportFormat } from '../../../shared/api/routes';
import { MASKING_CAVEAT } from '../../../shared/format/report-text';
import { sendRequest } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { downloadFile } from '../../lib/download';
import { DialogSection } from '../../ui/DialogSection';
import { ActionButton } from '../../ui/buttons/ActionButton';

export function FileSection() {
  const { cluster, overview, url } = useCluster();
  const [isMasked, setIsMasked] = useInputState(false);
  const renderButton = (label: string, format: ReportFormat, extension: string) => {
    const save = async (): Promise<void> => {
      const window = { ...url.window, revision: String(overview.revision) };
      const response = await sendRequest('report', { cluster, ...window, format, mask: isMasked ? 'true' : '' });
      downloadFile(`flapscope-${isMasked ? 'masked' : cluster}.${extension}`, await response.blob());
    };
    return (
      <ActionButton leftSection={<IconDownload size={14} />} successLabel="Saved" action={save}>
        {label}
      </ActionButton>
    );
  };
  return (
    <DialogSection title="As a file" description="The HTML file holds these pages and opens offline.">
      <Checkbox
        label="Mask host names, addresses, people and cluster IDs"
        description={MASKING_CAVEAT}
        my={4}
        checked={isMasked}
        onChange={setIsMasked}
      />
      <Group>
        {renderButton('Export HTML', 'html', 'html')}
        {renderButton('Markdown', 'markdown', 'md')}
        {renderButton('JSON', 'json', 'json')}
        {renderButton('JUnit', 'junit', 'xml')}
      </Group>
    </DialogSection>
  );
}
