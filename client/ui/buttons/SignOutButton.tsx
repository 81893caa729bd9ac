import { ActionIcon, Button } from '@mantine/core';
import { IconLogout } from '@tabler/icons-react';
import { signOut, useHasToken } from '../../lib/token';

/** Renders nothing unless the user has signed in with a token. A phone's bar has room only for the icon. */
export function SignOutButton() {
  if (!useHasToken()) return null;
  return (
    <>
      <Button visibleFrom="sm" flex="none" leftSection={<IconLogout size={14} />} onClick={signOut}>
        Sign out
      </Button>
      <ActionIcon hiddenFrom="sm" variant="subtle" color="gray" aria-label="Sign out" onClick={signOut}>
        <IconLogout size={18} />
      </ActionIcon>
    </>
  );
}
