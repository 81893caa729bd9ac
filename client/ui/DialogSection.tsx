import { Box, Flex, Stack, Text, Title } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';
import { DIVIDER } from './layout/Panel';

type Props = PropsWithChildren<{ title: string; description: string; action?: ReactNode }>;

/** A part of a dialog, below a line. `action` is a button beside its title. */
export const DialogSection = ({ title, description, action, children }: Props) => (
  <Stack component="section" gap={8} pt={16} style={{ borderTop: DIVIDER }}>
    <Flex gap={12} align="start">
      <Box flex={1}>
        <Title order={3}>{title}</Title>
        <Text c="dimmed" fz="xs" lh="16px">
          {description}
        </Text>
      </Box>
      {action}
    </Flex>
    {children}
  </Stack>
);
