import { Button, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useLocation } from 'wouter';
import { callApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { DialogSection } from '../../ui/DialogSection';
import { INLINE_CONFIRMATION, RemovalConfirmation } from '../../ui/RemovalConfirmation';

const LIVE_NOTICE = 'A live source that goes on sending will create it again.';

export function DeleteClusterSection() {
  const { cluster, overview } = useCluster();
  const [, navigate] = useLocation();
  const [isAsking, question] = useDisclosure();
  const button = (
    <Button c="var(--critical)" aria-expanded={isAsking} onClick={question.open}>
      Delete…
    </Button>
  );
  return (
    <DialogSection title="Delete this cluster" description="Removes all its captures and notes." action={button}>
      {isAsking && (
        <RemovalConfirmation
          {...INLINE_CONFIRMATION}
          confirmLabel="Delete for good"
          remove={() => callApi('delete', { cluster })}
          onDone={() => navigate('/')}
          onCancel={question.close}
        >
          <Text className="message">
            Delete <strong>{overview.report.cluster.name}</strong>? This cannot be undone, and all links to it will stop
            working. {overview.live && LIVE_NOTICE}
          </Text>
        </RemovalConfirmation>
      )}
    </DialogSection>
  );
}
