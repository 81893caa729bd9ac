import { Button, Modal, TextInput } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { parseLabels, splitLabels } from '../../shared/domain/cluster';
import { formatSpan } from '../../shared/format/times';
import { call, useCan } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { clusterPath } from '../lib/view';
import { ImportBox } from './ImportBox';
import { Problem } from './states';

function Settings({ onDone }: { onDone: () => void }): ReactNode {
  const { cluster, overview } = useCluster();
  const { name, labels } = overview.report.cluster;
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const [sure, setSure] = useState(false);
  const { mutate, error } = useMutation({
    mutationFn: (change: () => Promise<string | undefined>) => change(),
    onSuccess(path) {
      if (path) {
        onDone();
        navigate(path);
      }
      void client.invalidateQueries();
    },
  });
  const save = (form: FormData): void =>
    mutate(async () => {
      const body = { name: form.get('name') as string, labels: parseLabels(splitLabels(form.get('labels') as string)) };
      await call('update', { cluster }, { body });
      return clusterPath(body.name);
    });
  return (
    <form className="stack" action={save}>
      <TextInput
        name="name"
        label="Name"
        description="Links with an earlier name keep working."
        defaultValue={name}
        required
      />
      <TextInput
        name="labels"
        label="Labels"
        placeholder="release=4.19, job=e2e-aws"
        defaultValue={Object.entries(labels)
          .map((pair) => pair.join('='))
          .join(', ')}
      />
      {overview.pins
        .filter(({ at }) => at === null)
        .map((pin) => (
          <div key={pin.id} className="row">
            Kept for a copied link: {formatSpan(pin)}
            <button
              type="button"
              className="link"
              onClick={() => mutate(() => call('unpin', { cluster, id: pin.id }).then(() => undefined))}
            >
              Release
            </button>
          </div>
        ))}
      {error && <Problem>{error.message}</Problem>}
      <div className="row apart">
        <Button type="submit">Save</Button>
        <Button
          color="red.9"
          variant={sure ? 'filled' : 'default'}
          onClick={() => (sure ? mutate(() => call('delete', { cluster }).then(() => '/')) : setSure(true))}
        >
          {sure ? `Yes, delete ${name} for good` : 'Delete…'}
        </Button>
      </div>
    </form>
  );
}

export function ManageButtons(): ReactNode {
  const { cluster } = useCluster();
  const [open, setOpen] = useState<'Add data' | 'Settings' | null>(null);
  const allowed = { 'Add data': useCan('ingest'), Settings: useCan('admin') };
  const close = (): void => setOpen(null);
  return (
    <>
      {(['Add data', 'Settings'] as const).map(
        (title) =>
          allowed[title] && (
            <Button key={title} variant="default" size="xs" onClick={() => setOpen(title)}>
              {title}
            </Button>
          ),
      )}
      <Modal
        opened={open !== null}
        onClose={close}
        size={open === 'Settings' ? 'md' : 1000}
        title={<strong>{open}</strong>}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {open === 'Add data' && <ImportBox into={cluster} onDone={close} />}
        {open === 'Settings' && <Settings onDone={close} />}
      </Modal>
    </>
  );
}
