import { ActionIcon, Button, TextInput } from '@mantine/core';
import { IconArrowLeft, IconArrowRight, IconX, IconZoomIn, IconZoomOut } from '@tabler/icons-react';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { formatZoom } from '../../shared/charts/time-axis';
import { formatDuration, formatSpan, formatTime } from '../../shared/format/times';
import type { Span } from '../../shared/lib/spans';
import { parseTime, toRfc3339 } from '../../shared/lib/time';
import { call, useCan } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { offline } from '../lib/place';

const MOVES = [
  { label: 'Earlier', Icon: IconArrowLeft, shift: -0.4, factor: 1 },
  { label: 'Later', Icon: IconArrowRight, shift: 0.4, factor: 1 },
  { label: 'Zoom in', Icon: IconZoomIn, shift: 0, factor: 0.4 },
  { label: 'Zoom out', Icon: IconZoomOut, shift: 0, factor: 2.5 },
];

const middleOf = ({ from, to }: Span): number => Math.round((from + to) / 2);

function Notes({ axis }: { axis: Span }): ReactNode {
  const { cluster, overview, view } = useCluster();
  const client = useQueryClient();
  const [mayPin, mayRemove] = [useCan('read'), useCan('admin')];
  const { mutate, error } = useMutation({
    mutationFn: (change: () => Promise<unknown>) => change(),
    onSuccess: () => client.invalidateQueries({ queryKey: ['overview'] }),
  });
  const moment = parseTime(view.params.at);
  const notes = overview.pins.flatMap(({ id, at, text }) => (at === null ? [] : [{ id, at, text }]));
  const add = (form: FormData): void =>
    mutate(() =>
      call('pin', { cluster }, { body: { at: view.params.at, text: form.get('text') } }).then(() =>
        view.set({ at: undefined }, { replace: true }),
      ),
    );
  return (
    <>
      {mayPin && moment === null && (
        <Button
          size="compact-xs"
          variant="default"
          onClick={() => view.set({ at: toRfc3339(middleOf(axis)) }, { replace: true })}
        >
          Add note
        </Button>
      )}
      {mayPin && moment !== null && (
        <form className="row full" action={add}>
          <TextInput
            name="text"
            size="xs"
            flex={1}
            maxLength={280}
            required
            aria-label="Note"
            placeholder={`Note at ${formatTime(moment)}; click a chart to move it`}
            error={error?.message}
          />
          <Button size="xs" type="submit">
            Pin note
          </Button>
          <Button size="xs" variant="default" onClick={() => view.set({ at: undefined }, { replace: true })}>
            Cancel
          </Button>
        </form>
      )}
      {notes.map(({ id, at, text }, index) => (
        <div key={id} className="row full">
          <span className="flag">{index + 1}</span>
          <span className="dim">{formatTime(at)}</span>
          <span className="message">{text}</span>
          {mayRemove && (
            <ActionIcon
              size="sm"
              variant="subtle"
              color="gray"
              aria-label={`Remove note ${index + 1}`}
              onClick={() => mutate(() => call('unpin', { cluster, id }))}
            >
              <IconX size={14} />
            </ActionIcon>
          )}
        </div>
      ))}
    </>
  );
}

/** Says what the time axis shows, and moves it without a mouse. */
export function TimeBar(): ReactNode {
  const { overview, view, axis } = useCluster();
  const { window } = overview;
  if (!axis || !window) return null;
  const length = axis.to - axis.from;
  const move = (shift: number, factor: number): void => {
    const [middle, half] = [
      Math.round(middleOf(axis) + shift * length),
      Math.max(5000, Math.round((length * factor) / 2)),
    ];
    view.set({ zoom: formatZoom({ from: Math.max(1, middle - half), to: middle + half }) });
  };
  const button = (label: string, change: Parameters<typeof view.set>[0]): ReactNode => (
    <Button size="compact-xs" variant="default" onClick={() => view.set(change)}>
      {label}
    </Button>
  );
  return (
    <div className="timebar row">
      <strong data-axis>{formatSpan(axis)}</strong>
      <span className="dim hint">
        {formatDuration(length)}
        {!view.params.zoom && ' · drag to zoom'}
      </span>
      <ActionIcon.Group>
        {MOVES.map(({ label, Icon, shift, factor }) => (
          <ActionIcon
            key={label}
            variant="default"
            size={24}
            aria-label={label}
            title={label}
            onClick={() => move(shift, factor)}
          >
            <Icon size={14} />
          </ActionIcon>
        ))}
      </ActionIcon.Group>
      {view.params.zoom
        ? button('Reset zoom', { zoom: undefined })
        : window.from < axis.from && button('Show all', { zoom: formatZoom(window) })}
      {view.params.zoom &&
        !offline &&
        button('Judge only this', {
          from: toRfc3339(axis.from),
          to: toRfc3339(axis.to),
          last: undefined,
          zoom: undefined,
        })}
      <Notes axis={axis} />
    </div>
  );
}
