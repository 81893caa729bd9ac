// Holds an import to a cluster that exists, or to a new one.
import type { ImportTarget } from '../../../shared/api/import-responses';
import { UserError } from '../../../shared/lib/errors';
import type { Store } from '../store';
import { MAX_STEM_LENGTH } from './cluster-names';

/** Call it in the import's transaction, so that no cluster is created or deleted between the check and the import. */
export async function chooseTargetName(store: Store, name: string, target?: ImportTarget): Promise<string> {
  if (target === 'existing' && !(await store.findCluster(name)))
    throw new UserError(`There is no cluster "${name}" to add to. It may have been deleted. Nothing was stored.`, 404);
  if (target !== 'new') return name;
  let candidate = name;
  for (let suffix = 2; await store.findCluster(candidate); suffix++)
    candidate = `${name.slice(0, MAX_STEM_LENGTH)}-${suffix}`;
  return candidate;
}
