import { ActionIcon, Menu, Modal } from '@mantine/core';
import { IconDots, IconSettings, IconShare2, IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { useMayChangeData } from '../../lib/api-client';
import { AddDataDialog } from '../import/AddDataDialog';
import { SettingsForm } from '../settings/SettingsForm';
import { ShareForm } from '../share/ShareForm';

/** The actions on a cluster that are needed less often than copying a link. Each opens a dialog. */
export function ClusterMenu() {
  const [dialog, setDialog] = useState<'share' | 'add' | 'settings'>();
  const canImport = useMayChangeData({ needs: 'ingest' });
  const canAdminister = useMayChangeData({ needs: 'admin' });
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <ActionIcon variant="default" size="var(--control-height)" aria-label="More actions">
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<IconShare2 size={16} />} onClick={() => setDialog('share')}>
            Share and export
          </Menu.Item>
          {canImport && (
            <Menu.Item leftSection={<IconUpload size={16} />} onClick={() => setDialog('add')}>
              Add data
            </Menu.Item>
          )}
          {canAdminister && (
            <Menu.Item leftSection={<IconSettings size={16} />} onClick={() => setDialog('settings')}>
              Settings
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === 'share'} onClose={close} size="lg" title="Share this window">
        <ShareForm />
      </Modal>
      {canImport && <AddDataDialog isOpen={dialog === 'add'} onClose={close} />}
      <Modal opened={dialog === 'settings'} onClose={close} size="md" title="Settings" closeOnClickOutside={false}>
        <SettingsForm onDone={close} />
      </Modal>
    </>
  );
}
