// Lists one resource of one cluster now and then. That suits objects that all change constantly, where a watch would
// deliver far more than is needed.
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../../shared/lib/json-values';
import { ResourceClient, ServerBusy } from './resource-client';
import type { ClusterWatch } from './resource-watcher';
import type { WatchedResource } from './watched-resources';

const RETRY_SECONDS = 30;

export async function pollUntilStopped(resource: WatchedResource, shared: ClusterWatch): Promise<void> {
  const { cluster, liveQueue, status, timing, stop } = shared;
  const client = new ResourceClient(shared.client, resource, stop);
  while (!stop.aborted) {
    let pauseSeconds = timing.pollSeconds;
    try {
      // The pages are stored together, so that a report never sees half of a list.
      const lines: string[] = [];
      const keepPage = async (objects: JsonObject[]) => void lines.push(...objects.map((item) => JSON.stringify(item)));
      const { at } = await client.list(keepPage);
      const batch = { path: resource.source, data: Buffer.from(lines.join('\n')), receivedAt: at };
      if (lines.length > 0) await liveQueue.enqueue(cluster, batch);
      status.reportWorking(resource);
    } catch (error) {
      if (stop.aborted) return;
      status.reportFailure(resource, error);
      if (!status.isLeftOut(resource)) pauseSeconds = Math.min(pauseSeconds, RETRY_SECONDS);
      if (error instanceof ServerBusy) pauseSeconds = Math.max(pauseSeconds, error.waitMs / 1000);
    }
    await sleep(pauseSeconds * 1000, undefined, { signal: stop }).catch(() => undefined);
  }
}
