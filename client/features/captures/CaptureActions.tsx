import { Group, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { CaptureSummary } from '../../../shared/domain/report';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { useImportList } from '../import/use-imports';
import { CaptureTimeForm } from './CaptureTimeForm';
import { RemoveCaptureForm } from './RemoveCaptureForm';
import { useShowCurrentData } from './use-current-data';

/** The second half of a double click lands beside the dialog, and must not close it. */
const DIALOG = { size: 'md', closeOnClickOutside: false };

/** The buttons and dialogs with which an admin corrects a capture's time or removes it. */
export function CaptureActions({ capture }: { capture: CaptureSummary }) {
  const [isCorrecting, timeDialog] = useDisclosure();
  const [isRemoving, removeDialog] = useDisclosure();
  const showCurrentData = useShowCurrentData(['revision']);
  const imports = useImportList();
  const { id, live, timeBasis } = capture;
  const finish = (): void => {
    timeDialog.close();
    removeDialog.close();
    imports.dismissPageResults();
    showCurrentData();
  };
  return (
    <Group mt={4}>
      {!live && timeBasis !== 'records' && (
        <CompactButton aria-label={`Correct time of capture ${id}`} onClick={timeDialog.open}>
          Correct time
        </CompactButton>
      )}
      <CompactButton aria-label={`Remove capture ${id}`} onClick={removeDialog.open}>
        Remove
      </CompactButton>
      <Modal {...DIALOG} opened={isCorrecting} onClose={timeDialog.close} title={`Correct the time of capture ${id}`}>
        <CaptureTimeForm capture={capture} onDone={finish} onCancel={timeDialog.close} />
      </Modal>
      <Modal {...DIALOG} opened={isRemoving} onClose={removeDialog.close} title={`Remove capture ${id}?`}>
        <RemoveCaptureForm capture={capture} onDone={finish} onCancel={removeDialog.close} />
      </Modal>
    </Group>
  );
}
