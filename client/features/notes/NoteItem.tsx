import { ActionIcon, Group, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconTrash } from '@tabler/icons-react';
import { callApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { INLINE_CONFIRMATION, RemovalConfirmation } from '../../ui/RemovalConfirmation';
import { Timestamp } from '../../ui/Timestamp';
import { NoteNumber } from './NoteNumber';

export type Note = { id: string; number: number; at: number; text: string; author?: string };

export function NoteItem({ note: { id, number, at, text, author }, canRemove }: { note: Note; canRemove: boolean }) {
  const { cluster } = useCluster();
  const [isAsking, question] = useDisclosure();
  return (
    <li data-note={number}>
      <Group c="dimmed" fz="xs" wrap="nowrap">
        <NoteNumber>{number}</NoteNumber>
        <Timestamp at={at} />
        {canRemove && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size="calc(var(--control-height) - 8px)"
            ml="auto"
            aria-label={`Remove note ${number}`}
            aria-expanded={isAsking}
            onClick={question.open}
          >
            <IconTrash size={14} />
          </ActionIcon>
        )}
      </Group>
      <Text className="message">{text}</Text>
      {author && (
        <Text className="message" c="dimmed" fz="xs">
          by {author}
        </Text>
      )}
      {isAsking && (
        <RemovalConfirmation
          {...INLINE_CONFIRMATION}
          mt={8}
          confirmLabel="Remove for good"
          remove={() => callApi('unpin', { cluster, id })}
          onDone={question.close}
          onCancel={question.close}
        >
          <Text>Remove this note for everyone?</Text>
        </RemovalConfirmation>
      )}
    </li>
  );
}
