import { Group, Text } from '@mantine/core';
import { restoreBidiControls } from '../../../shared/format/control-characters';
import { formatKnownIssueEntry } from '../../../shared/format/known-issues-yaml';
import { ShellCommand } from '../../ui/ShellCommand';
import { CopyButton } from '../../ui/buttons/CopyButton';
import type { LinkTarget } from './link-target';
import { useReasonLimit } from './use-reason-limit';

/** It is not a valid bug, so a server refuses to start until it has been replaced. */
const BUG_PLACEHOLDER = 'ISSUE KEY OR URL';

/** How to link a bug where the server only reads a lake. */
export function YamlEntry({ target }: { target: LinkTarget }) {
  const { reason, checkbox } = useReasonLimit(target);
  const entry = formatKnownIssueEntry({ kind: target.kind, subject: target.subject, reason, bug: BUG_PLACEHOLDER });
  return (
    <>
      <div>
        <Text c="dimmed">
          This server only reads a lake. Add this entry to its <code className="nowrap">--known-issues</code> file, and
          restart it.
        </Text>
        <ShellCommand className="message">{entry}</ShellCommand>
      </div>
      <Group justify="space-between">
        {checkbox}
        <CopyButton size="compact-xs" getText={() => restoreBidiControls(entry)}>
          Copy entry
        </CopyButton>
      </Group>
    </>
  );
}
