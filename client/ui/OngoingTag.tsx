import { IconCheck, IconPointFilled } from '@tabler/icons-react';
import type { PropsWithChildren } from 'react';
import { Tag } from './Tag';

/** Says whether an incident or a finding goes on or has ended. */
export function OngoingTag({ isOngoing, children }: PropsWithChildren<{ isOngoing: boolean }>) {
  const icon = isOngoing ? (
    <IconPointFilled size={14} style={{ margin: -3 }} aria-hidden />
  ) : (
    <IconCheck size={12} aria-hidden />
  );
  return (
    <Tag level={isOngoing ? undefined : 'info'} icon={icon}>
      {children ?? (isOngoing ? 'Ongoing' : 'Ended')}
    </Tag>
  );
}
