import { CloseButton, Flex, Group, type BoxProps } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';
import { LEVEL_STYLES, LevelIcon, type Level } from './LevelIcon';

type Props = PropsWithChildren<BoxProps> & {
  level: Level;
  iconSize?: number;
  role?: 'alert';
  /** Screen readers announce an `output` without interrupting. */
  component?: 'output';
  /** A button that follows the message. */
  action?: ReactNode;
  onDismiss?: () => void;
};

/** A message across the page, with the icon and colour of its level. */
export function Banner({ level, iconSize, action, onDismiss, children, ...rest }: Props) {
  const tint = (percent: number): string => `color-mix(in srgb, ${LEVEL_STYLES[level].color} ${percent}%, var(--page))`;
  const message = <div className="message">{children}</div>;
  return (
    <Flex gap="xs" p="7px 12px" fz="sm" bg={tint(8)} bd={`1px solid ${tint(40)}`} bdrs={8} {...rest}>
      <LevelIcon level={level} size={iconSize} mt={iconSize ? 0 : 1} />
      {action ? (
        <Group miw={0}>
          {message}
          {action}
        </Group>
      ) : (
        message
      )}
      {onDismiss && <CloseButton size={20} ml="auto" aria-label="Dismiss" onClick={onDismiss} />}
    </Flex>
  );
}
