// The button that names the time of one side, and opens a form to choose it within the cluster's data.
import { Button, Popover, Stack, Text } from '@mantine/core';
import { IconChevronDown, IconClock } from '@tabler/icons-react';
import { useState } from 'react';
import { formatSpan, formatTime, type TimeZone } from '../../../shared/format/times';
import { parseTime, toRfc3339, type Span } from '../../../shared/lib/time';
import { useTimeZone } from '../../lib/time-zone';
import { useUrlState } from '../../lib/url-state';
import { SpanForm } from '../time/SpanForm';
import { ZoneSwitch } from '../time/TimePicker';
import timeClasses from '../time/time.module.css';
import classes from './compare.module.css';
import { WINDOW_PARAMS, toWindowParams, type Side, type SideWindow } from './sides';

const ALL_DATA = 'All the data';

function describeWindow(from: number | null, to: number | null, zone: TimeZone): string {
  if (from !== null && to !== null) return formatSpan({ from, to }, zone);
  if (from !== null) return `From ${formatTime(from, zone)}`;
  return to === null ? ALL_DATA : `Until ${formatTime(to, zone)}`;
}

/** `bounds` is the time that the side's cluster has data for, and is null if its data has no times. */
export function WindowPicker({ side, bounds, disabled }: { side: Side; bounds: Span | null; disabled: boolean }) {
  const url = useUrlState();
  const zone = useTimeZone();
  const [isOpen, setIsOpen] = useState(false);
  const [fromText, toText] = [url.params[WINDOW_PARAMS[side].from], url.params[WINDOW_PARAMS[side].to]];
  const [from, to] = [parseTime(fromText), parseTime(toText)];
  const isUnreadable = (fromText && from === null) || (toText && to === null);
  const label = isUnreadable ? 'Not a valid time' : describeWindow(from, to, zone);
  function choose(window?: SideWindow): void {
    url.push({ ...toWindowParams(side, window), zoom: undefined });
    setIsOpen(false);
  }
  const chooseSpan = (span: Span): void => choose({ from: toRfc3339(span.from), to: toRfc3339(span.to) });
  const hasLength = bounds && bounds.to > bounds.from;
  return (
    <Popover opened={isOpen} onChange={setIsOpen} position="bottom-end" shadow="md" radius={10} trapFocus returnFocus>
      <Popover.Target>
        <button
          type="button"
          className={classes.windowButton}
          aria-label={`Time ${side}: ${label}`}
          disabled={disabled}
          onClick={() => setIsOpen(!isOpen)}
        >
          <IconClock size={16} aria-hidden />
          <span>{label}</span>
          <IconChevronDown size={14} aria-hidden />
        </button>
      </Popover.Target>
      <Popover.Dropdown className={timeClasses.picker}>
        <Stack fz="sm">
          {hasLength && (
            <SpanForm
              span={{ from: from ?? bounds.from, to: to ?? bounds.to }}
              bounds={bounds}
              onSubmit={chooseSpan}
              submitLabel="Compare this time"
            />
          )}
          <Text c="dimmed" fz="xs">
            {bounds
              ? `The data ${hasLength ? 'runs over' : 'is of'} ${formatSpan(bounds, zone)}.`
              : 'The data has no times.'}
          </Text>
          {(fromText ?? toText) && <Button onClick={() => choose()}>Use all the data</Button>}
          <ZoneSwitch />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
