import { EmptyState, Text } from '@mantine/core';
import { pickBy } from 'es-toolkit';
import type { Fleet } from '../../../shared/api/responses';
import type { Labels } from '../../../shared/domain/report';
import { formatCount } from '../../../shared/format/words';
import { formatLabels, listLabelPairs } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { ShellCommand } from '../../ui/ShellCommand';
import { CsvButton, type CsvColumns } from '../../ui/buttons/CsvButton';
import { Panel } from '../../ui/layout/Panel';
import { FleetFindingsTable, type FleetFinding } from './FleetFindingsTable';
import { HeatMap, describeResult, findResult, type CiRun } from './HeatMap';

const NO_RUNS_ADVICE = 'Change the filter, or import a folder with one CI run in each entry:';
const FINDING_CSV_COLUMNS: CsvColumns<FleetFinding> = {
  kind: ({ kind }) => kind,
  subject: ({ subject }) => subject,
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

function RunsPanel({ fleet: { runs, operators, labels: filterableLabels } }: { fleet: Fleet }) {
  const columns: Columns<CiRun> = {
    Run: ({ name }) => (
      <AppLink className="nowrap" href={clusterPath(name)}>
        {name}
      </AppLink>
    ),
    'Ended (UTC)': ({ at }) => (
      <span className="nowrap">{at?.slice(0, 'YYYY-MM-DDThh:mm:ss'.length).replace('T', ' ')}</span>
    ),
    Labels: ({ labels }) => (
      <span className="dimmed message">
        {formatLabels(pickBy(labels, (_, key) => key in filterableLabels) as Labels)}
      </span>
    ),
    'Troubled operators': (run) => operators.filter((_, index) => findResult(run, index)?.hasFinding).join(', '),
  };
  const csvColumns: CsvColumns<CiRun> = {
    run: ({ name }) => name,
    time: ({ at }) => at,
    labels: ({ labels }) => listLabelPairs(labels).join(','),
    ...Object.fromEntries(operators.map((name, index) => [name, (run: CiRun) => describeResult(run, index)])),
  };
  return (
    <Panel title="Runs" hint="newest first" tools={<CsvButton name="runs" rows={runs} columns={csvColumns} />}>
      <DataTable label="Runs" rows={runs.toReversed()} columns={columns} initialRows={10} />
    </Panel>
  );
}

/** The findings, the heat map and the list of the CI runs that match the fleet page's filter. */
export function FleetResults({ fleet }: { fleet: Fleet }) {
  if (fleet.runs.length === 0)
    return (
      <EmptyState title="No runs here" description={NO_RUNS_ADVICE}>
        <ShellCommand>flapscope import --runs FOLDER</ShellCommand>
      </EmptyState>
    );
  const csvButton = <CsvButton name="findings" rows={fleet.findings} columns={FINDING_CSV_COLUMNS} />;
  return (
    <>
      {fleet.outdated > 0 && (
        <Text c="dimmed">
          {formatCount(fleet.outdated, 'run')} had other rules or thresholds than this server has. Judge them again
          with: flapscope lake refresh
        </Text>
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
