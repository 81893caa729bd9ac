import { Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { KnownIssue } from '../../../shared/api/known-issues';
import { coversReason, matchesPattern, toPlainText } from '../../../shared/domain/known-issue-matching';
import { formatNumber } from '../../../shared/format/values';
import { useApi } from '../../lib/api-client';
import { KNOWN_ISSUES_PATH } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Tag } from '../../ui/Tag';
import { Card } from '../../ui/layout/Card';
import { BugLinks } from './BugLinks';

interface Props {
  kind: string;
  /** The pattern of the known issue. Make it with `toSubjectPattern`, which also leaves out a CSV's version. */
  subject: string;
  /** The reason as the runs give it, and not a pattern. */
  topReason?: { reason: string; runs: number };
  footer?: ReactNode;
}

/** Shows the bugs of one finding across the fleet, and links or unlinks one. */
export function LinkBugCard({ kind, subject, topReason, footer }: Props) {
  const query = useApi('knownIssues');
  const isAbout = (issue: KnownIssue): boolean =>
    issue.kind === kind && matchesPattern(issue.subject, toPlainText(subject));
  const linked = query.data?.filter((issue) => isAbout(issue) && !issue.expired) ?? [];
  // Once the top reason has its bug, another bug is for the other runs.
  const limit =
    topReason && !linked.some((issue) => coversReason(issue, topReason.reason))
      ? { reason: topReason.reason, label: `Only runs with the top reason (${formatNumber(topReason.runs)})` }
      : undefined;
  return (
    <Card component="section" aria-label="Link a bug" px={16} py={14} miw={0}>
      <Stack gap={10}>
        <Group justify="space-between" mih={22}>
          <Title order={2}>Link a bug</Title>
          {query.data && (linked.length > 0 ? <Tag level="clear">Linked</Tag> : <Tag>Not linked</Tag>)}
        </Group>
        <BugLinks key={`${kind} ${subject}`} query={query} target={{ kind, subject, isAbout, limit }} />
        <Group justify="space-between" fz="xs">
          <Text c="dimmed">
            Linked runs show as <AppLink href={KNOWN_ISSUES_PATH}>known issues</AppLink>.
          </Text>
          {footer}
        </Group>
      </Stack>
    </Card>
  );
}
