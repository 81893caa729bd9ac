import { Box, Flex, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { compact } from 'es-toolkit';
import type { ListedKnownIssue } from '../../../shared/api/known-issues';
import { callApi, useMayChangeData } from '../../lib/api-client';
import { BugLink } from '../../ui/BugLink';
import { INLINE_CONFIRMATION, RemovalConfirmation } from '../../ui/RemovalConfirmation';
import { Tag } from '../../ui/Tag';
import { CompactButton } from '../../ui/buttons/CompactButton';

type Props = { issue: ListedKnownIssue; showsSubject: boolean };

/** One known issue: its bug, what it covers and for how long, and the button that unlinks it. */
export function KnownIssueItem({ issue, showsSubject }: Props) {
  const { id, kind, subject, reason, bug, expires, expired, removable } = issue;
  const mayUnlink = useMayChangeData({ needs: 'admin' }) && removable;
  const [isAsking, question] = useDisclosure();
  const limits = compact([
    reason === undefined ? 'Any reason' : `Only with ${reason ? `the reason ${reason}` : 'no reason'}`,
    expires && `${expired ? 'ended on' : 'until'} ${expires}`,
    !removable && "from the server's --known-issues file",
  ]);
  return (
    <div data-known-issue>
      <Flex gap={10} align="start">
        <Box flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
          <Text component="div" fw={600}>
            <BugLink bug={bug} /> {expired && <Tag level="warning">Expired</Tag>}
          </Text>
          {showsSubject && (
            <Text>
              {kind} on {subject}
            </Text>
          )}
          <Text c="dimmed" fz="xs">
            {limits.join(' · ')}
          </Text>
        </Box>
        {mayUnlink && (
          <CompactButton aria-label={`Unlink ${bug}`} aria-expanded={isAsking} onClick={question.open}>
            Unlink
          </CompactButton>
        )}
      </Flex>
      {isAsking && (
        <RemovalConfirmation
          {...INLINE_CONFIRMATION}
          mt={8}
          confirmLabel="Unlink for everyone"
          remove={() => callApi('removeKnownIssue', { id })}
          onDone={question.close}
          onCancel={question.close}
        >
          <Text>{expired ? 'Remove this expired issue?' : 'Its findings will count again, in every cluster.'}</Text>
        </RemovalConfirmation>
      )}
    </div>
  );
}
