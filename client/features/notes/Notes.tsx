import { Button, CloseButton, Flex, Group, Text, TextInput } from '@mantine/core';
import { formatTime } from '../../../shared/format/times';
import { parseTime, toRfc3339 } from '../../../shared/lib/time';
import { callApi, useApiMutation, useMayChangeData } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { NoteNumber } from './NoteNumber';

const NOTE_FIELD = { name: 'text', 'aria-label': 'Note', maxLength: 280, required: true };

/** The notes that users have pinned to moments, and the form for a new one. Its moment is the URL's `at`. */
export function Notes({ defaultTime }: { defaultTime: number }) {
  const { cluster, overview, url } = useCluster();
  // Whoever may read a cluster may add a note to it.
  const canAdd = useMayChangeData({ needs: 'read' });
  const canRemove = useMayChangeData({ needs: 'admin' });
  const { runChange, error } = useApiMutation('overview');
  const draftTime = parseTime(url.params.at);
  const notes = overview.pins.flatMap(({ id, at, text }) => (at === null ? [] : [{ id, at, text }]));
  const openForm = () => url.replace({ at: toRfc3339(defaultTime) });
  const closeForm = () => url.replace({ at: undefined });
  const addNote = (form: FormData): void => {
    const body = { at: url.params.at, text: form.get('text') };
    runChange(() => callApi('pin', { cluster }, { body }).then(closeForm));
  };
  const placeholder = `Note at ${formatTime(draftTime ?? defaultTime)}; click a chart to move it`;
  const remove = (id: string): void => runChange(() => callApi('unpin', { cluster, id }));
  return (
    <>
      {canAdd && draftTime === null && <CompactButton onClick={openForm}>Add note</CompactButton>}
      {canAdd && draftTime !== null && (
        <Flex component="form" action={addNote} w="100%" gap={8} align="center">
          <TextInput {...NOTE_FIELD} size="xs" flex={1} placeholder={placeholder} error={error?.message} />
          <Button type="submit" variant="filled">
            Pin note
          </Button>
          <Button onClick={closeForm}>Cancel</Button>
        </Flex>
      )}
      {notes.map(({ id, at, text }, index) => (
        <Group key={id} w="100%">
          <NoteNumber>{index + 1}</NoteNumber>
          <Text c="dimmed">{formatTime(at)}</Text>
          <span className="message">{text}</span>
          {canRemove && <CloseButton size={22} aria-label={`Remove note ${index + 1}`} onClick={() => remove(id)} />}
        </Group>
      ))}
    </>
  );
}
