import type { ReactNode } from 'react';
import type { ObjectView } from '../../shared/api/responses';
import { subjectName } from '../../shared/domain/object-keys';
import { writerName } from '../../shared/domain/writers';
import { formatDuration } from '../../shared/format/times';
import { formatCount, formatNumber } from '../../shared/format/words';
import { groupBy } from '../../shared/lib/lists';
import { spanContains } from '../../shared/lib/spans';
import { Duel, outcomeOf, repliesIn, type ShownWrite } from '../charts/Duel';
import { TimeFrame } from '../charts/Plot';
import { Events } from '../components/Events';
import { Findings } from '../components/Findings';
import { TimeBar } from '../components/TimeBar';
import { DataTable, Go, Panel, When, Where } from '../components/parts';
import { Empty, Loaded } from '../components/states';
import { useApi } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { objectPath, operatorPath } from '../lib/view';

const Changes = ({ changes }: ShownWrite): ReactNode =>
  changes.map(({ field, before, after }, index) => (
    <div key={index} className="message diff">
      <code>{field}</code> <del>{before}</del> → <ins>{after}</ins>
    </div>
  ));

function History({ writes, more }: Pick<ObjectView, 'writes' | 'more'>): ReactNode {
  const { axis } = useCluster();
  const replies = repliesIn(writes);
  const rows = writes.filter(({ at }) => !axis || spanContains(axis, at));
  const diffs = writes.some(({ changes }) => changes.length > 0);
  return (
    <Panel
      title="Writes"
      hint={`${formatNumber(rows.length)} on the axis${more ? `, of the newest ${formatNumber(writes.length)}; judge an earlier window to see older ones` : ''}${diffs ? '' : '; the data shows no changed fields'}`}
    >
      <DataTable
        label="Writes"
        rows={rows}
        first={25}
        columns={[
          {
            title: 'Time (UTC)',
            cell: (write) => (
              <>
                <When at={write.at} />
                {replies.has(write) && <div className="dim">+{formatDuration(replies.get(write) ?? 0)}</div>}
              </>
            ),
          },
          {
            title: 'Writer',
            cell: (write) => (
              <>
                <strong title={write.user}>{writerName(write)}</strong>
                <div className={write.code >= 300 ? 'bad' : 'dim'}>
                  {write.verb}
                  {write.subresource && ` /${write.subresource}`}, {outcomeOf(write)}
                </div>
              </>
            ),
          },
          diffs && { title: 'Changed', cell: (write) => <Changes {...write} /> },
          {
            title: 'Source and audit ID',
            cell: (write) => (
              <>
                <Where {...write} />
                <code className="where">{write.auditId}</code>
              </>
            ),
          },
        ]}
      />
    </Panel>
  );
}

function Saved({
  snapshot: { owners, managers, phases, generation, ...source },
}: {
  snapshot: NonNullable<ObjectView['snapshot']>;
}): ReactNode {
  const { cluster, view } = useCluster();
  return (
    <>
      <Panel title="As last seen" hint={generation !== null && `generation ${generation}`}>
        <div className="stack pad small">
          {[...groupBy(owners, (owner) => owner)].map(([owner, { length }]) => (
            <div key={owner} className="message">
              Owned by <Go href={view.href(objectPath(cluster, owner))}>{subjectName(owner)}</Go>
              {length > 1 && <strong> {length} times</strong>}
            </div>
          ))}
          {managers.map(({ manager, operation, subresource, at, fields }, index) => (
            <details key={index}>
              <summary>
                <strong>{manager}</strong> manages {formatCount(fields.length, 'field')}
              </summary>
              <div className="dim">
                {operation} {subresource}, <When at={at} />
              </div>
              <code className="message">{fields.join('\n')}</code>
            </details>
          ))}
          {owners.length + managers.length === 0 && <p className="dim">It names no owner and has no managedFields.</p>}
          <Where {...source} />
        </div>
      </Panel>
      {phases.length > 0 && (
        <Panel title="Phases" hint="newest first, UTC">
          <div className="stack pad small">
            {phases.toReversed().map(({ at, phase, reason, message }, index) => (
              <div key={index}>
                <div className="row apart">
                  <span>
                    <strong className={phase === 'Failed' ? 'bad' : undefined}>{phase}</strong> {reason}
                  </span>
                  <span className="dim">
                    <When at={at} />
                  </span>
                </div>
                <div className="dim message">{message}</div>
              </div>
            ))}
          </div>
        </Panel>
      )}
    </>
  );
}

export function ObjectPage({ object }: { object: string }): ReactNode {
  const { cluster, overview, view, axis, polling } = useCluster();
  const query = useApi('object', { cluster, key: object, ...view.window }, polling);
  return (
    <Loaded query={query}>
      {({ subject, operator, writes, more, lowerBound, snapshot, notes }) => (
        <>
          <div className="row">
            <h2 className="title">{subject}</h2>
            {operator && (
              <span className="dim">
                of operator <Go href={view.href(operatorPath(cluster, operator))}>{operator}</Go>
              </span>
            )}
          </div>
          <div className="split">
            <div className="stack aside">
              <Panel title="Findings">
                <Findings findings={overview.report.findings.filter((finding) => finding.object === object)} />
              </Panel>
              {snapshot && <Saved snapshot={snapshot} />}
            </div>
            <TimeFrame>
              {writes.length > 0 && <TimeBar />}
              <Panel title="Writers" hint={lowerBound && 'a lower bound, from the changes seen in managedFields'}>
                {axis && writes.length > 0 ? (
                  <Duel writes={writes} axis={axis} />
                ) : (
                  <Empty title="No write to this object is in the data">
                    {overview.coverage.writes.length === 0 && 'There is no audit log in this window.'}
                  </Empty>
                )}
              </Panel>
              {writes.length > 0 && <History writes={writes} more={more} />}
              <Events notes={notes} />
            </TimeFrame>
          </div>
        </>
      )}
    </Loaded>
  );
}
