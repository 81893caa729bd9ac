// The page that compares two clusters, or two windows of one cluster.
import { Group, NativeSelect, Stack, Text } from '@mantine/core';
import { compact, pick, uniq, upperFirst } from 'es-toolkit';
import type { ClusterSummary, Comparison } from '../../../shared/api/responses';
import type { Report } from '../../../shared/domain/report';
import { formatClusterVersion, formatRange } from '../../../shared/format/report-text';
import { useApi } from '../../lib/api-client';
import { useUrlState, type PageParams } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';
import { UrlInput } from '../../ui/UrlInput';
import { CopyLinkButton } from '../../ui/buttons/CopyLinkButton';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { TwoColumns } from '../../ui/layout/TwoColumns';
import { VerdictBanner } from '../findings/VerdictBanner';
import { ComparisonResults } from './ComparisonResults';

type Side = 'before' | 'after';
type PickerProps = { side: Side; clusters: ClusterSummary[]; result?: Comparison[Side] };

const DESCRIPTION = 'Two clusters, or two windows of one.';
/** The names of the URL parameters that hold each side's window. */
const WINDOW_PARAMS = {
  before: { from: 'beforeFrom', to: 'beforeTo' },
  after: { from: 'afterFrom', to: 'afterTo' },
} as const;

/** The URL parameters that set one side's window to a range, or that clear it. */
function toWindowParams(side: Side, range?: Report['range']): PageParams {
  const { from, to } = WINDOW_PARAMS[side];
  return { [from]: range?.from ?? undefined, [to]: range?.to ?? undefined };
}

function SidePicker({ side, clusters, result }: PickerProps) {
  const url = useUrlState();
  const selectedName = url.params[side] ?? '';
  const dataRange = clusters.find(({ name }) => name === selectedName)?.range;
  const names = uniq(compact([selectedName, ...clusters.map(({ name }) => name)]));
  const renderTimeField = (edge: 'from' | 'to') => (
    <UrlInput
      param={WINDOW_PARAMS[side][edge]}
      label={`${upperFirst(edge)}, ${side}`}
      leftSection={<Text fz="xs">{upperFirst(edge)}</Text>}
      leftSectionWidth={44}
      flex={1}
      placeholder={dataRange?.[edge] ?? 'all the data'}
    />
  );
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
        {result && <VerdictBanner verdict={result.verdict} />}
      </Stack>
    </Panel>
  );
}

export function ComparePage() {
  const url = useUrlState();
  const params = pick(url.params, ['before', 'beforeFrom', 'beforeTo', 'after', 'afterFrom', 'afterTo']);
  const hasBothSides = Boolean(params.before && params.after);
  const clustersQuery = useApi('clusters');
  const query = useApi('compare', params, { enabled: hasBothSides });
  const result = hasBothSides ? query.data : undefined;
  // A link names both windows, so that later data does not change what it shows.
  const freezeSide = (side: Side) => toWindowParams(side, result?.[side].range);
  const getLink = (): string => url.freeze({ ...freezeSide('before'), ...freezeSide('after') });
  const linkButton = result && <CopyLinkButton getText={getLink} />;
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
