import type { ReactNode } from 'react';
import type { OperatorTimeline, OperatorView } from '../../shared/api/responses';
import { CORE_CONDITIONS, intervalDuration } from '../../shared/domain/model';
import { operatorKey, subjectName } from '../../shared/domain/object-keys';
import { writerName } from '../../shared/domain/writers';
import { formatDuration } from '../../shared/format/times';
import { formatCount } from '../../shared/format/words';
import { Conditions, fillOf } from '../charts/Conditions';
import { Swatch, TimeFrame } from '../charts/Plot';
import { Events } from '../components/Events';
import { Findings } from '../components/Findings';
import { TimeBar } from '../components/TimeBar';
import { DataTable, Go, Panel, When, Where } from '../components/parts';
import { Empty, Loaded } from '../components/states';
import { useApi } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { objectPath, pathOf } from '../lib/view';

const State = ({ type, status }: { type: string; status: string }): ReactNode => (
  <Swatch fill={fillOf(type, status)}>
    <strong>
      {type}={status}
    </strong>
  </Swatch>
);

const rank = (type: string): number => [...CORE_CONDITIONS.map((lane) => lane.type), type].indexOf(type);

function Latest({ operator }: { operator: OperatorTimeline }): ReactNode {
  const rows = operator.conditions
    .flatMap(({ type, runs }) => runs.slice(-1).map((run) => ({ type, ...run })))
    .toSorted((a, b) => rank(a.type) - rank(b.type));
  return (
    <Panel title="Latest conditions">
      <DataTable
        label="Latest conditions"
        rows={rows}
        columns={[
          { title: 'Condition', cell: (row) => <State {...row} /> },
          {
            title: 'Since (UTC)',
            cell: ({ from, age }) =>
              from === null && age !== null ? `${formatDuration(age)} before` : <When at={from} />,
          },
          {
            title: 'Reason and message',
            cell: ({ reason, message }) => (
              <div className="message">
                {reason && <strong>{reason}: </strong>}
                {message}
              </div>
            ),
          },
          { title: 'Source', cell: (row) => <Where {...row} /> },
        ]}
      />
    </Panel>
  );
}

function Transitions({ operator, before }: { operator: OperatorTimeline; before: OperatorView['before'] }): ReactNode {
  const { cluster, view } = useCluster();
  const rows = operator.conditions
    .flatMap(({ type, runs }) =>
      runs.filter(({ changed, unseen }) => changed || unseen > 0).map((run) => ({ type, ...run })),
    )
    .toSorted((a, b) => (a.from ?? 0) - (b.from ?? 0));
  const nearby = ({ from }: (typeof rows)[number]): ReactNode =>
    before
      .find(({ at }) => at === from)
      ?.writes.map((write, index) => (
        <div key={index} className="small">
          <strong>{formatDuration((from ?? 0) - write.at)} before:</strong> {writerName(write)}, {write.verb}{' '}
          <Go href={view.href(pathOf(cluster, write.object))}>{subjectName(write.object)}</Go>
        </div>
      ));
  return (
    <Panel
      title="Transitions"
      hint={`${rows.filter(({ changed }) => changed).length} in this window${before.length > 0 ? '; a write just before one need not be its cause' : ''}`}
    >
      {rows.length === 0 ? (
        <Empty title="No transition was seen" />
      ) : (
        <DataTable
          label="Transitions"
          rows={rows}
          columns={[
            { title: 'Time (UTC)', cell: ({ from }) => <When at={from} /> },
            {
              title: 'Became',
              cell: (row) => (
                <>
                  <State {...row} />
                  {row.unseen > 0 && (
                    <div className="dim">after {formatCount(row.unseen, 'change')} that nobody saw</div>
                  )}
                </>
              ),
            },
            {
              title: 'For',
              numeric: true,
              cell: (row) => (
                <span className="when">
                  {(intervalDuration(row) ?? 0) >= row.precision && formatDuration(intervalDuration(row) ?? 0)}
                </span>
              ),
            },
            {
              title: 'Reason and message',
              cell: ({ reason, message, ...source }) => (
                <>
                  <div className="message">
                    {reason && <strong>{reason}: </strong>}
                    {message}
                  </div>
                  <Where {...source} />
                </>
              ),
            },
            before.length > 0 && { title: 'Writes just before', cell: nearby },
          ]}
        />
      )}
    </Panel>
  );
}

function Related({ related }: Pick<OperatorView, 'related'>): ReactNode {
  const { cluster, view, overview } = useCluster();
  const audited = overview.report.signals.writeSeconds !== null;
  if (related.length === 0) return null;
  return (
    <Panel title="Related objects">
      <DataTable
        label="Related objects"
        rows={related}
        first={10}
        columns={[
          {
            title: 'Object',
            cell: ({ object }) => (
              <Go className="message" href={view.href(objectPath(cluster, object))}>
                {subjectName(object)}
              </Go>
            ),
          },
          audited && { title: 'Writes', numeric: true, cell: ({ writes }) => writes },
          audited && { title: '409s', numeric: true, cell: ({ conflicts }) => conflicts },
        ]}
      />
    </Panel>
  );
}

function VersionFields({ operator: { versions } }: { operator: OperatorTimeline }): ReactNode {
  return (
    <Panel title="Versions" hint="newest first">
      <div className="stack pad small">
        {versions.length === 0 && <p className="dim">No source shows this operator's versions.</p>}
        {versions.toReversed().map(({ version, all, from }, index) => (
          <div key={index}>
            <div className="row apart">
              <strong className={version ? undefined : 'bad'}>{version ?? 'No version named "operator"'}</strong>
              {from !== null && (
                <span className="dim">
                  seen <When at={from} />
                </span>
              )}
            </div>
            {all
              .filter(({ name }) => name !== 'operator')
              .map((entry, order) => (
                <div key={order} className="message">
                  <span className="dim">{entry.name}</span> {entry.version}
                </div>
              ))}
          </div>
        ))}
      </div>
    </Panel>
  );
}

export function OperatorPage({ name }: { name: string }): ReactNode {
  const { cluster, overview, view, polling } = useCluster();
  const operator = overview.operators.find((each) => each.name === name);
  const query = useApi('operator', { cluster, name, ...view.window }, { ...polling, enabled: Boolean(operator) });
  if (!operator)
    return (
      <Empty
        title={`There are no conditions of "${name}" in this window`}
        command={`oc get clusteroperators -o json`}
      />
    );
  return (
    <>
      <div className="row">
        <h2 className="title">
          <span className="dim">clusteroperator/</span>
          {name}
        </h2>
        {!!overview.report.writes && <Go href={view.href(objectPath(cluster, operatorKey(name)))}>Writes to it</Go>}
      </div>
      <div className="split">
        <div className="stack aside">
          <Panel title="Findings">
            <Findings findings={overview.report.findings.filter((finding) => finding.operator === name)} />
          </Panel>
          <VersionFields operator={operator} />
          <Loaded query={query}>{({ related }) => <Related related={related} />}</Loaded>
        </div>
        <TimeFrame>
          <TimeBar />
          <Panel title="Conditions">
            <Conditions only={name} />
          </Panel>
          <Latest operator={operator} />
          <Transitions operator={operator} before={query.data?.before ?? []} />
          <Events notes={query.data?.notes ?? []} />
        </TimeFrame>
      </div>
    </>
  );
}
