import { Button, type ButtonProps } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';

const SHOW_SUCCESS_MS = 2500;

type Props = ButtonProps & { action: () => Promise<unknown>; successLabel: string };

/** A button that runs an action and then shows whether it succeeded. */
export function ActionButton({ action, successLabel, children, leftSection, ...rest }: Props) {
  const { mutate, reset, isPending, isSuccess, error } = useMutation({
    // The action is started by the click itself, because browsers allow copying only during a click.
    mutationFn: (startedAction: Promise<unknown>) => startedAction,
    onSuccess: () => void setTimeout(() => reset(), SHOW_SUCCESS_MS),
  });
  const icon = isSuccess ? <IconCheck size={14} /> : leftSection;
  return (
    <>
      <Button {...rest} loading={isPending} leftSection={icon} onClick={() => mutate(action())}>
        <span aria-live="polite">{isSuccess ? successLabel : children}</span>
      </Button>
      {error && (
        <span role="alert" className="critical">
          {error.message}
        </span>
      )}
    </>
  );
}
