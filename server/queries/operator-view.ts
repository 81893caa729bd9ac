// An operator's page: its objects with their write counts, the writes before its transitions, and its events.
import { uniq } from 'es-toolkit';
import type { OperatorView } from '../../shared/api/view-responses';
import type { Operator } from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { UserError } from '../../shared/lib/errors';
import type { Span } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { findOperatorScope, findPrecedingWrites, type OperatorScope } from '../evaluate/window/preceding-writes';
import type { Store } from '../store/store';
import { listNoteRows, toWriteRow } from './view-rows';
import { MAX_WRITE_GROUPS } from './write-groups';

/** Preceding writes are looked up for this many of the newest transitions. */
const MAX_TRANSITIONS = 100;
/** Besides the objects that the operator names, the page lists the busiest others in its namespaces. */
const MAX_OTHER_OBJECTS = 10;

function listTransitionTimes({ conditions }: Operator): number[] {
  const transitions = conditions.flatMap(({ intervals }) => intervals.filter(({ changed }) => changed));
  const times = uniq(transitions.flatMap(({ from }) => from ?? []));
  return times.toSorted((a, b) => a - b).slice(-MAX_TRANSITIONS);
}

/** The busiest come first. */
async function listRelatedObjects(store: Store, cluster: string, window: Span, scope: OperatorScope) {
  const { objects, namespaces } = scope;
  const filter = { namespace: namespaces.join(',') };
  const [counts, inNamespaces] = await Promise.all([
    store.countWritesPerObject(cluster, window, objects),
    namespaces.length > 0 ? store.groupWrites(cluster, window, filter, 'object', 'writes', MAX_WRITE_GROUPS) : [],
  ]);
  const named = objects.map(
    (object) => counts.find((row) => row.object === object) ?? { object, writes: 0, conflicts: 0 },
  );
  const others = inNamespaces.flatMap(({ key: object, writes, conflicts }) => {
    const { namespace, name } = parseObjectKey(object);
    // The filter also matches namespaces whose names only contain these.
    return name && namespaces.includes(namespace) && !objects.includes(object) ? [{ object, writes, conflicts }] : [];
  });
  return [...named, ...others.slice(0, MAX_OTHER_OBJECTS)].toSorted((a, b) => b.writes - a.writes);
}

export async function queryOperatorView(windowReport: WindowReport, name: string): Promise<OperatorView> {
  const { analysis, window, model, report } = windowReport;
  const operator = model.operators.find((candidate) => candidate.name === name);
  if (!operator) throw new UserError(`There is no operator "${name}" in this window.`, 404);
  const scope = findOperatorScope(model, report.findings, name);
  const [related, preceding] = await Promise.all([
    listRelatedObjects(analysis.store, analysis.cluster.key, window, scope),
    findPrecedingWrites(analysis.store, analysis.cluster.key, model, scope, listTransitionTimes(operator)),
  ]);
  return {
    related,
    before: preceding.map(({ at, writes }) => ({ at, writes: writes.map(toWriteRow) })),
    notes: listNoteRows(model, (object) => analysis.naming.owningOperator(object) === name),
  };
}
