import { Flex, type BoxProps } from '@mantine/core';
import type { PropsWithChildren } from 'react';
import { LEVEL_STYLES, LevelIcon, type Level } from './LevelIcon';

type Props = PropsWithChildren<BoxProps> & { level: Level; iconSize?: number; role?: 'alert' };

/** A message across the page, with the icon and colour of its level. */
export function Banner({ level, iconSize, children, ...rest }: Props) {
  const tint = (percent: number): string => `color-mix(in srgb, ${LEVEL_STYLES[level].color} ${percent}%, var(--page))`;
  return (
    <Flex gap="xs" p="7px 12px" fz="sm" bg={tint(8)} bd={`1px solid ${tint(40)}`} bdrs={8} {...rest}>
      <LevelIcon level={level} size={iconSize} mt={iconSize ? 0 : 1} />
      <div className="message">{children}</div>
    </Flex>
  );
}
