// A section of a page: a card with a title, a hint beside the title, and controls on the right.
import { Group, Paper, Stack, Text, Title } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';

export const DIVIDER = '1px solid var(--grid)';

const PaddedBody = Stack.withProps({ gap: 6, px: 'md', py: 'sm' });

/** `padded` is for content that is paragraphs of text, and not a table or a chart. */
type Props = PropsWithChildren<{ title: string; hint?: ReactNode; tools?: ReactNode; padded?: boolean }>;

export const Panel = ({ title, hint, tools, padded, children }: Props) => (
  <Paper component="section" aria-label={title} bd={DIVIDER} radius={10} miw={0}>
    <Group component="header" gap="4px 10px" mih={42} p="5px 16px" style={{ borderBottom: DIVIDER }}>
      <Title order={2}>{title}</Title>
      <Text c="dimmed" fz="xs" flex={1}>
        {hint}
      </Text>
      <Group>{tools}</Group>
    </Group>
    {padded ? <PaddedBody>{children}</PaddedBody> : children}
  </Paper>
);
