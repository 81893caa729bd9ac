// The one control for the time that a cluster's pages show: it names that time, steps it, and opens the picker.
import { Popover } from '@mantine/core';
import { IconChevronDown, IconChevronLeft, IconChevronRight, IconClock } from '@tabler/icons-react';
import { useState } from 'react';
import { formatZoom, moveAxis } from '../../../shared/charts/time-axis';
import { formatSpan } from '../../../shared/format/times';
import { HOUR, MILLISECOND, MINUTE, SECOND, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { hasTimeWindow, type PageParams } from '../../lib/url-state';
import { TimePicker } from './TimePicker';
import classes from './time.module.css';

/** An arrow moves the axis by this proportion of its length. */
const STEP = 0.5;

/** A long time needs no seconds, and a very short one needs their fractions. */
function chooseUnit({ from, to }: Span): number {
  if (to - from >= HOUR) return MINUTE;
  return to - from >= 2 * SECOND ? SECOND : MILLISECOND;
}

function StepButton({ shift }: { shift: number }) {
  const { overview, url, axis } = useCluster();
  const bounds = overview.window;
  const [label, Icon] = shift < 0 ? ['Earlier', IconChevronLeft] : ['Later', IconChevronRight];
  const hasRoom = axis && bounds && (shift < 0 ? axis.from > bounds.from : axis.to < bounds.to);
  function step(): void {
    if (hasRoom) url.push({ zoom: formatZoom(moveAxis(axis, bounds, { shift })) });
  }
  // It is not disabled, since it would then lose the focus as it reaches the end.
  return (
    <button
      type="button"
      className={classes.step}
      aria-label={label}
      title={label}
      aria-disabled={!hasRoom}
      onClick={step}
    >
      <Icon size={16} aria-hidden />
    </button>
  );
}

export function TimeControl() {
  const { url, axis } = useCluster();
  const zone = useTimeZone();
  const [isOpen, setIsOpen] = useState(false);
  const { last, zoom } = url.params;
  const emptyText = hasTimeWindow(url) ? 'No times in this window' : 'No times';
  const shown = axis ? formatSpan(axis, zone, chooseUnit(axis)) : emptyText;
  function choose(change: PageParams): void {
    url.push(change);
    setIsOpen(false);
  }
  return (
    <div className={classes.control}>
      <StepButton shift={-STEP} />
      <Popover opened={isOpen} onChange={setIsOpen} position="bottom-end" shadow="md" radius={10} trapFocus returnFocus>
        <Popover.Target>
          <button
            type="button"
            className={classes.span}
            aria-label={`Time: ${shown}`}
            onClick={() => setIsOpen(!isOpen)}
          >
            <IconClock size={16} aria-hidden />
            <span data-axis>{last && !zoom ? `Last ${last}` : shown}</span>
            <IconChevronDown size={14} aria-hidden />
          </button>
        </Popover.Target>
        <Popover.Dropdown className={classes.picker}>
          <TimePicker onChoose={choose} />
        </Popover.Dropdown>
      </Popover>
      <StepButton shift={STEP} />
    </div>
  );
}
