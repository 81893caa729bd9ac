import { Button, Flex, Group, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type SyntheticEvent } from 'react';
import { useLocation } from 'wouter';
import type { ClusterChange } from '../../../shared/api/cluster-change';
import { parseLabels, splitLabels } from '../../../shared/domain/cluster';
import { findLabelChanges } from '../../../shared/domain/label-changes';
import { UserError } from '../../../shared/lib/errors';
import { callApi, useApiMutation } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { listLabelPairs } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { buildChangedAddress } from '../../lib/url-state';
import { ErrorBanner } from '../../ui/ErrorBanner';

const FIELD = { size: 'xs', autoComplete: 'off', spellCheck: false, descriptionProps: { fz: 'xs' } };
const NAME_FIELD = { label: 'Name', description: 'Links with an earlier name keep working.' };
const LABELS_FIELD = {
  label: 'Labels',
  description: 'KEY=VALUE pairs, with commas between them.',
  placeholder: 'release=4.19, job=e2e-aws',
};

/** Sends only what the user has changed, so that it undoes nothing that someone else has changed in the meantime. */
export function NameAndLabelsForm({ onDone }: { onDone: () => void }) {
  const { cluster, overview } = useCluster();
  const [, navigate] = useLocation();
  // A live page refreshes while the form is open, but the fields still hold what was there when it opened.
  const [seen] = useState({ name: overview.report.cluster.name, labels: overview.report.cluster.labels });
  const [name, setName] = useInputState(seen.name);
  const [labelsText, setLabelsText] = useInputState(listLabelPairs(seen.labels).join(', '));
  const { runChange, isPending, error } = useApiMutation();
  const newName = name.trim() === seen.name ? undefined : name.trim();
  const finish = (): void => {
    onDone();
    if (newName)
      navigate(buildChangedAddress({}).replace(clusterPath(cluster), clusterPath(newName)), { replace: true });
  };
  const save = (condition: Pick<ClusterChange, 'seen'>): void => {
    const send = async () => {
      const labelChanges = findLabelChanges(seen.labels, parseLabels(splitLabels(labelsText)));
      await callApi('update', { cluster }, { body: { name: newName, labelChanges, ...condition } });
    };
    runChange(send, { onSuccess: finish });
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    save({ seen });
  };
  return (
    <Flex component="form" onSubmit={submit} direction="column" gap="sm">
      <TextInput {...FIELD} {...NAME_FIELD} value={name} onChange={setName} required withAsterisk={false} />
      <TextInput {...FIELD} {...LABELS_FIELD} value={labelsText} onChange={setLabelsText} />
      <ErrorBanner error={error} />
      <Group>
        <Button type="submit" variant="filled" loading={isPending}>
          Save
        </Button>
        {error instanceof UserError && error.status === 412 && (
          <Button onClick={() => save({})}>Replace their change with mine</Button>
        )}
      </Group>
    </Flex>
  );
}
