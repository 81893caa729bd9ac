// The buttons and the dialog that share a cluster's current window as a link, an embed or a file.
import { Checkbox, Group, NativeSelect, Stack, Text, Textarea, Title } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { IconLink } from '@tabler/icons-react';
import { pick } from 'es-toolkit';
import { useState } from 'react';
import { FILTER_PARAMS, PANELS, routeUrl, type PanelName, type ReportFormat } from '../../../shared/api/routes';
import { sendRequest, useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { downloadFile } from '../../lib/download';
import { offlineData } from '../../lib/environment';
import { ActionButton } from '../../ui/buttons/ActionButton';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { formatIframe } from './iframe-snippet';
import { useSharing } from './use-sharing';

const EMBED_FORMATS = ['iframe', 'svg', 'png'] as const;
const EMBED_THEMES = ['light', 'dark', 'auto'] as const;
const IFRAME_NOTICE = "The server must allow the document's site with --embed-origin.";

function EmbedSection({ withGrant }: { withGrant: boolean }) {
  const { cluster, url } = useCluster();
  const { pinWindow } = useSharing(withGrant);
  const [panel, setPanel] = useInputState<PanelName>('conditions');
  const [format, setFormat] = useInputState<(typeof EMBED_FORMATS)[number]>('iframe');
  const [theme, setTheme] = useInputState<(typeof EMBED_THEMES)[number]>('light');
  const [snippet, setSnippet] = useState('');
  const isIframe = format === 'iframe';
  const buildSnippet = async (): Promise<string> => {
    const params = {
      ...pick(url.params, ['zoom', 'incident', ...FILTER_PARAMS]),
      ...(await pinWindow()),
      cluster,
      theme,
    };
    const address = location.origin + routeUrl('embed', { ...params, panel: isIframe ? panel : `${panel}.${format}` });
    const text = isIframe ? formatIframe(address, `${cluster}: ${panel}`, 480) : address;
    setSnippet(text);
    return text;
  };
  return (
    <>
      <Title order={3}>In a document</Title>
      <Group align="end">
        <NativeSelect size="xs" label="Panel" data={PANELS} value={panel} onChange={setPanel} />
        <NativeSelect size="xs" label="As" data={EMBED_FORMATS} value={format} onChange={setFormat} />
        <NativeSelect size="xs" label="Theme" data={EMBED_THEMES} value={theme} onChange={setTheme} />
        <CopyButton getText={buildSnippet}>Copy the embed</CopyButton>
      </Group>
      {snippet && (
        <Textarea readOnly aria-label="Embed" rows={4} value={snippet} description={isIframe && IFRAME_NOTICE} />
      )}
    </>
  );
}

function FileSection() {
  const { cluster, overview, url } = useCluster();
  const [isMasked, setIsMasked] = useInputState(false);
  const renderButton = (label: string, format: ReportFormat, extension: string) => {
    const save = async (): Promise<void> => {
      const window = { ...url.window, revision: String(overview.revision) };
      const response = await sendRequest('report', { cluster, ...window, format, mask: isMasked ? 'true' : '' });
      downloadFile(`flapscope-${isMasked ? 'masked' : cluster}.${extension}`, await response.blob());
    };
    return (
      <ActionButton successLabel="Saved" action={save}>
        {label}
      </ActionButton>
    );
  };
  return (
    <>
      <Title order={3}>As a file</Title>
      <Checkbox label="Mask host names, addresses, people and cluster IDs" checked={isMasked} onChange={setIsMasked} />
      <Group>
        {renderButton('Export HTML', 'html', 'html')}
        {renderButton('JSON', 'json', 'json')}
        {renderButton('JUnit', 'junit', 'xml')}
        <Text c="dimmed">The HTML file holds these pages and opens offline.</Text>
      </Group>
    </>
  );
}

export function ShareForm() {
  const [withGrant, setWithGrant] = useInputState(false);
  const { buildLink, buildMarkdown } = useSharing(withGrant);
  const server = useApi('server').data;
  const canGrant = server?.authenticated && server.rights.includes('read');
  const grantLabel = 'Let anyone who has the link see this window for 7 days, without a login';
  return (
    <Stack>
      {canGrant && <Checkbox label={grantLabel} checked={withGrant} onChange={setWithGrant} />}
      <Title order={3}>In a chat or a bug</Title>
      <Group>
        <CopyButton getText={buildLink}>Copy the link</CopyButton>
        <CopyButton getText={buildMarkdown}>Copy as Markdown</CopyButton>
      </Group>
      <EmbedSection withGrant={withGrant} />
      <FileSection />
    </Stack>
  );
}

/** An exported file can only be copied as Markdown. */
export function ShareButtons() {
  const { buildLink, buildMarkdown } = useSharing();
  if (offlineData) return <CopyButton getText={buildMarkdown}>Copy as Markdown</CopyButton>;
  return <CopyLinkButton leftSection={<IconLink size={14} />} getText={buildLink} />;
}
