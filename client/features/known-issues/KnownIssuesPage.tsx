// The page that lists all known issues, those of the server's file and those of its store.
import { EmptyState } from '@mantine/core';
import type { ListedKnownIssue } from '../../../shared/api/known-issues';
import { useApi, useServerInfo } from '../../lib/api-client';
import { Banner } from '../../ui/Banner';
import { QueryResult } from '../../ui/QueryResult';
import { Card } from '../../ui/layout/Card';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import classes from '../../ui/layout/item-list.module.css';
import { DownloadKnownIssuesButton } from './DownloadKnownIssuesButton';
import { KnownIssueItem } from './KnownIssueItem';

const DESCRIPTION = 'Findings that already have a bug. In every cluster, they count in no verdict and fire no alert.';
const STORE_ADVICE = 'An admin can link a bug to a finding, on its page across the fleet or on the page of a cluster.';
const LAKE_ADVICE = 'This server only reads a lake, so it takes its known issues from the file of --known-issues.';

function KnownIssueList({ issues }: { issues: ListedKnownIssue[] }) {
  const advice = useServerInfo()?.readOnly ? LAKE_ADVICE : STORE_ADVICE;
  if (issues.length === 0) return <EmptyState title="No known issues" description={advice} />;
  return (
    <ul className={classes.list} aria-label="Known issues">
      {issues.map((issue, index) => (
        <li key={issue.id ?? index}>
          <KnownIssueItem issue={issue} showsSubject />
        </li>
      ))}
    </ul>
  );
}

export function KnownIssuesPage() {
  const query = useApi('knownIssues');
  const isTemporary = useServerInfo()?.temporary;
  const tools = Boolean(query.data?.length) && <DownloadKnownIssuesButton />;
  return (
    <CenteredPage name="Known issues" heading="Known issues" description={DESCRIPTION} tools={tools}>
      {isTemporary && (
        <Banner level="info">This server's store is deleted when it stops. Download the issues to keep them.</Banner>
      )}
      <QueryResult query={query}>
        {(issues) => (
          <Card>
            <KnownIssueList issues={issues} />
          </Card>
        )}
      </QueryResult>
    </CenteredPage>
  );
}
