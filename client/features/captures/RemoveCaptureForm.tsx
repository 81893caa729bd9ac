import { Button, Group, Stack, Text } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useState } from 'react';
import type { CaptureSummary } from '../../../shared/domain/report';
import { formatCaptureTime } from '../../../shared/format/capture-text';
import { UserError } from '../../../shared/lib/errors';
import { callApi, useApiMutation } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { ErrorBanner } from '../../ui/ErrorBanner';

/** The button that confirms is disabled for longer than a double click takes, because it may open under the pointer. */
const CONFIRM_AFTER_MS = 700;
const CONSEQUENCES =
  'All that came with it is deleted, and this cannot be undone. Links that were made from it will say so, and may show another answer.';
const LIVE_NOTICE = 'This does not stop the live source from sending more.';

/** If someone else has removed the capture already, the user has what they asked for. */
function ignoreNotFound(error: unknown): void {
  if (!(error instanceof UserError && error.status === 404)) throw error;
}

type Props = { capture: CaptureSummary; onDone: () => void; onCancel: () => void };

export function RemoveCaptureForm({ capture, onDone, onCancel }: Props) {
  const { cluster } = useCluster();
  const [mayConfirm, setMayConfirm] = useState(false);
  useTimeout(() => setMayConfirm(true), CONFIRM_AFTER_MS, { autoInvoke: true });
  const { runChange, isPending, error } = useApiMutation();
  const remove = (): void =>
    runChange(async () => {
      await callApi('removeCapture', { cluster, id: String(capture.id) }).catch(ignoreNotFound);
      onDone();
    });
  return (
    <Stack>
      <Text className="message">
        <strong>{capture.name}</strong>
        <br />
        {formatCaptureTime(capture)}
      </Text>
      <Text>
        {CONSEQUENCES} {capture.live && LIVE_NOTICE}
      </Text>
      <ErrorBanner error={error} />
      <Group>
        <Button size="sm" variant="filled" color="red.9" disabled={!mayConfirm} loading={isPending} onClick={remove}>
          Remove for good
        </Button>
        <Button size="sm" data-autofocus onClick={onCancel}>
          Cancel
        </Button>
      </Group>
    </Stack>
  );
}
