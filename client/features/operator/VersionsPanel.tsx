import { Group, Text } from '@mantine/core';
import type { OperatorTimeline } from '../../../shared/api/overview-responses';
import { Timestamp } from '../../ui/Timestamp';
import { Panel } from '../../ui/layout/Panel';

/** One value of `status.versions`: the entry named "operator", and then the versions of the operands. */
function renderVersions({ version, all, from, precision }: OperatorTimeline['versions'][number], position: number) {
  const operands = all.filter(({ name }) => name !== 'operator');
  return (
    <div key={position}>
      <Group justify="space-between" gap="0 8px">
        <strong className={!version && position === 0 ? 'critical' : 'message'}>
          {version ?? 'No version named "operator"'}
        </strong>
        {from !== null && (
          <Text c="dimmed" fz="xs">
            seen <Timestamp at={from} precision={precision} />
          </Text>
        )}
      </Group>
      {operands.map((operand, index) => (
        <Text key={index} className="message" fz="xs">
          <span className="dimmed">{operand.name}</span> {operand.version}
        </Text>
      ))}
    </div>
  );
}

export function VersionsPanel({ versions }: Pick<OperatorTimeline, 'versions'>) {
  if (versions.length === 0) return null;
  return (
    <Panel title="Reported versions" hint={versions.length > 1 && 'newest first'} padded>
      {versions.toReversed().map(renderVersions)}
    </Panel>
  );
}
