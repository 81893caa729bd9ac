// The page that shows how often each finding occurs across many CI runs.
import { EmptyState, Group } from '@mantine/core';
import type { Fleet } from '../../../shared/api/fleet-responses';
import { formatCount } from '../../../shared/format/values';
import { KNOWN_ISSUES_PATH } from '../../lib/page-paths';
import { toServerUrl } from '../../lib/server-text';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { Banner } from '../../ui/Banner';
import type { Columns } from '../../ui/DataTable';
import { QueryResult } from '../../ui/QueryResult';
import { ShellCommand } from '../../ui/ShellCommand';
import { TablePanel } from '../../ui/TablePanel';
import { CsvButton, csvColumnsFromFields, type CsvColumns } from '../../ui/buttons/CsvButton';
import { Card } from '../../ui/layout/Card';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { RunSearchForm } from '../fleet-search/RunSearchForm';
import { FleetEmbedButton, FleetLinkButton } from '../share/FleetShareButtons';
import { formatIframe } from '../share/iframe-snippet';
import { FleetFindingsTable, useFleet, type FleetFinding } from './FleetFindingsTable';
import { FrozenNotice } from './FrozenNotice';
import { HeatMap, describeResult, findResult, type CiRun } from './HeatMap';
import { LabelFilters } from './LabelFilters';
import { RUN_CSV_COLUMNS, buildRunColumns } from './run-columns';

const NO_RUNS_ADVICE = 'Change the filter, or import a folder with one CI run in each entry:';
const FINDING_CSV_COLUMNS: CsvColumns<FleetFinding> = {
  ...csvColumnsFromFields(['kind', 'subject']),
  hits: (finding) => finding.share.hits,
  runs: (finding) => finding.share.runs,
  low: (finding) => finding.share.low,
  high: (finding) => finding.share.high,
  'base hits': ({ change }) => change?.base.hits,
  'base runs': ({ change }) => change?.base.runs,
  'sample hits': ({ change }) => change?.sample.hits,
  'sample runs': ({ change }) => change?.sample.runs,
  p: ({ change }) => change?.p,
  change: ({ change }) => change?.text,
  bug: ({ bug }) => bug,
  ended: ({ ended }) => String(ended),
};

/** The API gives each run one letter per finding. Any other letter means that the run could not have shown it. */
const SHOWED_TEXT: Partial<Record<string, string>> = { y: 'Showed it', n: 'Did not show it' };

/** A column for each row of the findings table, from which that row's hits and runs can be counted. */
function buildShowedColumns(findings: FleetFinding[]): CsvColumns<CiRun> {
  const columns = findings.map(({ kind, subject, ended }, index) => {
    const describe = ({ showed }: CiRun): string => SHOWED_TEXT[showed.charAt(index)] ?? 'Could not show it';
    return [`${kind} ${subject}${ended ? ' (ended)' : ''}`, describe] as const;
  });
  return Object.fromEntries(columns);
}

function RunsPanel({ fleet: { runs, operators, findings, labels: filterableLabels } }: { fleet: Fleet }) {
  const columns: Columns<CiRun> = {
    ...buildRunColumns(filterableLabels),
    'Troubled operators': (run) => operators.filter((_, index) => findResult(run, index)?.hasFinding).join(', '),
  };
  const csvColumns: CsvColumns<CiRun> = {
    ...RUN_CSV_COLUMNS,
    ...Object.fromEntries(operators.map((name, index) => [name, (run: CiRun) => describeResult(run, index)])),
    ...buildShowedColumns(findings),
  };
  const tools = <CsvButton name="runs" rows={runs} columns={csvColumns} />;
  const rows = runs.toReversed();
  return <TablePanel title="Runs" hint="newest first" tools={tools} rows={rows} columns={columns} initialRows={10} />;
}

/** The findings, the heat map and the list of the CI runs that match the fleet page's filter. */
function FleetResults({ fleet }: { fleet: Fleet }) {
  // A banner names the label at fault, and importing more runs is not the remedy.
  if (fleet.runs.length === 0 && fleet.unmatchedLabels.length > 0) return null;
  if (fleet.runs.length === 0)
    return (
      <Card>
        <EmptyState title="No runs here" description={NO_RUNS_ADVICE}>
          <ShellCommand>flapscope import --runs FOLDER</ShellCommand>
        </EmptyState>
      </Card>
    );
  const csvButton = <CsvButton name="findings" rows={fleet.findings} columns={FINDING_CSV_COLUMNS} />;
  return (
    <>
      {fleet.outdated > 0 && (
        <Banner level="info">
          {formatCount(fleet.outdated, 'run')} had other rules or thresholds than this server has. Judge them again
          with: flapscope lake refresh
        </Banner>
      )}
      <Panel title="Findings" hint="each as a share of the runs that could have shown it" tools={csvButton}>
        <FleetFindingsTable fleet={fleet} />
      </Panel>
      {fleet.operators.length > 0 && (
        <Panel title="Operators against runs" hint={`${formatCount(fleet.runs.length, 'run')}, oldest first`}>
          <HeatMap fleet={fleet} />
        </Panel>
      )}
      <RunsPanel fleet={fleet} />
    </>
  );
}

export function FleetPage() {
  const query = useFleet();
  const url = useUrlState();
  const { labels, base, sample, to: frozenAt } = url.params;
  // A link or an embed names its last run's end, so that later runs do not change what it shows.
  const to = frozenAt ?? query.data?.runs.at(-1)?.at ?? undefined;
  const buildEmbed = (end?: string): string => {
    const { search } = new URL(toServerUrl('fleet', { labels, base, sample, to: end }), location.origin);
    return formatIframe(`${location.origin}/embed/fleet${search}`, 'Fleet', 400);
  };
  const description = (
    <>
      Give a base and a sample to test one set of runs against another. <FrozenNotice />
    </>
  );
  const tools = (
    <Group>
      <AppLink href={KNOWN_ISSUES_PATH}>Known issues</AppLink>
      <FleetEmbedButton to={to} buildEmbed={buildEmbed} />
      <FleetLinkButton to={to} />
    </Group>
  );
  return (
    <CenteredPage name="Fleet" heading="How often, and is it new?" description={description} tools={tools}>
      <RunSearchForm />
      <LabelFilters fleet={query.data} />
      <QueryResult query={query}>{(fleet) => <FleetResults fleet={fleet} />}</QueryResult>
    </CenteredPage>
  );
}
