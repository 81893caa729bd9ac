import { Modal } from '@mantine/core';
import type { ImportResult } from '../../../shared/api/import-responses';
import { listInputProblems } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { IMPORT_DIALOG, ImportForm } from './ImportForm';

/** Imports more files into the cluster of the current page. It closes only if all of them were read and stored there. */
export function AddDataDialog({ isOpen, onClose }: { isOpen: boolean; onClose: () => void }) {
  const { name } = useCluster().overview.report.cluster;
  const closeIfAllWentWell = ({ notice, inputs }: ImportResult): void => {
    if (!notice && listInputProblems(inputs).length === 0) onClose();
  };
  return (
    <Modal {...IMPORT_DIALOG} opened={isOpen} onClose={onClose} title={`Add data to ${name}`}>
      <ImportForm cluster={name} onStored={closeIfAllWentWell} onOpenCluster={onClose} />
    </Modal>
  );
}
