// The page that compares two clusters, or two windows of one cluster.
import { Group, NativeSelect, Stack, Text } from '@mantine/core';
import { compact, pick, uniq, upperFirst } from 'es-toolkit';
import type { Comparison } from '../../../shared/api/compare-responses';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import {
  COMPARISON_LABELS,
  formatChangesCaption,
  formatClusterVersion,
  formatRange,
  formatRate,
} from '../../../shared/format/report-text';
import { useApi } from '../../lib/api-client';
import { clusterPath } from '../../lib/page-paths';
import { encodeUrlParams, useUrlState, type PageParams } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { QueryResult } from '../../ui/QueryResult';
import { Tag } from '../../ui/Tag';
import { UrlParamInput } from '../../ui/UrlParamInput';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { CsvButton, csvColumnsFromFields } from '../../ui/buttons/CsvButton';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { TwoColumns } from '../../ui/layout/TwoColumns';
import { VerdictBanner } from '../findings/VerdictBanner';

type ComparedFinding = Comparison['findings'][number];
type ComparedRate = Comparison['rates'][number];

const STATUS_LEVELS = { new: 'critical', unchanged: 'warning', 'not-shown': 'no-signal', fixed: 'clear' } as const;
const FINDING_CSV_COLUMNS = csvColumnsFromFields(['status', 'kind', 'subject', 'summary', 'note']);
const RATE_CSV_COLUMNS = csvColumnsFromFields(['manager', 'before', 'after']);
const RATE_COLUMNS: Columns<ComparedRate> = {
  Manager: ({ manager }) => manager,
  Before: { numeric: true, cell: ({ before }) => formatRate(before) },
  After: { numeric: true, cell: ({ after }) => formatRate(after) },
};

/** Which findings are new, unchanged or fixed, and how each manager's write rate changed. */
function ComparisonResults({ findings, rates, before, after }: Comparison) {
  const buildHref = ({ status, id }: ComparedFinding): string => {
    // The link goes to the side that has the finding, and to the later one if both have it.
    const { cluster, range, revision } = status === 'new' || status === 'unchanged' ? after : before;
    const params = {
      from: range.from ?? undefined,
      to: range.to ?? undefined,
      revision: revision?.toString(),
      finding: id,
    };
    return clusterPath(cluster.name) + encodeUrlParams(params);
  };
  const columns: Columns<ComparedFinding> = {
    Status: ({ status }) => <Tag level={STATUS_LEVELS[status]}>{COMPARISON_LABELS[status]}</Tag>,
    Kind: (finding) => (
      <AppLink className="nowrap" href={buildHref(finding)}>
        {finding.kind}
      </AppLink>
    ),
    Finding: ({ summary, note }) => (
      <div className="message">
        {summary}
        <div className="dimmed">{note}</div>
      </div>
    ),
  };
  const findingsCsv = <CsvButton name="comparison" rows={findings} columns={FINDING_CSV_COLUMNS} />;
  const ratesCsv = <CsvButton name="rates" rows={rates} columns={RATE_CSV_COLUMNS} />;
  return (
    <>
      <Panel title="Findings" hint="fixed only if the second side would have shown it" tools={findingsCsv}>
        <DataTable label="Findings" rows={findings} columns={columns} emptyTitle="Neither side has a warning" />
      </Panel>
      {rates.length > 0 && (
        <Panel title="Writes per minute of coverage" hint="largest change first" tools={ratesCsv}>
          <DataTable label="Write rates" rows={rates} columns={RATE_COLUMNS} initialRows={12} />
        </Panel>
      )}
    </>
  );
}

type Side = 'before' | 'after';
type PickerProps = { side: Side; clusters: ClusterSummary[]; result?: Comparison[Side] };

const DESCRIPTION = 'Two clusters, or two windows of one.';
/** The names of the URL parameters that hold each side's window and revision. */
const WINDOW_PARAMS = {
  before: { from: 'beforeFrom', to: 'beforeTo', revision: 'beforeRevision' },
  after: { from: 'afterFrom', to: 'afterTo', revision: 'afterRevision' },
} as const;
const listSideParams = (side: Side) => [side, ...Object.values(WINDOW_PARAMS[side])];

/** The URL parameters that fix one side at the window and revision of a result, or that clear them. */
function toWindowParams(side: Side, result?: Comparison[Side]): PageParams {
  const { from, to, revision } = WINDOW_PARAMS[side];
  const range = result?.range;
  return { [from]: range?.from ?? undefined, [to]: range?.to ?? undefined, [revision]: result?.revision?.toString() };
}

function SidePicker({ side, clusters, result }: PickerProps) {
  const url = useUrlState();
  const selectedName = url.params[side] ?? '';
  const dataRange = clusters.find(({ name }) => name === selectedName)?.range;
  const names = uniq(compact([selectedName, ...clusters.map(({ name }) => name)]));
  const revisionParam = WINDOW_PARAMS[side].revision;
  const renderTimeField = (edge: 'from' | 'to') => (
    <UrlParamInput
      param={WINDOW_PARAMS[side][edge]}
      clears={revisionParam}
      label={`${upperFirst(edge)}, ${side}`}
      leftSection={<Text fz="xs">{upperFirst(edge)}</Text>}
      leftSectionWidth={44}
      flex={1}
      placeholder={dataRange?.[edge] ?? 'all the data'}
    />
  );
  const changesCaption = result?.changes && formatChangesCaption(result.changes);
  const hint = result && `${formatClusterVersion(result.cluster)} · ${formatRange(result.range)}`;
  return (
    <Panel title={upperFirst(side)} hint={hint}>
      <Stack px="sm" py="xs">
        <NativeSelect
          aria-label={`Cluster ${side}`}
          data={[{ value: '', label: 'Choose a cluster' }, ...names]}
          value={selectedName}
          onChange={({ target }) => url.push({ [side]: target.value, ...toWindowParams(side) })}
        />
        <Group>
          {renderTimeField('from')}
          {renderTimeField('to')}
        </Group>
        {changesCaption && (
          <Text c="dimmed" fz="xs">
            {changesCaption}{' '}
            <LinkButton onClick={() => url.push({ [revisionParam]: undefined })}>Use the current data</LinkButton>
          </Text>
        )}
        {result && <VerdictBanner verdict={result.verdict} />}
      </Stack>
    </Panel>
  );
}

export function ComparePage() {
  const url = useUrlState();
  const params = pick(url.params, [...listSideParams('before'), ...listSideParams('after')]);
  const hasBothSides = Boolean(params.before && params.after);
  const clustersQuery = useApi('clusters');
  const query = useApi('compare', params, { enabled: hasBothSides });
  const result = hasBothSides ? query.data : undefined;
  // A link names both windows and revisions, so that later data does not change what it shows.
  const freezeSide = (side: Side) => toWindowParams(side, result?.[side]);
  const freezeWindowsInUrl = (): string => url.replace({ ...freezeSide('before'), ...freezeSide('after') });
  const linkButton = result && <CopyLinkButton getText={freezeWindowsInUrl} />;
  return (
    <CenteredPage name="Compare" heading="Did the fix work?" description={DESCRIPTION} tools={linkButton}>
      <QueryResult query={clustersQuery}>
        {(clusters) => (
          <TwoColumns>
            <SidePicker side="before" clusters={clusters} result={result?.before} />
            <SidePicker side="after" clusters={clusters} result={result?.after} />
          </TwoColumns>
        )}
      </QueryResult>
      {hasBothSides && clustersQuery.data && (
        <QueryResult query={query}>{(comparison) => <ComparisonResults {...comparison} />}</QueryResult>
      )}
    </CenteredPage>
  );
}
