import { Box, Group, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { AppLink } from '../../ui/AppLink';

type Props = { title: string; tag?: ReactNode; href: string; captions: string[] };

/** Says what an embedded panel is about, since the page around it may not, and links to the full app. */
export const EmbedHeader = ({ title, tag, href, captions }: Props) => (
  <Box component="header" px="sm" py="xs">
    <Group>
      <Title fz={15}>{title}</Title>
      {tag}
      <AppLink href={href} style={{ marginLeft: 'auto' }}>
        Open in Flapscope
      </AppLink>
    </Group>
    <Text className="message" c="dimmed" fz="xs">
      {captions.join('\n')}
    </Text>
  </Box>
);
