// Two fields for the start and the end of a time, in the reader's zone.
import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useState, type FormEvent } from 'react';
import { formatSpan, formatZoneName, splitTime, type TimeZone } from '../../../shared/format/times';
import { ALL_TIME, MILLISECOND, SECOND, clipSpans, type Span } from '../../../shared/lib/time';
import { useTimeZone } from '../../lib/time-zone';
import classes from './time.module.css';

function toFieldValue(at: number, zone: TimeZone): string {
  const { date, clock } = splitTime(at, zone, SECOND);
  return `${date}T${clock}`;
}

/** A time without an offset is parsed as local time. An incomplete one gives NaN. */
const fromFieldValue = (value: string, zone: TimeZone): number =>
  Date.parse(zone === 'utc' ? `${value}Z` : value) * MILLISECOND;

/** The fields hold whole seconds, so a span is widened to those. */
export const widenToSeconds = ({ from, to }: Span): Span => ({
  from: Math.floor(from / SECOND) * SECOND,
  to: Math.ceil(to / SECOND) * SECOND,
});

function findProblem({ from, to }: Span, bounds: Span | null, zone: TimeZone): string | undefined {
  if (!(from > 0 && to > 0)) return 'Give both a date and a time in each field.';
  if (to >= ALL_TIME.to) return 'The end lies too far in the future.';
  if (from >= to) return 'The start must be before the end.';
  if (bounds && (from >= bounds.to || to <= bounds.from))
    return `There is no data then. It runs over ${formatSpan(bounds, zone)}.`;
  return undefined;
}

interface Props {
  span: Span;
  /** The time that has data. What is chosen is cut to it. */
  bounds: Span | null;
  onSubmit: (span: Span) => void;
  submitLabel?: string;
  /** Another thing to do with the chosen time. */
  alternative?: { label: string; onSubmit: (span: Span) => void };
}

export function SpanForm({ span, bounds, onSubmit, submitLabel = 'Show', alternative }: Props) {
  const zone = useTimeZone();
  // The draft holds instants, so a change of zone keeps it, and a live cluster does not overwrite it.
  const [draft, setDraft] = useState(() => widenToSeconds(span));
  const [problem, setProblem] = useState<string>();
  const limits = bounds && widenToSeconds(bounds);
  function submitTo(handle: Props['onSubmit']): void {
    const found = findProblem(draft, limits, zone);
    setProblem(found);
    if (!found) handle((limits && clipSpans([draft], limits)[0]) ?? draft);
  }
  function submit(event: FormEvent): void {
    event.preventDefault();
    submitTo(onSubmit);
  }
  const renderField = (edge: keyof Span, label: string) => (
    <TextInput
      key={`${edge} ${zone}`}
      type="datetime-local"
      size="xs"
      step={1}
      label={`${label} (${formatZoneName(span[edge], zone)})`}
      min={limits ? toFieldValue(limits.from, zone) : undefined}
      max={limits ? toFieldValue(limits.to, zone) : undefined}
      defaultValue={draft[edge] > 0 ? toFieldValue(draft[edge], zone) : ''}
      onChange={({ currentTarget }) => setDraft({ ...draft, [edge]: fromFieldValue(currentTarget.value, zone) })}
    />
  );
  return (
    <Stack component="form" gap={8} onSubmit={submit} {...{ noValidate: true }}>
      <div className={classes.fields}>
        {renderField('from', 'From')}
        {renderField('to', 'To')}
      </div>
      {problem && (
        <div role="alert" className="critical">
          {problem}
        </div>
      )}
      <Group>
        <Button type="submit" variant="filled">
          {submitLabel}
        </Button>
        {alternative && <Button onClick={() => submitTo(alternative.onSubmit)}>{alternative.label}</Button>}
      </Group>
    </Stack>
  );
}
