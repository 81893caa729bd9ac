import { Button, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';

type Props = { label: string; title?: string; icon?: ReactNode; size: string; render: RenderContent };
type RenderContent = (close: () => void) => ReactNode;

/** A button that opens a dialog, whose title is the button's label unless another is given. */
export function DialogButton({ label, title = label, icon, size, render }: Props) {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button leftSection={icon} onClick={open}>
        {label}
      </Button>
      <Modal opened={isOpen} onClose={close} size={size} title={title}>
        {render(close)}
      </Modal>
    </>
  );
}
