import { uniq } from 'es-toolkit';
import type { OperatorView } from '../../shared/api/responses';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { UserError } from '../../shared/lib/errors';
import type { WindowReport } from '../evaluate/evaluator';
import { findOperatorScope, findPrecedingWrites } from '../evaluate/preceding-writes';
import type { Store } from '../store/store';
import { MOST, notesAbout, shown } from './view-rows';

export async function queryOperatorView(
  store: Store,
  { analysis: { cluster, naming }, window, model, report }: WindowReport,
  name: string,
): Promise<OperatorView> {
  const operator = model.operators.find((each) => each.name === name);
  if (!operator) throw new UserError(`There is no operator "${name}" in this window.`, 404);
  const { objects, namespaces } = findOperatorScope(model, report.findings, name);
  const times = uniq(
    operator.conditions.flatMap(({ intervals: runs }) =>
      runs.flatMap(({ changed, from }) => (changed && from !== null ? [from] : [])),
    ),
  )
    .toSorted((a, b) => a - b)
    .slice(-MOST.transitions);
  const [inside, before, counts] = await Promise.all([
    namespaces.length > 0
      ? store.groupWrites(cluster.key, window, { namespace: namespaces.join(',') }, 'object', 'writes', MOST.groups)
      : [],
    findPrecedingWrites(store, cluster.key, model, { objects, namespaces }, times),
    store.countWritesPerObject(cluster.key, window, objects),
  ]);
  const busiest = inside
    .filter(
      ({ key }) =>
        parseObjectKey(key).name && namespaces.includes(parseObjectKey(key).namespace) && !objects.includes(key),
    )
    .slice(0, MOST.related)
    .map(({ key, writes, conflicts }) => ({ object: key, writes, conflicts }));
  return {
    related: [
      ...objects.map((object) => counts.find((row) => row.object === object) ?? { object, writes: 0, conflicts: 0 }),
      ...busiest,
    ].toSorted((a, b) => b.writes - a.writes),
    before: before.map(({ at, writes }) => ({ at, writes: writes.map(shown) })),
    notes: notesAbout(model, (object) => naming.operator(object) === name),
  };
}
