// Limits the runs to those that ended in a period.
import { Button, Popover, Stack } from '@mantine/core';
import { IconCalendar, IconChevronDown } from '@tabler/icons-react';
import { useState } from 'react';
import type { FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { formatDayWithYear } from '../../../shared/format/rate-text';
import { parseTime, toRfc3339, wallClock } from '../../../shared/lib/time';
import { useUrlState, type PageParams } from '../../lib/url-state';
import { SpanForm } from '../time/SpanForm';
import timeClasses from '../time/time.module.css';

export function PeriodPicker({ range }: { range: FleetFindingView['range'] | undefined }) {
  const url = useUrlState();
  const [isOpen, setIsOpen] = useState(false);
  const [from, to] = [parseTime(url.params.from), parseTime(url.params.to)];
  const limits = [
    from !== null && `from ${formatDayWithYear(toRfc3339(from))}`,
    to !== null && `until ${formatDayWithYear(toRfc3339(to))}`,
  ].filter(Boolean);
  function choose(period: Pick<PageParams, 'from' | 'to'>): void {
    url.push({ ...period, day: undefined });
    setIsOpen(false);
  }
  const end = to ?? parseTime(range?.to) ?? wallClock();
  return (
    <Popover opened={isOpen} onChange={setIsOpen} position="bottom-end" shadow="md" radius={10} trapFocus returnFocus>
      <Popover.Target>
        <Button
          leftSection={<IconCalendar size={14} />}
          rightSection={<IconChevronDown size={14} />}
          onClick={() => setIsOpen(!isOpen)}
        >
          {limits.length > 0 ? `Runs ${limits.join(' ')}` : 'All days'}
        </Button>
      </Popover.Target>
      <Popover.Dropdown className={timeClasses.picker}>
        <Stack fz="sm">
          <SpanForm
            span={{ from: from ?? parseTime(range?.from) ?? end, to: end }}
            bounds={null}
            submitLabel="Show the runs that ended then"
            onSubmit={(span) => choose({ from: toRfc3339(span.from), to: toRfc3339(span.to) })}
          />
          {limits.length > 0 && (
            <Button onClick={() => choose({ from: undefined, to: undefined })}>Show all days</Button>
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
