import { Text } from '@mantine/core';
import type { CaptureSummary } from '../../../shared/domain/report';
import { formatCaptureTime } from '../../../shared/format/capture-text';
import { callApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { RemovalConfirmation } from '../../ui/RemovalConfirmation';

const CONSEQUENCES =
  'All that came with it is deleted, and this cannot be undone. Links that were made from it will say so, and may show another answer.';
const LIVE_NOTICE = 'This does not stop the live source from sending more.';

type Props = { capture: CaptureSummary; onDone: () => void; onCancel: () => void };

export function RemoveCaptureForm({ capture, onDone, onCancel }: Props) {
  const { cluster } = useCluster();
  const zone = useTimeZone();
  const remove = () => callApi('removeCapture', { cluster, id: String(capture.id) });
  return (
    <RemovalConfirmation confirmLabel="Remove for good" gap="sm" remove={remove} onDone={onDone} onCancel={onCancel}>
      <Text className="message">
        <strong>{capture.name}</strong>
        <br />
        {formatCaptureTime(capture, zone)}
      </Text>
      <Text>
        {CONSEQUENCES} {capture.live && LIVE_NOTICE}
      </Text>
    </RemovalConfirmation>
  );
}
