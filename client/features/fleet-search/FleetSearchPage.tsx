// The page that shows which CI runs have a text in their messages, since when, and with which findings.
import { EmptyState, Group, Stack } from '@mantine/core';
import { pick } from 'es-toolkit';
import type { FleetSearch } from '../../../shared/api/fleet-search-responses';
import { formatCount } from '../../../shared/format/values';
import { useApi } from '../../lib/api-client';
import { encodeUrlParams, useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { QueryResult } from '../../ui/QueryResult';
import { Card } from '../../ui/layout/Card';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { DailyRateChart } from '../fleet/DailyRateChart';
import { FrozenNotice } from '../fleet/FrozenNotice';
import { RunFilter, UnmatchedLabelsBanners } from '../fleet/LabelFilters';
import { FleetLinkButton } from '../share/FleetShareButtons';
import { RunSearchForm } from './RunSearchForm';
import { SearchSummary } from './SearchSummary';
import { AssociatedFindingsPanel, MatchingRunsPanel, MessagesPanel } from './SearchTables';
import classes from './fleet-search.module.css';

const SCOPE =
  'The text is found as it is typed, in any case, within one message or reason. Only what Flapscope stores is searched: conditions, CSV phases, warning events, alerts, refused writes, and the log lines around what it read. Whole logs are not.';

function explainNoMatch({ text, selectedRuns, share }: FleetSearch): { title: string; description?: string } {
  if (selectedRuns === 0) return { title: 'There is no run to search' };
  if (!text) return { title: `Type a text to search ${formatCount(selectedRuns, 'run')}` };
  if (share.runs === 0) return { title: 'The data of these runs has no messages' };
  return {
    title: `The text is in none of ${formatCount(share.runs, 'run')} with messages`,
    description: 'Try a shorter part of it, without names, numbers or times.',
  };
}

function SearchResults({ search }: { search: FleetSearch }) {
  if (search.runs.length === 0)
    return (
      <Card>
        <EmptyState {...explainNoMatch(search)} />
      </Card>
    );
  return (
    <>
      <div className={classes.overview}>
        <SearchSummary search={search} />
        <Panel title="Share of runs, by day" hint="UTC">
          <DailyRateChart rate={search.rate} name="Runs with the text" />
        </Panel>
      </div>
      <AssociatedFindingsPanel search={search} />
      <MessagesPanel search={search} />
      <MatchingRunsPanel search={search} />
    </>
  );
}

export function FleetSearchPage() {
  const url = useUrlState();
  const filters = pick(url.params, ['labels', 'to']);
  const query = useApi('fleetSearch', { ...filters, q: url.params.q });
  const description = (
    <>
      {SCOPE} <FrozenNotice />
    </>
  );
  const to = filters.to ?? query.data?.lastRunAt ?? undefined;
  const tools = (
    <Group>
      <AppLink href={`/fleet${encodeUrlParams(filters)}`}>Back to the fleet</AppLink>
      <FleetLinkButton to={to} />
    </Group>
  );
  return (
    <CenteredPage name="Search runs" heading="Which runs say this?" description={description} tools={tools}>
      <div className={classes.fields}>
        <RunSearchForm key={url.params.q} />
        <RunFilter known={query.data} />
      </div>
      <UnmatchedLabelsBanners unmatched={query.data?.unmatchedLabels} />
      <QueryResult query={query}>
        {(search) => (
          <Stack gap={12} opacity={query.isPlaceholderData ? 0.5 : 1} aria-busy={query.isPlaceholderData}>
            <SearchResults search={search} />
          </Stack>
        )}
      </QueryResult>
    </CenteredPage>
  );
}
