import { Group, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Pin } from '../../../shared/api/overview-responses';
import { formatSpan } from '../../../shared/format/times';
import { callApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { DialogSection } from '../../ui/DialogSection';
import { INLINE_CONFIRMATION, RemovalConfirmation } from '../../ui/RemovalConfirmation';
import { CompactButton } from '../../ui/buttons/CompactButton';

function KeptWindow({ pin }: { pin: Pin }) {
  const { cluster } = useCluster();
  const [isAsking, question] = useDisclosure();
  const span = formatSpan(pin, useTimeZone());
  return (
    <>
      <Group justify="space-between" wrap="nowrap">
        {span}
        <CompactButton flex="none" aria-label={`Release ${span}`} aria-expanded={isAsking} onClick={question.open}>
          Release…
        </CompactButton>
      </Group>
      {isAsking && (
        <RemovalConfirmation
          {...INLINE_CONFIRMATION}
          confirmLabel="Release the window"
          remove={() => callApi('unpin', { cluster, id: pin.id })}
          onDone={question.close}
          onCancel={question.close}
        >
          <Text>Retention may then delete its live data, and links to it would no longer show that data.</Text>
        </RemovalConfirmation>
      )}
    </>
  );
}

export function KeptWindowsSection() {
  const windows = useCluster().overview.pins.filter(({ at }) => at === null);
  if (windows.length === 0) return null;
  return (
    <DialogSection title="Kept for copied links" description="Retention does not delete the data of these windows.">
      {windows.map((pin) => (
        <KeptWindow key={pin.id} pin={pin} />
      ))}
    </DialogSection>
  );
}
