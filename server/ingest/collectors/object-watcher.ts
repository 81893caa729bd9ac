// Watches one object, and stores each of its versions with the fields that it has.
import { text } from 'node:stream/consumers';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { asObject, asObjects, asString, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import { wallClock } from '../../../shared/lib/time';
import type { WatchEvent } from './change-filter';
import {
  ResourceClient,
  ResourceUnavailable,
  checkCycleEnd,
  createHttpError,
  getResourceVersion,
  readWatchEvents,
} from './resource-client';
import type { ClusterWatch } from './resource-watcher';
import type { ApiResource } from './watched-resources';

/** The name of the collector and the capture that all watches of single objects share. */
export const CONTESTED_SOURCE = 'watch contested objects';
const DISCOVERY_TIMEOUT_MS = 30_000;

export class ObjectWatcher {
  /** How many versions of the object have been stored. */
  versionCount = 0;

  constructor(
    private readonly object: string,
    private readonly shared: Pick<ClusterWatch, 'cluster' | 'client' | 'liveQueue' | 'timing'>,
    private readonly maxVersions: number,
  ) {}

  /** Ends with `stop`, an error, or the last version that may be stored. */
  async watch(stop: AbortSignal, onWorking: () => void): Promise<void> {
    const { client, timing } = this.shared;
    const { resource, plural, namespace, name } = parseObjectKey(this.object);
    const served = await this.discoverResource(resource.slice(plural.length + 1), plural, stop);
    const fieldSelector = `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
    const resourceClient = new ResourceClient(client, { ...served, query: { fieldSelector } }, stop);
    const storePage = async (objects: JsonObject[]): Promise<void> => {
      for (const object of objects) await this.storeVersion({ type: 'ADDED', object });
    };
    let resourceVersion = (await resourceClient.list(storePage, namespace)).version;
    const timeoutSeconds = timing.cycleSeconds + timing.graceSeconds;
    while (this.versionCount < this.maxVersions) {
      const query = {
        watch: 'true',
        allowWatchBookmarks: 'true',
        timeoutSeconds: String(timing.cycleSeconds),
        resourceVersion,
      };
      const startedAt = wallClock();
      await resourceClient.request({ namespace, query, timeoutSeconds }, async (response) => {
        onWorking();
        for await (const event of readWatchEvents(response)) {
          if (event.type !== 'BOOKMARK') await this.storeVersion(event);
          resourceVersion = getResourceVersion(event.object);
          if (this.versionCount >= this.maxVersions) return;
        }
        checkCycleEnd(response, startedAt, timing.cycleSeconds);
      });
    }
  }

  private async storeVersion(event: WatchEvent): Promise<void> {
    const { cluster, liveQueue } = this.shared;
    const data = Buffer.from(JSON.stringify(event));
    const contestedResource = parseObjectKey(this.object).resource;
    await liveQueue.enqueue(cluster, { path: CONTESTED_SOURCE, data, receivedAt: wallClock(), contestedResource });
    this.versionCount += 1;
  }

  /** An object's key has neither a version nor a kind, so the API server is asked for them. */
  private async discoverResource(group: string, plural: string, stop: AbortSignal): Promise<ApiResource> {
    const signal = AbortSignal.any([stop, AbortSignal.timeout(DISCOVERY_TIMEOUT_MS)]);
    const discover = async (path: string) => {
      const response = await this.shared.client.get(path, {}, signal);
      const body = await text(response);
      if (response.statusCode !== 200) throw createHttpError(response);
      return asObject(tryParseJson(body));
    };
    const versions = group ? asObjects((await discover(`/apis/${group}`)).versions) : [{ groupVersion: 'v1' }];
    for (const apiVersion of versions.map(({ groupVersion }) => asString(groupVersion))) {
      const { resources } = await discover(`/${group ? 'apis' : 'api'}/${apiVersion}`);
      const served = asObjects(resources).find(({ name }) => name === plural);
      if (served) return { apiVersion, plural, kind: asString(served.kind) };
    }
    throw new ResourceUnavailable('missing');
  }
}
