import { Box, Group, Stack, Title } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';

type Props = PropsWithChildren<{ name?: string; heading: string; description: ReactNode; tools?: ReactNode }>;

/** The layout of a page that is not about one cluster: a column of limited width under a heading. */
export const CenteredPage = ({ name, heading, description, tools, children }: Props) => (
  <Stack gap={12} w="100%" maw={1400} mx="auto" mt={{ base: 0, xs: 8 }}>
    <title>{name ? `${name} · Flapscope` : 'Flapscope'}</title>
    <Group gap="12px 16px" mb={4}>
      <Box flex="1 1 400px" miw={0}>
        <Title fz={{ base: 20, xs: 24 }} lh="28px" lts="-0.01em">
          {heading}
        </Title>
        <Box c="dimmed" mt={4}>
          {description}
        </Box>
      </Box>
      {tools}
    </Group>
    {children}
  </Stack>
);
