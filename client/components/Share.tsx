import { Button, Checkbox, Modal, NativeSelect, Textarea, type ButtonProps } from '@mantine/core';
import { IconCheck, IconLink, IconShare2 } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { FILTER_PARAMS, PANELS, routeUrl, type UrlParams } from '../../shared/api/routes';
import { renderMarkdownReport } from '../../shared/format/markdown';
import { toRfc3339, wallClock } from '../../shared/lib/time';
import { call, request, useApi, useCan } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { copyText, download } from '../lib/export';
import { offline } from '../lib/place';
import { searchOf } from '../lib/view';

/** A button that says how its action went. */
export function ActionButton({
  action,
  done,
  children,
  ...rest
}: ButtonProps & { action: () => Promise<unknown>; done: string }): ReactNode {
  const { mutate, reset, isPending, isSuccess, error } = useMutation({
    mutationFn: (running: Promise<unknown>) => running,
    onSuccess: () => void setTimeout(() => reset(), 2500),
  });
  return (
    <>
      <Button
        variant="default"
        size="xs"
        {...rest}
        loading={isPending}
        leftSection={isSuccess ? <IconCheck size={14} /> : rest.leftSection}
        onClick={() => mutate(action())}
      >
        <span aria-live="polite">{isSuccess ? done : children}</span>
      </Button>
      {error && (
        <span role="alert" className="bad">
          {error.message}
        </span>
      )}
    </>
  );
}

export function useSharing(): {
  pin: (withGrant?: boolean) => Promise<UrlParams>;
  pinnedLink: (withGrant?: boolean) => Promise<string | undefined>;
} {
  const { cluster, overview, view } = useCluster();
  const mayPin = useCan('read');
  /** Freezes the page at its absolute window, and spares that window from retention. */
  const pin = async (withGrant = false): Promise<UrlParams> => {
    const { range } = overview.report;
    const window = {
      from: view.window.from ?? range.from ?? undefined,
      to: view.window.to ?? range.to ?? undefined,
      last: undefined,
    };
    view.set(window, { replace: true });
    if (overview.live && mayPin && window.from) await call('pin', { cluster }, { body: window });
    const body = { from: window.from ?? toRfc3339(1), to: window.to ?? toRfc3339(wallClock()) };
    return { ...window, grant: withGrant ? (await call('grant', { cluster }, { body })).grant : view.params.grant };
  };
  // A file's own address says where it lies on this machine, and is of no use to anyone else.
  const pinnedLink = async (withGrant = false): Promise<string | undefined> => {
    if (offline) return undefined;
    const pinned = await pin(withGrant);
    return (
      location.origin +
      location.pathname +
      searchOf({ ...Object.fromEntries(new URLSearchParams(location.search)), ...pinned })
    );
  };
  return { pin, pinnedLink };
}

function ShareDialog(): ReactNode {
  const { cluster, overview, view } = useCluster();
  const { pin, pinnedLink } = useSharing();
  const server = useApi('server').data;
  const [choice, setChoice] = useState({
    panel: 'conditions',
    form: 'iframe',
    theme: 'light',
    grant: false,
    mask: false,
  });
  const [snippet, setSnippet] = useState('');
  const select = (key: 'panel' | 'form' | 'theme', label: string, data: readonly string[]): ReactNode => (
    <NativeSelect
      size="xs"
      label={label}
      data={data}
      value={choice[key]}
      onChange={({ target }) => setChoice({ ...choice, [key]: target.value })}
    />
  );
  const embed = async (): Promise<string> => {
    const { panel, form, theme } = choice;
    const shown = Object.fromEntries(['zoom', ...FILTER_PARAMS].map((key) => [key, view.params[key]]));
    const url =
      location.origin +
      routeUrl('embed', {
        cluster,
        panel: form === 'iframe' ? panel : `${panel}.${form}`,
        theme,
        ...shown,
        ...(await pin(choice.grant)),
      });
    const text =
      form === 'iframe'
        ? `<iframe src="${url.replaceAll('&', '&amp;')}" title="${cluster}: ${panel}" width="600" height="480" style="border:0"></iframe>`
        : url;
    setSnippet(text);
    return text;
  };
  const save = (format: string, ending: string) => async (): Promise<void> => {
    const response = await request('report', {
      cluster,
      ...view.window,
      format,
      mask: choice.mask ? 'true' : undefined,
    });
    download(`flapscope-${choice.mask ? 'masked' : cluster}.${ending}`, await response.blob());
  };
  return (
    <div className="stack">
      {server?.authenticated && server.rights.includes('read') && (
        <Checkbox
          label="Let anyone who has the link see this window for 7 days, without a login"
          checked={choice.grant}
          onChange={({ target }) => setChoice({ ...choice, grant: target.checked })}
        />
      )}
      <h3>In a chat or a bug</h3>
      <div className="row">
        <ActionButton done="Copied" action={() => copyText(pinnedLink(choice.grant).then(String))}>
          Copy the link
        </ActionButton>
        <ActionButton
          done="Copied"
          action={() =>
            copyText(pinnedLink(choice.grant).then((url) => renderMarkdownReport(overview.report, { url })))
          }
        >
          Copy as Markdown
        </ActionButton>
      </div>
      <h3>In a document</h3>
      <div className="row bottom">
        {select('panel', 'Panel', PANELS)}
        {select('form', 'As', ['iframe', 'svg', 'png'])}
        {select('theme', 'Theme', ['light', 'dark', 'auto'])}
        <ActionButton done="Copied" action={() => copyText(embed())}>
          Copy the embed
        </ActionButton>
      </div>
      {snippet && (
        <Textarea
          readOnly
          aria-label="Embed"
          rows={4}
          classNames={{ input: 'paste' }}
          value={snippet}
          description={choice.form === 'iframe' && "The server must allow the document's site with --embed-origin."}
        />
      )}
      <h3>As a file</h3>
      <Checkbox
        label="Mask host names, addresses, people and cluster IDs"
        checked={choice.mask}
        onChange={({ target }) => setChoice({ ...choice, mask: target.checked })}
      />
      <div className="row">
        <ActionButton done="Saved" action={save('html', 'html')}>
          Export HTML
        </ActionButton>
        <ActionButton done="Saved" action={save('json', 'json')}>
          JSON
        </ActionButton>
        <ActionButton done="Saved" action={save('junit', 'xml')}>
          JUnit
        </ActionButton>
        <span className="dim">The HTML file holds these pages and opens offline.</span>
      </div>
    </div>
  );
}

export function ShareButtons(): ReactNode {
  const { overview } = useCluster();
  const { pinnedLink } = useSharing();
  const [open, setOpen] = useState(false);
  if (offline)
    return (
      <ActionButton done="Copied" action={() => copyText(renderMarkdownReport(overview.report))}>
        Copy as Markdown
      </ActionButton>
    );
  return (
    <>
      <Button variant="default" size="xs" leftSection={<IconShare2 size={14} />} onClick={() => setOpen(true)}>
        Share and export
      </Button>
      <ActionButton
        variant="filled"
        done="Link copied"
        leftSection={<IconLink size={14} />}
        action={() => copyText(pinnedLink().then(String))}
      >
        Copy link
      </ActionButton>
      <Modal
        opened={open}
        onClose={() => setOpen(false)}
        size="lg"
        title={<strong>Share this window</strong>}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        <ShareDialog />
      </Modal>
    </>
  );
}
