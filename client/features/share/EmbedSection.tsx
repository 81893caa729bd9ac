import { Group, NativeSelect, Text, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { IconCode } from '@tabler/icons-react';
import { compact, pick, upperFirst } from 'es-toolkit';
import { useState } from 'react';
import { FILTER_PARAMS, PANELS, type PanelName } from '../../../shared/api/routes';
import { useServerInfo } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { toServerUrl } from '../../lib/server-text';
import { DialogSection } from '../../ui/DialogSection';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { formatIframe } from './iframe-snippet';
import { useSharing, type LinkKind } from './use-sharing';

const PANEL_OPTIONS = PANELS.map((value) => ({ value, label: upperFirst(value) }));
const FORMAT_OPTIONS = [
  { value: 'iframe', label: 'Iframe' },
  { value: 'svg', label: 'SVG picture' },
  { value: 'png', label: 'PNG picture' },
] as const;
const THEME_OPTIONS = [
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
  { value: 'auto', label: 'Automatic' },
] as const;
const IFRAME_HEIGHT_PX = 480;
const IFRAME_NOTICE = "The server must allow the document's site with --embed-origin.";
const LOGIN_NOTICE = 'An embed cannot ask for a token, so it needs a grant or a login through a proxy.';

const EmbedSelect = NativeSelect.withProps({ size: 'xs', flex: '1 1 130px' });

type Props = {
  panel: PanelName;
  format: (typeof FORMAT_OPTIONS)[number]['value'];
  theme: (typeof THEME_OPTIONS)[number]['value'];
  kind: LinkKind;
};

/** The button that copies the embed, and then the text that it copied. */
function EmbedSnippet({ panel, format, theme, kind }: Props) {
  const { cluster, url } = useCluster();
  const { obtainWindow } = useSharing(kind);
  const [snippet, setSnippet] = useState('');
  const buildSnippet = async (): Promise<string> => {
    const isIframe = format === 'iframe';
    const view = { ...pick(url.params, ['zoom', 'incident', ...FILTER_PARAMS]), ...(await obtainWindow()), theme };
    // A live summary must go on to the next incident, and not stay with the one that is open now.
    if (kind === 'live') delete view.incident;
    const address =
      location.origin + toServerUrl('embed', { ...view, cluster, panel: isIframe ? panel : `${panel}.${format}` });
    const text = isIframe ? formatIframe(address, `${cluster}: ${panel}`, IFRAME_HEIGHT_PX) : address;
    setSnippet(text);
    return text;
  };
  return (
    <>
      <CopyButton leftSection={<IconCode size={14} />} getText={buildSnippet}>
        Copy the embed
      </CopyButton>
      {snippet && <Textarea readOnly aria-label="Embed" w="100%" rows={4} value={snippet} />}
    </>
  );
}

export function EmbedSection({ kind }: Pick<Props, 'kind'>) {
  const [panel, setPanel] = useInputState<Props['panel']>('conditions');
  const [format, setFormat] = useInputState<Props['format']>('iframe');
  const [theme, setTheme] = useInputState<Props['theme']>('light');
  const needsLogin = useServerInfo()?.authenticated && kind !== 'granted';
  const choices = { panel, format, theme, kind };
  const notices = compact([format === 'iframe' && IFRAME_NOTICE, needsLogin && LOGIN_NOTICE]);
  const description = `One panel, with ${kind === 'live' ? 'the newest data' : 'the zoom'} and the filters of this page.`;
  return (
    <DialogSection title="In a document" description={description}>
      <Group align="end" gap={8}>
        <EmbedSelect label="Panel" data={PANEL_OPTIONS} value={panel} onChange={setPanel} />
        <EmbedSelect label="As" data={FORMAT_OPTIONS} value={format} onChange={setFormat} />
        <EmbedSelect label="Theme" data={THEME_OPTIONS} value={theme} onChange={setTheme} />
        {/* The key discards a snippet that was made with other choices, such as one with a grant. */}
        <EmbedSnippet key={Object.values(choices).join()} {...choices} />
      </Group>
      {notices.length > 0 && (
        <Text c="dimmed" fz="xs" lh="16px">
          {notices.join(' ')}
        </Text>
      )}
    </DialogSection>
  );
}
