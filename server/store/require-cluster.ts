import type { ClusterRecord } from '../../shared/domain/cluster';
import { UserError } from '../../shared/lib/errors';
import type { Store } from './store';

export async function requireCluster(store: Store, name: string): Promise<ClusterRecord> {
  const cluster = await store.findCluster(name);
  if (!cluster) throw new UserError(`There is no cluster "${name}".`, 404);
  return cluster;
}
