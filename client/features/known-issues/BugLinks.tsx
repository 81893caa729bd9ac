// The bugs that are linked to a finding, and the way to link one: a form, or else an entry for the known-issues file.
import { Group, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ListedKnownIssue } from '../../../shared/api/known-issues';
import { useMayChangeData, useServerInfo } from '../../lib/api-client';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { DownloadKnownIssuesButton } from './DownloadKnownIssuesButton';
import { KnownIssueItem } from './KnownIssueItem';
import { LinkBugForm } from './LinkBugForm';
import { YamlEntry } from './YamlEntry';
import type { LinkTarget } from './link-target';

type Props = { query: UseQueryResult<ListedKnownIssue[]>; target: LinkTarget };

export function BugLinks({ query: { data: issues, error, refetch }, target }: Props) {
  const server = useServerInfo();
  const mayLink = useMayChangeData({ needs: 'admin' });
  const [isLinkingAnother, another] = useDisclosure();
  const linked = issues?.filter(target.isAbout) ?? [];
  const isLinked = linked.some(({ expired }) => !expired);

  function renderWayToLink() {
    if (mayLink && (!isLinked || isLinkingAnother))
      return <LinkBugForm target={target} onDone={another.close} onCancel={isLinked ? another.close : undefined} />;
    if (isLinked)
      return (
        <Group gap="6px 10px" fz="xs">
          <DownloadKnownIssuesButton size="compact-xs" />
          {mayLink && <LinkButton onClick={another.open}>Link another bug</LinkButton>}
        </Group>
      );
    if (server?.readOnly) return <YamlEntry target={target} />;
    return (
      server && (
        <Text c="dimmed">Linking a bug needs the admin right, because it silences the finding for everyone.</Text>
      )
    );
  }

  return (
    <>
      <ErrorBanner error={error}>
        {' '}
        <LinkButton onClick={() => void refetch()}>Try again</LinkButton>
      </ErrorBanner>
      {!issues && !error && (
        <Text component="output" c="dimmed">
          Loading the known issues…
        </Text>
      )}
      {linked.map((issue, index) => (
        <KnownIssueItem key={issue.id ?? index} issue={issue} showsSubject={issue.subject !== target.subject} />
      ))}
      {issues && renderWayToLink()}
    </>
  );
}
