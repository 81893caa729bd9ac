import { Button, Flex, Group, Text, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef, type KeyboardEvent, type SyntheticEvent } from 'react';
import { UserError } from '../../../shared/lib/errors';
import { parseTime, toRfc3339 } from '../../../shared/lib/time';
import { callApi, useServerInfo } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { Timestamp } from '../../ui/Timestamp';
import { NOTE_FIELD_ID } from './note-draft';

const MAX_LENGTH = 280;
const NOTE_FIELD = {
  id: NOTE_FIELD_ID,
  'aria-label': 'Note',
  placeholder: 'What happened, or what did you do?',
  rows: 3,
  styles: { input: { fontFamily: 'inherit', fontSize: 'inherit' } },
};
const OUTSIDE_WINDOW = 'This time is outside the window, so the note will be listed only in a window that includes it.';

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function NoteForm({ at }: { at: number }) {
  const { cluster, overview, url } = useCluster();
  const author = useServerInfo()?.user;
  const queryClient = useQueryClient();
  const [text, setText] = useInputState('');
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);
  const { length } = text.trim();
  const windowStart = parseTime(url.window.from) ?? (url.window.last ? overview.window?.from : undefined);
  const isOutsideWindow = at < (windowStart ?? at) || at > (parseTime(url.window.to) ?? at);
  const close = (): void => void url.replace({ at: undefined });
  const addNote = async (): Promise<void> => {
    if (length > MAX_LENGTH) throw new UserError(`A note holds at most ${MAX_LENGTH} characters.`);
    await callApi('pin', { cluster }, { body: { at: toRfc3339(at), text: text.trim() } });
    // The form stays until the note is in the list, so that the text is never off the screen.
    await queryClient.invalidateQueries({ queryKey: ['briefOverview'] });
  };
  const { mutate, isPending, error } = useMutation({ mutationFn: addNote });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (!isPending) mutate(undefined, { onSuccess: close });
  };
  return (
    <Flex component="form" onSubmit={submit} direction="column" gap={8} px={16} py={12}>
      <div>
        <Text fw={600}>
          New note at <Timestamp at={at} />
        </Text>
        <Text className="message" c="dimmed" fz="xs">
          Click the timeline to move it. Everyone who opens this cluster will see it
          {author && `, with your name (${author})`}.
        </Text>
      </div>
      <Textarea {...NOTE_FIELD} ref={field} value={text} onChange={setText} onKeyDown={submitOnEnter} />
      {isOutsideWindow && (
        <Text c="var(--warning)" fz="xs">
          {OUTSIDE_WINDOW}
        </Text>
      )}
      <ErrorBanner error={error} />
      <Group>
        <Button type="submit" variant="filled" loading={isPending}>
          Pin note
        </Button>
        <Button onClick={close}>Cancel</Button>
        <Text c={length > MAX_LENGTH ? 'var(--critical)' : 'dimmed'} fz="xs" ml="auto">
          {length > MAX_LENGTH ? `${length - MAX_LENGTH} too many` : `${length} of ${MAX_LENGTH}`}
        </Text>
      </Group>
    </Flex>
  );
}
