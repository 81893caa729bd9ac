import { Box, Group, Stack, Text, Title } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';

type Props = PropsWithChildren<{ name?: string; heading: string; description: ReactNode; tools?: ReactNode }>;

/** The layout of a page that is not about one cluster: a column of limited width under a heading. */
export const CenteredPage = ({ name, heading, description, tools, children }: Props) => (
  <Stack gap="md" w="100%" maw={1280} mx="auto" my={8}>
    <title>{name ? `${name} · Flapscope` : 'Flapscope'}</title>
    <Group gap="8px 16px">
      <Box flex="1 1 480px" miw={0}>
        <Title>{heading}</Title>
        <Text c="dimmed">{description}</Text>
      </Box>
      {tools}
    </Group>
    {children}
  </Stack>
);
