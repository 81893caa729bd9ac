import { Stack, Text, Title } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { PropsWithChildren } from 'react';

type Props = PropsWithChildren<{ Icon: Icon; title: string; message: string }>;

/** Stands in for a page that cannot be shown. It says why, and its children offer a way on. */
export const PageMessage = ({ Icon, title, message, children }: Props) => (
  <Stack align="center" gap={8} w="100%" maw={440} mx="auto" px="md" py={48} ta="center">
    <Icon size={32} stroke={1.5} color="var(--dim)" aria-hidden />
    <Title>{title}</Title>
    <Text className="message" role="alert" mb={8}>
      {message}
    </Text>
    {children}
  </Stack>
);
