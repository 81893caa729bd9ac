// An operator's page: its objects with their write counts, the writes before its transitions, and its events.
import { uniq } from 'es-toolkit';
import type { OperatorView } from '../../shared/api/view-responses';
import type { Operator } from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { UserError } from '../../shared/lib/errors';
import { formatExactTerm } from '../../shared/lib/name-filter';
import { spanContains, type Span } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { findOperatorScope, findPrecedingWrites, type OperatorScope } from '../evaluate/window/preceding-writes';
import type { Store } from '../store/store';
import { findVisibleSpan, isGone, listNoteRows, toWriteRow } from './view-rows';
import { MAX_WRITE_GROUPS } from './write-groups';

/** Besides the objects that the operator names, the page lists the busiest others in its namespaces. */
const MAX_OTHER_OBJECTS = 10;

function listTransitionTimes({ conditions }: Operator, visible: Span): number[] {
  const transitions = conditions.flatMap(({ intervals }) =>
    intervals.filter(({ changed, unseen }) => changed || unseen > 0),
  );
  const times = uniq(transitions.flatMap(({ from }) => from ?? []));
  return times.filter((at) => spanContains(visible, at)).toSorted((a, b) => a - b);
}

/** The busiest come first. */
async function listRelatedObjects(store: Store, cluster: string, visible: Span, scope: OperatorScope) {
  const { objects, namespaces } = scope;
  const filter = { namespace: namespaces.map((namespace) => formatExactTerm(namespace)).join(',') };
  const [counts, inNamespaces] = await Promise.all([
    store.countWritesPerObject(cluster, visible, objects),
    namespaces.length > 0 ? store.groupWrites(cluster, visible, filter, 'object', 'writes', MAX_WRITE_GROUPS) : [],
  ]);
  const named = objects.map(
    (object) => counts.find((row) => row.object === object) ?? { object, writes: 0, conflicts: 0 },
  );
  const others = inNamespaces
    .filter(({ key }) => parseObjectKey(key).name && !objects.includes(key))
    .map(({ key: object, writes, conflicts }) => ({ object, writes, conflicts }));
  return {
    related: [...named, ...others.slice(0, MAX_OTHER_OBJECTS)].toSorted((a, b) => b.writes - a.writes),
    moreInNamespaces: others.length > MAX_OTHER_OBJECTS || inNamespaces.length === MAX_WRITE_GROUPS,
  };
}

export async function queryOperatorView(
  windowReport: WindowReport,
  name: string,
  zoom?: Span | null,
): Promise<OperatorView> {
  const { analysis, window, model, report } = windowReport;
  const operator = model.operators.find((candidate) => candidate.name === name);
  if (!operator) throw new UserError(`There is no operator "${name}" in this window.`, 404);
  const scope = findOperatorScope(model, report.findings, name);
  const visible = findVisibleSpan(window, zoom);
  const [related, preceding] = await Promise.all([
    listRelatedObjects(analysis.store, analysis.cluster.key, visible, scope),
    findPrecedingWrites(analysis.store, analysis.cluster.key, model, scope, listTransitionTimes(operator, visible)),
  ]);
  return {
    ...related,
    omittedObjects: scope.omittedObjects,
    before: preceding.map(({ at, writes, total }) => ({ at, writes: writes.map(toWriteRow), total })),
    isGone: isGone(model, operator),
    ...listNoteRows(model, visible, (object) => analysis.naming.owningOperator(object) === name),
  };
}
