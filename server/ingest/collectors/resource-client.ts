// Sends the list and watch requests for one resource. The client library's own watch is not used, because it cannot be
// cancelled before the server answers, and it drops lines that it cannot parse.
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { truncate } from '../../../shared/format/values';
import { UserError } from '../../../shared/lib/errors';
import { asObject, asObjects, asString, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import { SECOND, wallClock } from '../../../shared/lib/time';
import type { WatchEvent } from './change-filter';
import { findRequestedWaitMs, type KubeClient } from './kube-client';
import { buildApiPath, type ApiResource } from './watched-resources';

const LIST_PAGE_SIZE = 500;
/** The API server itself cancels a request after a minute. */
const LIST_TIMEOUT_SECONDS = 65;
/** A watch may end this much before its time and still count as complete. */
const EARLY_END_TOLERANCE = 0.5 * SECOND;
const EVENT_TYPES = new Set(['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK']);
const MAX_QUOTED_TYPE_LENGTH = 40;

/** 410 Gone: the API server no longer has the history since the requested resourceVersion. */
export class ResourceVersionExpired extends Error {
  override message = 'its resourceVersion has expired';
}

/** The cluster has no such API, or the account may not use it. */
export class ResourceUnavailable extends Error {
  constructor(readonly why: 'missing' | 'refused') {
    super(why);
  }
}

/** The API server has sent a Retry-After header, and must not be asked again before that time. */
export class ServerBusy extends UserError {
  constructor(
    status: number | undefined,
    readonly waitMs: number,
  ) {
    super(`The API server answered ${status}, and asks to be tried again later. The time until then is a gap.`);
  }
}

/** Nothing says what such an event did to its object, so only a new list can show how the objects are. */
export class UnknownEventType extends Error {
  constructor(type: string) {
    super(`it had an event of the unknown type ${JSON.stringify(truncate(type, MAX_QUOTED_TYPE_LENGTH))}`);
  }
}

/** The resourceVersion and the time of which a list shows the cluster. */
export type ListPosition = { version: string; at: number };
type Request = { namespace?: string; query: Record<string, string>; timeoutSeconds: number };

export function createHttpError(response: IncomingMessage): Error {
  const [status, waitMs] = [response.statusCode, findRequestedWaitMs(response)];
  if (waitMs !== undefined) return new ServerBusy(status, waitMs);
  if (status === 410) return new ResourceVersionExpired();
  if (status === 404) return new ResourceUnavailable('missing');
  if (status === 403) return new ResourceUnavailable('refused');
  if (status === 401) return new UserError("The API server refuses the kubeconfig's credentials.");
  return new UserError(`The API server answered ${status}.`);
}

export const getResourceVersion = (object: unknown): string =>
  asString(asObject(asObject(object).metadata).resourceVersion);

/** Yields the events of a watch's response, and throws if one reports an error or cannot be understood. */
export async function* readWatchEvents(response: IncomingMessage): AsyncGenerator<WatchEvent> {
  const lines = createInterface({ input: response.on('close', () => lines.close()) }).on('error', () => undefined);
  for await (const line of lines) {
    const event = asObject(tryParseJson(line));
    const [type, object] = [asString(event.type), asObject(event.object)];
    if (!type) throw new Error('a line was cut off');
    if (type === 'ERROR')
      throw object.code === 410 ? new ResourceVersionExpired() : new Error(asString(object.message));
    if (!EVENT_TYPES.has(type)) throw new UnknownEventType(type);
    yield { type, object };
  }
}

/** Throws unless the watch ran for as long as it was asked to. */
export function checkCycleEnd(response: IncomingMessage, startedAt: number, cycleSeconds: number): void {
  if (!response.complete || wallClock() - startedAt < cycleSeconds * SECOND - EARLY_END_TOLERANCE)
    throw new Error('the API server closed it early');
}

export class ResourceClient {
  constructor(
    private readonly client: KubeClient,
    private readonly resource: ApiResource,
    private readonly stop: AbortSignal,
  ) {}

  /** The request fails unless `readBody` finishes within the timeout. `readBody` may also end it with `abort`. */
  async request<T>(
    { namespace, query, timeoutSeconds }: Request,
    readBody: (response: IncomingMessage, abort: (reason: unknown) => void) => Promise<T>,
  ): Promise<T> {
    const { client, resource, stop } = this;
    const controller = new AbortController();
    const abort = (reason: unknown): void => controller.abort(reason);
    const timer = setTimeout(() => abort(new Error('it stalled')), timeoutSeconds * 1000);
    stop.addEventListener('abort', abort);
    try {
      stop.throwIfAborted();
      const path = buildApiPath(resource, namespace);
      const response = await client.get(path, { ...resource.query, ...query }, controller.signal);
      if (response.statusCode !== 200) throw createHttpError(response);
      return await readBody(response, abort);
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', abort);
      controller.abort();
    }
  }

  /** Passes the objects of one namespace, or of all, to `onPage`, and waits for it before it asks for more. */
  async list(onPage: (objects: JsonObject[], at: number) => Promise<void>, namespace?: string): Promise<ListPosition> {
    const { apiVersion, kind, pageSize = LIST_PAGE_SIZE } = this.resource;
    const position = { version: '', at: 0 };
    let continueToken = '';
    do {
      const query = { limit: String(pageSize), continue: continueToken };
      const request = { namespace, query, timeoutSeconds: LIST_TIMEOUT_SECONDS };
      const page = asObject(tryParseJson(await this.request(request, (body) => text(body))));
      position.version = getResourceVersion(page);
      if (!position.version) throw new Error('the answer is no list of objects');
      // Every page shows the cluster as it was at the time of the first page.
      position.at ||= wallClock();
      // The items of a built-in kind's list do not say what they are.
      const objects = asObjects(page.items).map((item) => ({ apiVersion, kind, ...item }));
      await onPage(objects, position.at);
      continueToken = asString(asObject(page.metadata).continue);
    } while (continueToken);
    return position;
  }
}
