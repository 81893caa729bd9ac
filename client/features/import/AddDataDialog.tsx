import { Modal } from '@mantine/core';
import { useCluster } from '../../lib/cluster-context';
import { useShowCurrentData } from '../captures/use-current-data';
import { ImportForm } from './ImportForm';

/** Imports more files into the cluster of the current page. */
export function AddDataDialog({ isOpen, onClose }: { isOpen: boolean; onClose: () => void }) {
  const { cluster } = useCluster();
  const showAllData = useShowCurrentData(['revision', 'from', 'to', 'zoom']);
  return (
    <Modal opened={isOpen} onClose={onClose} size="1000px" title="Add data">
      <ImportForm cluster={cluster} onStored={showAllData} onDone={onClose} />
    </Modal>
  );
}
