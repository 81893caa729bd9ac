import { Button, type ButtonProps } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ComponentProps } from 'react';
import { ActionMenu, type Action, type ActionChoices } from './ActionMenu';

const SHOW_SUCCESS_MS = 2500;

type StartedAction = { result: Promise<unknown>; successLabel: string };
type Props = Omit<ButtonProps, 'disabled'> & Action & { menu?: ActionChoices };

/** Mantine disables a button that is loading, which would take the keyboard's focus from it. */
const renderFocusable = ({ disabled, ...props }: ComponentProps<'button'>) => (
  <button type="button" {...props} aria-disabled={disabled} />
);

/** A button that runs an action and then shows whether it succeeded. `menu` offers variants of it beside the button. */
export function ActionButton({ action, successLabel, menu, children, leftSection, ...rest }: Props) {
  const { mutate, reset, isPending, isSuccess, error, variables } = useMutation({
    // The action is started by the click itself, because browsers allow copying only during a click.
    mutationFn: ({ result }: StartedAction) => result,
  });
  useEffect(() => {
    const timer = isSuccess ? setTimeout(reset, SHOW_SUCCESS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isSuccess, reset]);
  // The button keeps its width under a shorter label, so that its neighbours do not move under the pointer.
  const [width, setWidth] = useState<number>();
  const element = useRef<HTMLButtonElement>(null);
  const start = (chosen: Action): void => {
    setWidth(element.current?.offsetWidth);
    mutate({ result: chosen.action(), successLabel: chosen.successLabel });
  };
  const onClick = (): void => {
    if (!isPending) start({ action, successLabel });
  };
  const success = isSuccess && { leftSection: <IconCheck size={14} />, miw: width };
  const button = (
    <Button
      {...rest}
      ref={element}
      renderRoot={renderFocusable}
      loading={isPending}
      leftSection={leftSection}
      {...success}
      onClick={onClick}
    >
      <span aria-live="polite">{isSuccess ? variables.successLabel : children}</span>
    </Button>
  );
  return (
    <>
      {menu ? (
        <Button.Group>
          {button}
          <ActionMenu {...menu} variant={rest.variant} onChoose={start} />
        </Button.Group>
      ) : (
        button
      )}
      {error && (
        <span role="alert" className="critical">
          {error.message}
        </span>
      )}
    </>
  );
}
