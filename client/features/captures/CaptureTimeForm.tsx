import { Button, Flex, Group, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { SyntheticEvent } from 'react';
import type { CaptureSummary } from '../../../shared/domain/report';
import { TIME_BASIS_TEXT, formatCaptureTime } from '../../../shared/format/capture-text';
import { formatTimeWithoutZone, type TimeZone } from '../../../shared/format/times';
import { SECOND, parseTime, toRfc3339 } from '../../../shared/lib/time';
import { callApi, useApiMutation } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { EXAMPLE_TIME, readTypedTime } from './typed-time';

const TIME_FIELD = { label: 'When it was taken', autoComplete: 'off', 'data-autofocus': true };
const ZONE_NAMES: Record<TimeZone, string> = { utc: 'UTC', local: 'your local time' };

type Props = { capture: CaptureSummary; onDone: () => void; onCancel: () => void };

export function CaptureTimeForm({ capture, onDone, onCancel }: Props) {
  const { cluster } = useCluster();
  const zone = useTimeZone();
  const at = parseTime(capture.time);
  const [text, setText] = useInputState(at === null ? '' : formatTimeWithoutZone(at, zone, SECOND));
  const { runChange, isPending, error } = useApiMutation();
  const send = (time: string | null) =>
    callApi('setCaptureTime', { cluster, id: String(capture.id) }, { body: { time } }).then(onDone);
  const save = (event: SyntheticEvent): void => {
    event.preventDefault();
    runChange(() => send(toRfc3339(readTypedTime(text, zone))));
  };
  const description = `In ${ZONE_NAMES[zone]}, such as ${EXAMPLE_TIME}, or in RFC 3339 with another offset.`;
  return (
    <Flex component="form" onSubmit={save} direction="column" gap="sm">
      <Text className="message">
        <strong>{capture.name}</strong>
        <br />
        {formatCaptureTime(capture, zone)} <span className="dimmed">({TIME_BASIS_TEXT[capture.timeBasis]})</span>
      </Text>
      <TextInput {...TIME_FIELD} description={description} value={text} onChange={setText} />
      <Text c="dimmed" fz="xs">
        Links that were copied before keep the time that they were made with.
      </Text>
      <ErrorBanner error={error} />
      <Group>
        <Button type="submit" variant="filled" disabled={isPending}>
          Save
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
        {capture.timeBasis === 'given' && (
          <Button ml="auto" disabled={isPending} onClick={() => runChange(() => send(null))}>
            Take the correction back
          </Button>
        )}
      </Group>
    </Flex>
  );
}
