import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ClusterSummary, Comparison } from '../../shared/api/responses';
import type { UrlParams } from '../../shared/api/routes';
import { COMPARISON_LABELS, formatClusterVersion, formatRange, formatRate } from '../../shared/format/report-text';
import { VerdictBanner } from '../components/Findings';
import { ActionButton } from '../components/Share';
import { CsvButton, DataTable, Go, Panel, UrlInput } from '../components/parts';
import { Empty, Loaded } from '../components/states';
import { useApi } from '../lib/api';
import { copyText } from '../lib/export';
import { clusterPath, searchOf, useView } from '../lib/view';

const SIDES = ['before', 'after'] as const;
const LEVELS = { new: 'critical', unchanged: 'warning', 'not-shown': 'no-signal', fixed: 'clear' };

type Side = (typeof SIDES)[number];

function Choice({
  side,
  clusters,
  result,
}: {
  side: Side;
  clusters: ClusterSummary[];
  result?: Comparison[Side];
}): ReactNode {
  const view = useView();
  const chosen = view.params[side] ?? '';
  const range = clusters.find(({ name }) => name === chosen)?.range;
  const names = [...new Set([chosen, ...clusters.map(({ name }) => name)])].filter(Boolean);
  return (
    <Panel
      title={side === 'before' ? 'Before' : 'After'}
      hint={result && `${formatClusterVersion(result.cluster)} · ${formatRange(result.range)}`}
    >
      <div className="stack pad">
        <NativeSelect
          aria-label={`Cluster ${side}`}
          data={[{ value: '', label: 'Choose a cluster' }, ...names]}
          value={chosen}
          onChange={({ target }) =>
            view.set({ [side]: target.value, [`${side}From`]: undefined, [`${side}To`]: undefined })
          }
        />
        <div className="row">
          {(['From', 'To'] as const).map((edge) => (
            <UrlInput
              key={edge}
              name={side + edge}
              label={`${edge}, ${side}`}
              leftSection={<span className="small">{edge}</span>}
              leftSectionWidth={44}
              flex={1}
              placeholder={range?.[edge === 'From' ? 'from' : 'to'] ?? 'all the data'}
            />
          ))}
        </div>
        {result && <VerdictBanner verdict={result.verdict} />}
      </div>
    </Panel>
  );
}

function Result({ comparison: { findings, rates, ...sides } }: { comparison: Comparison }): ReactNode {
  const hrefOf = ({ status, id }: Comparison['findings'][number]): string => {
    const { cluster, range } = sides[status === 'new' || status === 'unchanged' ? 'after' : 'before'];
    return (
      clusterPath(cluster.name) + searchOf({ from: range.from ?? undefined, to: range.to ?? undefined, finding: id })
    );
  };
  return (
    <>
      <Panel
        title="Findings"
        hint="fixed only if the second side would have shown it"
        tools={
          <CsvButton
            name="comparison"
            rows={() => [
              ['status', 'kind', 'subject', 'summary', 'note'],
              ...findings.map(({ status, kind, subject, summary, note }) => [status, kind, subject, summary, note]),
            ]}
          />
        }
      >
        {findings.length === 0 ? (
          <Empty title="Neither side has a warning" />
        ) : (
          <DataTable
            label="Findings"
            rows={findings}
            columns={[
              {
                title: 'Status',
                cell: ({ status }) => (
                  <span className="chip" data-level={LEVELS[status]}>
                    {COMPARISON_LABELS[status]}
                  </span>
                ),
              },
              {
                title: 'Kind',
                cell: (finding) => (
                  <Go className="when" href={hrefOf(finding)}>
                    {finding.kind}
                  </Go>
                ),
              },
              {
                title: 'Finding',
                cell: ({ summary, note }) => (
                  <>
                    <div className="message">{summary}</div>
                    <div className="dim">{note}</div>
                  </>
                ),
              },
            ]}
          />
        )}
      </Panel>
      {rates.length > 0 && (
        <Panel
          title="Writes per minute of coverage"
          hint="largest change first"
          tools={
            <CsvButton
              name="rates"
              rows={() => [
                ['manager', 'before', 'after'],
                ...rates.map(({ manager, before, after }) => [manager, before, after]),
              ]}
            />
          }
        >
          <DataTable
            label="Write rates"
            rows={rates}
            first={12}
            columns={[
              { title: 'Manager', cell: ({ manager }) => manager },
              ...SIDES.map((side) => ({
                title: <span className="capital">{side}</span>,
                numeric: true,
                cell: (rate: (typeof rates)[number]) => formatRate(rate[side]),
              })),
            ]}
          />
        </Panel>
      )}
    </>
  );
}

export function ComparePage(): ReactNode {
  const view = useView();
  const params: UrlParams = Object.fromEntries(
    SIDES.flatMap((side) => [side, `${side}From`, `${side}To`]).map((key) => [key, view.params[key]]),
  );
  const ready = Boolean(params.before && params.after);
  const [clusters, query] = [useApi('clusters'), useApi('compare', params, { enabled: ready })];
  const result = ready ? query.data : undefined;
  const copyLink = (): Promise<void> => {
    view.set(
      Object.fromEntries(
        SIDES.flatMap((side) => [
          [`${side}From`, result?.[side].range.from ?? undefined],
          [`${side}To`, result?.[side].range.to ?? undefined],
        ]),
      ) as UrlParams,
      { replace: true },
    );
    return copyText(location.href);
  };
  return (
    <div className="stack narrow">
      <title>Compare · Flapscope</title>
      <div className="heading">
        <div>
          <h1>Did the fix work?</h1>
          <p className="dim">Two clusters, or two windows of one.</p>
        </div>
        {result && (
          <ActionButton variant="filled" done="Link copied" action={copyLink}>
            Copy link
          </ActionButton>
        )}
      </div>
      <Loaded query={clusters}>
        {(all) => (
          <div className="import">
            {SIDES.map((side) => (
              <Choice key={side} side={side} clusters={all} result={result?.[side]} />
            ))}
          </div>
        )}
      </Loaded>
      {ready && clusters.data && <Loaded query={query}>{(comparison) => <Result comparison={comparison} />}</Loaded>}
    </div>
  );
}
