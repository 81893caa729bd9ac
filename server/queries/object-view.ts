import type { ObjectView } from '../../shared/api/responses';
import {
  createFieldLookup,
  effectiveSubresource,
  findFieldChanges,
  findNoOpWrites,
} from '../../shared/domain/body-shapes';
import type { Write } from '../../shared/domain/facts';
import { groupBy } from '../../shared/lib/lists';
import { spanContains } from '../../shared/lib/spans';
import type { WindowReport } from '../evaluate/evaluator';
import type { Store } from '../store/store';
import { MOST, notesAbout, shown } from './view-rows';

export async function queryObjectView(
  store: Store,
  { analysis: { cluster, naming, inferred }, window, model }: WindowReport,
  key: string,
): Promise<ObjectView> {
  const [audited, fields] = await Promise.all([
    store.listObjectWrites(cluster.key, [key], window, MOST.writes + 1),
    store.listFieldTexts(cluster.key, [key]),
  ]);
  const writes =
    audited.length > 0 ? audited : inferred.filter(({ object, at }) => object === key && spanContains(window, at));
  const namer = createFieldLookup(fields);
  const changes = groupBy(
    [...groupBy(writes, effectiveSubresource).values()].flatMap(findFieldChanges),
    ({ write }) => write,
  );
  const noOps = findNoOpWrites(writes);
  const look = model.snapshots.get(key)?.at(-1);
  const describe = (write: Write): ObjectView['writes'][number] => ({
    ...shown(write),
    noOp: noOps.has(write),
    changes: (changes.get(write) ?? [])
      .flatMap(({ field, before, after }) =>
        before === undefined
          ? []
          : [{ field: namer.name(field), before: namer.value(field, before), after: namer.value(field, after) }],
      )
      .slice(0, 30),
  });
  return {
    subject: naming.subject(key),
    operator: naming.operator(key),
    writes: writes.slice(-MOST.writes).map(describe),
    more: writes.length > MOST.writes,
    lowerBound: audited.length === 0 && writes.length > 0,
    snapshot: look
      ? {
          generation: look.generation ?? null,
          owners: [...(look.owners ?? []).map(({ object }) => object), ...(look.olmOwner ? [look.olmOwner] : [])],
          managers: look.managers ?? [],
          phases: look.phases ?? [],
          path: look.path,
          line: look.line,
        }
      : null,
    notes: notesAbout(model, (object) => object === key),
  };
}
