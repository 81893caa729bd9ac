import { Button, type ButtonProps } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useState, type MouseEvent } from 'react';

const SHOW_SUCCESS_MS = 2500;

type Props = ButtonProps & { action: () => Promise<unknown>; successLabel: string };

/** A button that runs an action and then shows whether it succeeded. */
export function ActionButton({ action, successLabel, children, leftSection, ...rest }: Props) {
  const { mutate, reset, isPending, isSuccess, error } = useMutation({
    // The action is started by the click itself, because browsers allow copying only during a click.
    mutationFn: (startedAction: Promise<unknown>) => startedAction,
  });
  useEffect(() => {
    const timer = isSuccess ? setTimeout(reset, SHOW_SUCCESS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isSuccess, reset]);
  // The button keeps its width under a shorter label, so that its neighbours do not move under the pointer.
  const [width, setWidth] = useState<number>();
  const start = ({ currentTarget }: MouseEvent<HTMLElement>): void => {
    setWidth(currentTarget.offsetWidth);
    mutate(action());
  };
  const success = isSuccess && { leftSection: <IconCheck size={14} />, miw: width };
  return (
    <>
      <Button {...rest} loading={isPending} leftSection={leftSection} {...success} onClick={start}>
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
