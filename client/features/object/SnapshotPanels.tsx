import { Group, Text } from '@mantine/core';
import type { ObjectView } from '../../../shared/api/view-responses';
import { formatCount } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { SourceRef } from '../../ui/SourceRef';
import { Timestamp } from '../../ui/Timestamp';
import { Panel } from '../../ui/layout/Panel';
import { ObjectLink } from './ObjectLink';

/** The owners and field managers in an object's latest saved copy, and its phases if it has any. */
export function SnapshotPanels({ snapshot }: { snapshot: NonNullable<ObjectView['snapshot']> }) {
  const { owners, managers, phases, generation } = snapshot;
  return (
    <>
      <Panel title="As last seen" hint={generation !== null && `generation ${generation}`} padded>
        {[...groupBy(owners, (owner) => owner)].map(([owner, references]) => (
          <div key={owner} className="message">
            Owned by <ObjectLink objectKey={owner} />
            {references.length > 1 && <strong> {references.length} times</strong>}
          </div>
        ))}
        {managers.map(({ manager, operation, subresource, at, fields }, index) => (
          <details key={index}>
            <summary>
              <strong>{manager}</strong> manages {formatCount(fields.length, 'field')}
            </summary>
            <Text c="dimmed">
              {operation} {subresource}, <Timestamp at={at} />
            </Text>
            <code className="message">{fields.join('\n')}</code>
          </details>
        ))}
        {owners.length + managers.length === 0 && <Text c="dimmed">It names no owner and has no managedFields.</Text>}
        <SourceRef source={snapshot} />
      </Panel>
      {phases.length > 0 && (
        <Panel title="Phases" hint="newest first" padded>
          {phases.toReversed().map(({ at, phase, reason, message }, index) => (
            <Group key={index} justify="space-between" gap="0 8px" c="dimmed">
              <Text c="bright">
                <strong className={phase === 'Failed' ? 'critical' : undefined}>{phase}</strong> {reason}
              </Text>
              <Timestamp at={at} />
              <Text className="message" w="100%">
                {message}
              </Text>
            </Group>
          ))}
        </Panel>
      )}
    </>
  );
}
