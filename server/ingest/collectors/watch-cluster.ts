// Starts a watch of each resource in each cluster of a kubeconfig.
import { uniq } from 'es-toolkit';
import { toClusterName } from '../../../shared/domain/cluster';
import { UserError } from '../../../shared/lib/errors';
import { DAY, SECOND } from '../../../shared/lib/time';
import type { BackgroundJudge } from '../../evaluate/evaluator';
import type { LiveQueue } from '../live-queue';
import { ContestedWatches, type ContestedLimits } from './contested-watches';
import { KubeClient } from './kube-client';
import { OperatorNamespaces } from './operator-namespaces';
import { pollUntilStopped } from './resource-poller';
import { ResourceWatcher, type ClusterWatch, type WatchTiming } from './resource-watcher';
import { WatchCoverage } from './watch-coverage';
import { WatchStatus } from './watch-status';
import { WATCHED_RESOURCES } from './watched-resources';

const DEFAULT_TIMING: WatchTiming = {
  cycleSeconds: 10,
  graceSeconds: 10,
  relistSeconds: DAY / SECOND,
  pollSeconds: 900,
};

/**
 * Watches the named contexts, or else the current one, and with `contested` also the objects of their likely fights.
 * `stopped` resolves once `stop` has ended every watch.
 */
export async function watchClusters(
  kubeconfig: string,
  contextNames: readonly string[],
  liveQueue: LiveQueue,
  stop: AbortSignal,
  timingOverrides: Partial<WatchTiming> = {},
  contested?: { judge: BackgroundJudge; limits?: Partial<ContestedLimits> },
): Promise<{ clusters: string[]; stopped: Promise<unknown> }> {
  const timing = { ...DEFAULT_TIMING, ...timingOverrides };
  const contexts = contextNames.length > 0 ? contextNames : [undefined];
  const clients = await Promise.all(contexts.map((context) => KubeClient.create(kubeconfig, context, stop)));
  const clusters = clients.map(({ contextName }) => toClusterName(contextName));
  if (uniq(clusters).length < clusters.length)
    throw new UserError('Two of the contexts would get the same cluster name.');
  for (const cluster of clusters) await liveQueue.createCluster(cluster);
  const watches = clients.flatMap((client) => {
    const cluster = toClusterName(client.contextName);
    const shared: ClusterWatch = {
      cluster,
      client,
      liveQueue,
      coverage: new WatchCoverage(cluster, liveQueue),
      status: new WatchStatus(cluster, liveQueue),
      namespaces: new OperatorNamespaces(),
      timing,
      stop,
    };
    const ofResources = WATCHED_RESOURCES.map((resource) =>
      resource.isPolled
        ? pollUntilStopped(resource, shared)
        : new ResourceWatcher(resource, shared).watchUntilStopped(),
    );
    const ofObjects = contested && new ContestedWatches(shared, contested.judge, contested.limits);
    return ofObjects ? [...ofResources, ofObjects.watchUntilStopped()] : ofResources;
  });
  return { clusters, stopped: Promise.all(watches) };
}
