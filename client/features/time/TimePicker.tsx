// What the time control opens: recent windows, a time of one's own, the zoom and the time zone.
import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { IconZoomIn, IconZoomOut } from '@tabler/icons-react';
import { compact, uniq } from 'es-toolkit';
import { useState } from 'react';
import { formatZoom, moveAxis } from '../../../shared/charts/time-axis';
import { formatSpan, formatZoneName, type TimeZone } from '../../../shared/format/times';
import { toRfc3339, wallClock, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { setTimeZone, useTimeZone } from '../../lib/time-zone';
import { ALL_CURRENT_DATA, hasTimeWindow, type PageParams } from '../../lib/url-state';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { DIVIDER } from '../../ui/layout/Panel';
import { SpanForm, widenToSeconds } from './SpanForm';

const RECENT_WINDOWS = ['15m', '1h', '6h', '24h', '7d'];
const ZOOM_FACTOR = 2.5;
const NO_WINDOW: PageParams = { from: undefined, to: undefined, last: undefined };

type Props = { onChoose: (change: PageParams) => void };

function RecentWindows({ onChoose }: Props) {
  const { overview, url } = useCluster();
  const { from, to, revision, last = '' } = url.window;
  const current = from || to || revision ? undefined : last;
  const presets = [
    { duration: '', label: overview.live ? 'All data, live' : 'All data' },
    ...uniq(compact([...RECENT_WINDOWS, last])).map((duration) => ({ duration, label: `Last ${duration}` })),
  ];
  return (
    <Group gap={6}>
      {presets.map(({ duration, label }) => (
        <CompactButton
          key={duration}
          variant={duration === current ? 'filled' : 'default'}
          aria-pressed={duration === current}
          onClick={() => onChoose({ ...ALL_CURRENT_DATA, last: duration })}
        >
          {label}
        </CompactButton>
      ))}
    </Group>
  );
}

function ZoomButtons({ axis, bounds, onChoose }: Props & { axis: Span; bounds: Span }) {
  const zoomTo = (span: Span): void => onChoose({ zoom: formatZoom(span) });
  const showsAll = axis.from <= bounds.from && axis.to >= bounds.to;
  return (
    <Group gap={6}>
      <Button
        leftSection={<IconZoomIn size={15} />}
        onClick={() => zoomTo(moveAxis(axis, bounds, { scale: 1 / ZOOM_FACTOR }))}
      >
        Zoom in
      </Button>
      <Button
        leftSection={<IconZoomOut size={15} />}
        disabled={showsAll}
        onClick={() => zoomTo(moveAxis(axis, bounds, { scale: ZOOM_FACTOR }))}
      >
        Zoom out
      </Button>
      <Button disabled={showsAll} onClick={() => zoomTo(bounds)}>
        Show all
      </Button>
    </Group>
  );
}

export function ZoneSwitch() {
  const zones: { value: TimeZone; label: string }[] = [
    { value: 'utc', label: 'UTC' },
    { value: 'local', label: `Local (${formatZoneName(wallClock(), 'local')})` },
  ];
  return (
    <Group justify="space-between" pt="sm" style={{ borderTop: DIVIDER }}>
      <Text c="dimmed">Show times in</Text>
      <SegmentedControl size="xs" aria-label="Time zone" data={zones} value={useTimeZone()} onChange={setTimeZone} />
    </Group>
  );
}

export function TimePicker({ onChoose }: Props) {
  const { overview, url, axis } = useCluster();
  const zone = useTimeZone();
  const bounds = overview.window;
  // The data may go on beyond a window, and how far is not known here.
  const isNarrowed = hasTimeWindow(url);
  // The fields hold whole seconds, and a live window moves on while they are being filled in.
  const [windowAsOpened] = useState(bounds && widenToSeconds(bounds));
  function show(span: Span): void {
    const leavesWindow =
      isNarrowed && (!windowAsOpened || span.from < windowAsOpened.from || span.to > windowAsOpened.to);
    onChoose({ ...(leavesWindow && NO_WINDOW), zoom: formatZoom(span) });
  }
  const judge = ({ from, to }: Span): void =>
    onChoose({ ...NO_WINDOW, from: toRfc3339(from), to: toRfc3339(to), zoom: undefined });
  const scope = isNarrowed ? 'This window' : 'The data';
  return (
    <Stack fz="sm">
      {!offlineData && <RecentWindows onChoose={onChoose} />}
      {axis && (
        <SpanForm
          span={axis}
          bounds={isNarrowed ? null : bounds}
          onSubmit={show}
          alternative={offlineData ? undefined : { label: 'Judge only this', onSubmit: judge }}
        />
      )}
      <Text c="dimmed" fz="xs">
        {bounds ? `${scope} runs over ${formatSpan(bounds, zone)}, and all of it is judged.` : `${scope} has no times.`}
        {isNarrowed && ' To show a time outside it, all the data is judged.'}
        {axis && ' Drag over a chart to zoom.'}
      </Text>
      {axis && bounds && bounds.to > bounds.from && <ZoomButtons axis={axis} bounds={bounds} onChoose={onChoose} />}
      <ZoneSwitch />
    </Stack>
  );
}
