// A strip of the cluster's main figures at the end of its window, with the progress of its update.
import { compact, sumBy } from 'es-toolkit';
import type { OperatorTimeline, BriefOverview } from '../../../shared/api/overview-responses';
import { countTransitions } from '../../../shared/charts/transitions';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import type { Severity } from '../../../shared/domain/report';
import { MAX_LISTING_SPREAD } from '../../../shared/domain/simultaneity';
import { NODES } from '../../../shared/domain/subject-kinds';
import { formatCount, formatDuration, formatNumber } from '../../../shared/format/values';
import { SECOND, enclosingSpan, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { LevelIcon } from '../../ui/LevelIcon';
import { UpdateProgressView } from '../update/UpdateProgressView';
import classes from './cluster.module.css';

type Figure = { label: string; count: number; total?: number; note: string; caveat?: string; level?: Severity };

type Timeline = Pick<OperatorTimeline, 'name' | 'deletedAt' | 'conditions'>;
/** `faulty` and `fine` are the statuses of the condition `type` that count. Any other is not known. */
type Measure = { label: string; noun: string; level: Severity; type: string; faulty: string[]; fine: string };

const UNAVAILABLE: Measure = {
  label: 'Unavailable',
  noun: 'operator',
  level: 'critical',
  type: 'Available',
  faulty: ['False'],
  fine: 'True',
};
const DEGRADED: Measure = {
  label: 'Degraded',
  noun: 'operator',
  level: 'warning',
  type: 'Degraded',
  faulty: ['True'],
  fine: 'False',
};
const NOT_READY: Measure = {
  label: 'Not ready',
  noun: 'node',
  level: 'critical',
  type: 'Ready',
  faulty: ['False', 'Unknown'],
  fine: 'True',
};

/** The total has only the objects whose status is known, and the note counts the others. */
function countFaulty({ label, noun, level, type, faulty, fine }: Measure, timelines: Timeline[]): Figure | undefined {
  const existing = timelines
    .filter(({ deletedAt }) => deletedAt === undefined)
    .map(({ name, conditions }) => ({ name, ...conditions.find((condition) => condition.type === type)?.runs.at(-1) }));
  const newest = enclosingSpan(existing.map(({ to }) => to))?.to ?? 0;
  const known = existing.filter(
    ({ status = '', to }) => [...faulty, fine].includes(status) && (to ?? newest) >= newest - MAX_LISTING_SPREAD,
  );
  if (known.length === 0) return undefined;
  const atFault = known.filter(({ status }) => status !== fine);
  const unknownCount = existing.length - known.length;
  return {
    label,
    count: atFault.length,
    total: known.length,
    note: (atFault.length === 1 && atFault[0]?.name) || `${noun}s`,
    caveat: unknownCount > 0 ? `${formatNumber(unknownCount)} more not known` : undefined,
    level: atFault.length > 0 ? level : undefined,
  };
}

function listHealthFigures({ operators, subjects }: BriefOverview): Figure[] {
  const nodes = subjects
    .filter(({ object }) => parseObjectKey(object).resource === NODES)
    .map((node) => ({ ...node, name: `node ${parseObjectKey(node.object).name}` }));
  return compact([
    countFaulty(UNAVAILABLE, operators),
    countFaulty(DEGRADED, operators),
    countFaulty(NOT_READY, nodes),
  ]);
}

function listActivityFigures({ report: { signals, writes }, operators }: BriefOverview, axis: Span | null): Figure[] {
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
          {figures.map(({ label, count, total, note, caveat, level }) => (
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
              {caveat && <dd>{caveat}</dd>}
            </div>
          ))}
        </dl>
      )}
      {update && <UpdateProgressView update={update} />}
    </div>
  );
}
