import { ActionIcon, Group, Text } from '@mantine/core';
import { IconArrowLeft, IconArrowRight, IconZoomIn, IconZoomOut } from '@tabler/icons-react';
import { MIN_ZOOM, formatZoom } from '../../../shared/charts/time-axis';
import { formatSpan } from '../../../shared/format/times';
import { formatDuration } from '../../../shared/format/values';
import { toRfc3339 } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import type { PageParams } from '../../lib/url-state';
import { CompactButton } from '../../ui/buttons/CompactButton';

/** `shift` moves the axis by that proportion of its length, and `scale` multiplies its length. */
const AXIS_MOVES = [
  { label: 'Earlier', Icon: IconArrowLeft, shift: -0.4, scale: 1 },
  { label: 'Later', Icon: IconArrowRight, shift: 0.4, scale: 1 },
  { label: 'Zoom in', Icon: IconZoomIn, shift: 0, scale: 0.4 },
  { label: 'Zoom out', Icon: IconZoomOut, shift: 0, scale: 2.5 },
];

/** Says what time the charts show, and moves it without a mouse. It stays at the top as the page scrolls. */
export function TimeBar() {
  const { overview, url, axis } = useCluster();
  if (!axis || !overview.window) return null;
  const isZoomed = Boolean(url.params.zoom);
  const length = axis.to - axis.from;
  const middle = Math.round((axis.from + axis.to) / 2);
  const moveButtons = AXIS_MOVES.map(({ label, Icon, shift, scale }) => {
    const newMiddle = Math.round(middle + shift * length);
    const halfLength = Math.max(MIN_ZOOM / 2, Math.round((length * scale) / 2));
    // A time of zero or less is not valid in a URL.
    const zoom = formatZoom({ from: Math.max(1, newMiddle - halfLength), to: newMiddle + halfLength });
    const move = (): void => url.push({ zoom });
    return (
      <ActionIcon key={label} variant="default" size={24} aria-label={label} title={label} onClick={move}>
        <Icon size={14} />
      </ActionIcon>
    );
  });
  const renderButton = (label: string, change: PageParams) => (
    <CompactButton onClick={() => url.push(change)}>{label}</CompactButton>
  );
  const axisAsWindow = { from: toRfc3339(axis.from), to: toRfc3339(axis.to), last: undefined, zoom: undefined };
  return (
    <Group data-time-bar pos="sticky" top={0} my={-6} p="6px 2px" bg="var(--backdrop)" fz="sm" style={{ zIndex: 5 }}>
      <strong data-axis>{formatSpan(axis)}</strong>
      <Text c="dimmed" fz="xs" flex={1}>
        {formatDuration(length) + (isZoomed ? '' : ' · drag to zoom')}
      </Text>
      <ActionIcon.Group>{moveButtons}</ActionIcon.Group>
      {isZoomed && renderButton('Reset zoom', { zoom: undefined })}
      {isZoomed && !offlineData && renderButton('Judge only this', axisAsWindow)}
      {!isZoomed && overview.window.from < axis.from && renderButton('Show all', { zoom: formatZoom(overview.window) })}
    </Group>
  );
}
