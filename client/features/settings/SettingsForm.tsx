import { Stack } from '@mantine/core';
import { DeleteClusterSection } from './DeleteClusterSection';
import { KeptWindowsSection } from './KeptWindowsSection';
import { NameAndLabelsForm } from './NameAndLabelsForm';

/** Renames, relabels or deletes the cluster, and releases the windows that copied links keep from expiring. */
export const SettingsForm = ({ onDone }: { onDone: () => void }) => (
  <Stack gap={16}>
    <NameAndLabelsForm onDone={onDone} />
    <KeptWindowsSection />
    <DeleteClusterSection />
  </Stack>
);
