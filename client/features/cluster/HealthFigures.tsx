// A strip of the cluster's main figures at the end of its window, with the progress of its update.
import { compact, sumBy } from 'es-toolkit';
import type { Overview } from '../../../shared/api/overview-responses';
import { countTransitions } from '../../../shared/charts/transitions';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import type { Severity } from '../../../shared/domain/report';
import { NODES } from '../../../shared/domain/subject-kinds';
import { formatCount, formatDuration, formatNumber } from '../../../shared/format/values';
import { SECOND, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { LevelIcon } from '../../ui/LevelIcon';
import { UpdateProgressView } from '../update/UpdateProgressView';
import classes from './cluster.module.css';

type Figure = { label: string; count: number; total?: number; note: string; level?: Severity };

/** `statuses` has one entry for each object whose condition is known, so that the total claims nothing about the others. */
function countFaulty(
  label: string,
  noun: string,
  level: Severity,
  statuses: { name: string; isFaulty: boolean }[],
): Figure | undefined {
  if (statuses.length === 0) return undefined;
  const faulty = statuses.filter(({ isFaulty }) => isFaulty);
  const note = (faulty.length === 1 && faulty[0]?.name) || `${noun}s`;
  return { label, count: faulty.length, total: statuses.length, note, level: faulty.length > 0 ? level : undefined };
}

function listHealthFigures({ report, subjects }: Overview): Figure[] {
  const listOperators = (type: string, badStatus: string) =>
    report.operators.flatMap(({ name, conditions }) => {
      const status = conditions[type]?.status;
      return status && status !== 'Unknown' ? { name, isFaulty: status === badStatus } : [];
    });
  const nodes = subjects.flatMap(({ object, conditions }) => {
    const { resource, name } = parseObjectKey(object);
    const status = resource === NODES && conditions.find(({ type }) => type === 'Ready')?.runs.at(-1)?.status;
    return status ? { name: `node ${name}`, isFaulty: status !== 'True' } : [];
  });
  return compact([
    countFaulty('Unavailable', 'operator', 'critical', listOperators('Available', 'False')),
    countFaulty('Degraded', 'operator', 'warning', listOperators('Degraded', 'True')),
    countFaulty('Not ready', 'node', 'critical', nodes),
  ]);
}

function listActivityFigures({ report: { signals, writes }, operators }: Overview, axis: Span | null): Figure[] {
  const counts = operators.map((operator) => countTransitions(operator, axis)).filter((count) => count > 0);
  const transitions = {
    label: 'Transitions',
    count: sumBy(counts, Number),
    note: `of ${formatCount(counts.length, 'operator')}, in the time shown`,
  };
  const { writeSeconds } = signals;
  return compact([
    counts.length > 0 && transitions,
    writeSeconds !== null && {
      label: 'Writes',
      count: writes,
      note: `in ${formatDuration(writeSeconds * SECOND)} of audit log`,
    },
  ]);
}

export function HealthFigures() {
  const { overview, axis } = useCluster();
  const { update } = overview.report;
  const figures = [...listHealthFigures(overview), ...(update ? [] : listActivityFigures(overview, axis))];
  // One figure alone says no more than the chart under it.
  if (figures.length < 2 && !update) return null;
  return (
    <div className={classes.figures}>
      {figures.length > 0 && (
        <dl>
          {figures.map(({ label, count, total, note, level }) => (
            <div key={label}>
              <dt>
                {level && <LevelIcon level={level} size={14} />}
                {label}
              </dt>
              <dd>
                <strong>{formatNumber(count)}</strong> {total !== undefined && `of ${formatNumber(total)}`}
              </dd>
              <dd className="truncate" title={note}>
                {note}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {update && <UpdateProgressView update={update} />}
    </div>
  );
}
