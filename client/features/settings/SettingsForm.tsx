import { Button, Flex, Group, TextInput } from '@mantine/core';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { parseLabels, splitLabels } from '../../../shared/domain/cluster';
import { formatSpan } from '../../../shared/format/times';
import { callApi, useApiMutation } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { listLabelPairs } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { LinkButton } from '../../ui/buttons/LinkButton';

const RENAME_NOTICE = 'Links with an earlier name keep working.';

/** Renames, relabels or deletes the cluster, and releases the windows that copied links keep from expiring. */
export function SettingsForm({ onDone }: { onDone: () => void }) {
  const { cluster, overview } = useCluster();
  const { name, labels } = overview.report.cluster;
  const [, navigate] = useLocation();
  const [isConfirming, setIsConfirming] = useState(false);
  const { runChange, error } = useApiMutation();
  const leaveTo = (path: string): void => {
    onDone();
    navigate(path);
  };
  const save = (form: FormData): void =>
    runChange(async () => {
      const body = { name: form.get('name') as string, labels: parseLabels(splitLabels(form.get('labels') as string)) };
      await callApi('update', { cluster }, { body });
      leaveTo(clusterPath(body.name));
    });
  // The first click only asks for confirmation.
  const deleteCluster = (): void =>
    isConfirming ? runChange(() => callApi('delete', { cluster }).then(() => leaveTo('/'))) : setIsConfirming(true);
  const pinnedWindows = overview.pins.filter(({ at }) => at === null);
  const labelsText = listLabelPairs(labels).join(', ');
  return (
    <Flex component="form" action={save} direction="column" gap="sm">
      <TextInput name="name" label="Name" description={RENAME_NOTICE} defaultValue={name} required />
      <TextInput name="labels" label="Labels" placeholder="release=4.19, job=e2e-aws" defaultValue={labelsText} />
      {pinnedWindows.map((pin) => (
        <Group key={pin.id}>
          Kept for a copied link: {formatSpan(pin)}
          <LinkButton onClick={() => runChange(() => callApi('unpin', { cluster, id: pin.id }))}>Release</LinkButton>
        </Group>
      ))}
      <ErrorBanner error={error} />
      <Group justify="space-between">
        <Button type="submit" variant="filled" size="sm">
          Save
        </Button>
        <Button size="sm" color="red.9" variant={isConfirming ? 'filled' : 'default'} onClick={deleteCluster}>
          {isConfirming ? `Yes, delete ${name} for good` : 'Delete…'}
        </Button>
      </Group>
    </Flex>
  );
}
