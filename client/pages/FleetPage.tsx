import type { ReactNode } from 'react';
import type { Fleet } from '../../shared/api/responses';
import { routeUrl } from '../../shared/api/routes';
import type { Cell } from '../../shared/format/csv';
import { formatCount } from '../../shared/format/words';
import { HeatMap, cellName } from '../charts/HeatMap';
import { FleetTable, useFleet } from '../components/FleetTable';
import { ActionButton } from '../components/Share';
import { CsvButton, DataTable, Go, Panel, UrlInput, showLabel } from '../components/parts';
import { Empty, Loaded } from '../components/states';
import { copyText } from '../lib/export';
import { clusterPath, useView } from '../lib/view';

const FIELDS = { labels: 'Only runs with', base: 'Base', sample: 'Sample' };

const findingRows = ({ findings }: Fleet): Cell[][] => [
  [
    'kind',
    'subject',
    'hits',
    'runs',
    'low',
    'high',
    'base hits',
    'base runs',
    'sample hits',
    'sample runs',
    'p',
    'change',
    'bug',
    'ended',
  ],
  ...findings.map(({ kind, subject, share, change, bug, ended }) => [
    kind,
    subject,
    share.hits,
    share.runs,
    share.low,
    share.high,
    ...[change?.base.hits, change?.base.runs, change?.sample.hits, change?.sample.runs, change?.p, change?.text].map(
      (cell) => cell ?? null,
    ),
    bug,
    String(ended),
  ]),
];

const runRows = ({ runs, operators }: Fleet): Cell[][] => [
  ['run', 'time', 'labels', ...operators],
  ...runs.map(({ name, at, labels, cells }) => [
    name,
    at,
    Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(','),
    ...operators.map((_, index) => cellName(cells[index])),
  ]),
];

function Runs({ fleet }: { fleet: Fleet }): ReactNode {
  if (fleet.runs.length === 0)
    return (
      <Empty title="No runs here" command="flapscope import --runs FOLDER">
        Change the filter, or import a folder with one CI run in each entry:
      </Empty>
    );
  const troubled = (cells: string): string =>
    fleet.operators.filter((_, index) => /[cwk]/.test(cells[index] ?? '')).join(', ');
  return (
    <>
      {fleet.outdated > 0 && (
        <p className="dim">
          {formatCount(fleet.outdated, 'run')} had other rules or thresholds than this server has. Judge them again
          with: flapscope lake refresh
        </p>
      )}
      <Panel
        title="Findings"
        hint="each as a share of the runs that could have shown it"
        tools={<CsvButton name="findings" rows={() => findingRows(fleet)} />}
      >
        <FleetTable fleet={fleet} />
      </Panel>
      {fleet.operators.length > 0 && (
        <Panel title="Operators against runs" hint={`${formatCount(fleet.runs.length, 'run')}, oldest first`}>
          <HeatMap fleet={fleet} />
        </Panel>
      )}
      <Panel title="Runs" hint="newest first" tools={<CsvButton name="runs" rows={() => runRows(fleet)} />}>
        <DataTable
          label="Runs"
          rows={fleet.runs.toReversed()}
          first={10}
          columns={[
            {
              title: 'Run',
              cell: ({ name }) => (
                <Go className="when" href={clusterPath(name)}>
                  {name}
                </Go>
              ),
            },
            {
              title: 'Ended (UTC)',
              cell: ({ at }) => <span className="when">{at?.slice(0, 19).replace('T', ' ')}</span>,
            },
            {
              title: 'Labels',
              cell: ({ labels }) => (
                <span className="dim message">
                  {Object.entries(labels)
                    .filter(([key]) => key in fleet.labels)
                    .map(showLabel)
                    .join(' · ')}
                </span>
              ),
            },
            { title: 'Troubled operators', cell: ({ cells }) => troubled(cells) },
          ]}
        />
      </Panel>
    </>
  );
}

export function FleetPage(): ReactNode {
  const query = useFleet();
  const view = useView();
  const { labels, base, sample } = view.params;
  // Runs that end later must not change what a link shows.
  const to = view.window.to ?? query.data?.runs.at(-1)?.at ?? undefined;
  const copyLink = (): Promise<void> => {
    view.set({ to }, { replace: true });
    return copyText(location.href);
  };
  const pairs = Object.entries(query.data?.labels ?? {}).flatMap(([key, values]) =>
    values.map((value) => `${key}=${value}`),
  );
  const releases = pairs.filter((pair) => pair.startsWith('release='));
  const examples: Record<string, string | undefined> = {
    labels: pairs.find((pair) => pair.startsWith('job=')),
    base: releases.at(-2),
    sample: releases.at(-1),
  };
  const embed = `<iframe src="${location.origin}/embed/fleet${routeUrl('fleet', { labels, base, sample, to })
    .replace(/^[^?]*/, '')
    .replaceAll('&', '&amp;')}" title="Fleet" width="600" height="400" style="border:0"></iframe>`;
  return (
    <div className="stack narrow">
      <title>Fleet · Flapscope</title>
      <div className="heading">
        <div>
          <h1>How often, and is it new?</h1>
          <p className="dim">
            Give a base and a sample to test one set of runs against another.{' '}
            {view.window.to && (
              <>
                Frozen at runs that ended by {view.window.to}.{' '}
                <button type="button" className="link" onClick={() => view.set({ to: undefined })}>
                  Show all
                </button>
              </>
            )}
          </p>
        </div>
        <div className="row">
          <ActionButton done="Copied" action={() => copyText(embed)}>
            Copy the embed
          </ActionButton>
          <ActionButton variant="filled" done="Link copied" action={copyLink}>
            Copy link
          </ActionButton>
        </div>
      </div>
      <div className="row">
        {Object.entries(FIELDS).map(([name, label]) => (
          <UrlInput
            key={name}
            name={name}
            label={label}
            description={label}
            leftSection={null}
            size="sm"
            flex={1}
            miw={180}
            list="labels"
            placeholder={examples[name] ? `for example ${examples[name]}` : 'key=value, key=value'}
          />
        ))}
        <datalist id="labels">
          {pairs.map((pair) => (
            <option key={pair}>{pair}</option>
          ))}
        </datalist>
      </div>
      <Loaded query={query}>{(fleet) => <Runs fleet={fleet} />}</Loaded>
    </div>
  );
}
