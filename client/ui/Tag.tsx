import { Text } from '@mantine/core';
import type { PropsWithChildren } from 'react';
import { LEVEL_STYLES, type Level } from './LevelIcon';

/** A short status in a rounded outline, in the colour of its level if it has one. */
export function Tag({ level, children }: PropsWithChildren<{ level?: Level }>) {
  const { color } = LEVEL_STYLES[level ?? 'info'];
  const outline = { bd: `1px solid color-mix(in srgb, ${color} 45%, transparent)`, bdrs: 10, px: 8, py: 1 };
  return (
    <Text span className="nowrap" {...outline} bg="var(--page)" c={level && color} fz={12} fw={600}>
      {children}
    </Text>
  );
}
