import { Popover, Stack, Text } from '@mantine/core';
import { IconEye, IconEyeOff } from '@tabler/icons-react';
import { upperFirst } from 'es-toolkit';
import { useState } from 'react';
import { formatCoverage } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { ShellCommand } from '../../ui/ShellCommand';
import classes from '../../ui/layout/layout.module.css';

/** Counts what the data cannot show. It opens to what is missing, and to the commands that collect it. */
export function CoverageBadge() {
  const { report } = useCluster().overview;
  const [isOpen, setIsOpen] = useState(false);
  const { blindSpots } = report.verdict;
  const Icon = blindSpots.length > 0 ? IconEyeOff : IconEye;
  return (
    <Popover
      opened={isOpen}
      onChange={setIsOpen}
      position="bottom-start"
      width="min(420px, 100vw - 20px)"
      shadow="md"
      radius={10}
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <button type="button" className={classes.tag} onClick={() => setIsOpen(!isOpen)}>
          <Icon size={14} aria-hidden />
          {blindSpots.length > 0 ? formatCount(blindSpots.length, 'blind spot') : 'No blind spots'}
        </button>
      </Popover.Target>
      <Popover.Dropdown bg="var(--page)" bd="1px solid var(--outline)">
        <Stack fz="sm">
          <Text fw={600}>{upperFirst(formatCoverage(report))}</Text>
          {blindSpots.length === 0 && <Text>The data has conditions over time, versions and an audit log.</Text>}
          {blindSpots.map(({ missing, command }) => (
            <div key={missing}>
              {missing}
              <ShellCommand>{command}</ShellCommand>
            </div>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
