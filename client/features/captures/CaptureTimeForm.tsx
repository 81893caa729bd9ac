import { Button, Flex, Group, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { SyntheticEvent } from 'react';
import type { CaptureSummary } from '../../../shared/domain/report';
import { TIME_BASIS_TEXT, formatCaptureTime } from '../../../shared/format/capture-text';
import { formatTime } from '../../../shared/format/times';
import { UserError } from '../../../shared/lib/errors';
import { SECOND, parseTime, toRfc3339 } from '../../../shared/lib/time';
import { callApi, useApiMutation } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { ErrorBanner } from '../../ui/ErrorBanner';

const EXAMPLE = '2025-03-04 10:00';
const TIME_FIELD = {
  label: 'When it was taken',
  description: `In UTC, such as ${EXAMPLE}, or in RFC 3339 with another offset.`,
  autoComplete: 'off',
  'data-autofocus': true,
};
/** A date and a time, then optional seconds, then an optional zone. */
const TYPED_TIME = /^(\d{4}-\d\d-\d\d)(?:T| +)(\d\d:\d\d)(:\d\d(?:\.\d+)?)? *(?:UTC|Z|([+-]\d\d:?\d\d))?$/i;

/** Turns what was typed into RFC 3339. A time without a zone is UTC. */
function readTypedTime(text: string): string {
  const [, date, time, seconds = ':00', offset = 'Z'] = TYPED_TIME.exec(text.trim()) ?? [];
  const at = parseTime(`${date}T${time}${seconds}${offset}`);
  if (at === null) throw new UserError(`That is not a date and a time. Write it like ${EXAMPLE}.`);
  return toRfc3339(at);
}

type Props = { capture: CaptureSummary; onDone: () => void; onCancel: () => void };

export function CaptureTimeForm({ capture, onDone, onCancel }: Props) {
  const { cluster } = useCluster();
  const at = parseTime(capture.time);
  const [text, setText] = useInputState(at === null ? '' : formatTime(at - (at % SECOND)).replace(' UTC', ''));
  const { runChange, isPending, error } = useApiMutation();
  const send = (time: string | null) =>
    callApi('setCaptureTime', { cluster, id: String(capture.id) }, { body: { time } }).then(onDone);
  const save = (event: SyntheticEvent): void => {
    event.preventDefault();
    runChange(() => send(readTypedTime(text)));
  };
  return (
    <Flex component="form" onSubmit={save} direction="column" gap="sm">
      <Text className="message">
        <strong>{capture.name}</strong>
        <br />
        {formatCaptureTime(capture)} <span className="dimmed">({TIME_BASIS_TEXT[capture.timeBasis]})</span>
      </Text>
      <TextInput {...TIME_FIELD} value={text} onChange={setText} />
      <Text c="dimmed" fz="xs">
        Links that were copied before keep the time that they were made with.
      </Text>
      <ErrorBanner error={error} />
      <Group>
        <Button type="submit" variant="filled" size="sm" disabled={isPending}>
          Save
        </Button>
        <Button size="sm" onClick={onCancel}>
          Cancel
        </Button>
        {capture.timeBasis === 'given' && (
          <Button size="sm" ml="auto" disabled={isPending} onClick={() => runChange(() => send(null))}>
            Take the correction back
          </Button>
        )}
      </Group>
    </Flex>
  );
}
