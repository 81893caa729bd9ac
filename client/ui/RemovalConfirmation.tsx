import { Button, Group, Stack, type StackProps } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useEffect, useRef, useState, type MouseEvent, type PropsWithChildren } from 'react';
import { UserError } from '../../shared/lib/errors';
import { useApiMutation } from '../lib/api-client';
import { ErrorBanner } from './ErrorBanner';

/** The button that confirms is disabled for longer than a double tap takes, because it may open under the pointer. */
const CONFIRM_AFTER_MS = 700;
/** A click's `detail` counts the clicks in a row, by the system's own setting for a double click, however slow. */
const SECOND_CLICK = 2;

/** If someone else has removed it already, the user has what they asked for. */
function ignoreNotFound(error: unknown): void {
  if (!(error instanceof UserError && error.status === 404)) throw error;
}

type Props = PropsWithChildren<StackProps> & {
  confirmLabel: string;
  remove: () => Promise<unknown>;
  onDone: () => void;
  onCancel: () => void;
};

/** Asks before anything is removed for good, in a way that no double click or held key can answer. */
export function RemovalConfirmation({ confirmLabel, remove, onDone, onCancel, children, ...rest }: Props) {
  const [mayConfirm, setMayConfirm] = useState(false);
  useTimeout(() => setMayConfirm(true), CONFIRM_AFTER_MS, { autoInvoke: true });
  const [opener] = useState(document.activeElement);
  const cancelButton = useRef<HTMLButtonElement>(null);
  useEffect(() => cancelButton.current?.focus(), []);
  const { runChange, isPending, error } = useApiMutation();
  const confirm = ({ detail }: MouseEvent): void => {
    if (detail !== SECOND_CLICK) runChange(() => remove().catch(ignoreNotFound), { onSuccess: onDone });
  };
  const cancel = (): void => {
    if (opener instanceof HTMLElement) opener.focus();
    onCancel();
  };
  return (
    <Stack gap={8} {...rest}>
      {children}
      <ErrorBanner error={error} />
      <Group>
        <Button variant="filled" color="red.9" disabled={!mayConfirm} loading={isPending} onClick={confirm}>
          {confirmLabel}
        </Button>
        <Button ref={cancelButton} data-autofocus disabled={isPending} onClick={cancel}>
          Cancel
        </Button>
      </Group>
    </Stack>
  );
}

/** The look of a confirmation that opens within a card or a dialog, below the button that asked for it. */
export const INLINE_CONFIRMATION = {
  p: 12,
  bdrs: 8,
  bg: 'color-mix(in srgb, var(--critical) 6%, var(--page))',
  bd: '1px solid color-mix(in srgb, var(--critical) 40%, var(--page))',
} as const;
