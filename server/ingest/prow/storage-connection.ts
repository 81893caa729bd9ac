// Sends anonymous GET requests to Cloud Storage's JSON API, and repeats those that fail for a passing reason:
// https://cloud.google.com/storage/docs/retry-strategy
// Google's own library is not used, because it looks for the user's credentials and has other rules for proxies.
import { random } from 'es-toolkit';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { truncate } from '../../../shared/format/values';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { isHttpUrl } from '../../../shared/lib/http-url';
import { asObject, asString, tryParseJson } from '../../../shared/lib/json-values';
import { parseRetryAfterMs } from '../../../shared/lib/retry-after';
import { checkProxyUrl, findProxyInEnvironment } from '../collectors/proxy-environment';

export interface ConnectionOptions {
  /** The longest pause before the first retry. It doubles with each further one. */
  firstPauseMs?: number;
  /** How long the server may send nothing before the request counts as failed. */
  maxSilenceMs?: number;
  onRetry?: (cause: string) => void;
}

export type StorageResponse = { status: number; headers: http.IncomingHttpHeaders; body: AsyncIterable<Buffer> };
type FailureDetails = { isTransient: boolean; status?: number; requestedPauseMs?: number };

/** The message is the cause alone. The caller adds what it had asked for. */
export class RequestFailure extends Error {
  constructor(
    message: string,
    readonly details: FailureDetails,
  ) {
    super(message);
  }
}

const CLOUD_STORAGE = 'https://storage.googleapis.com';
const COMMON_HEADERS = { 'user-agent': 'flapscope' };
const FIRST_PAUSE_MS = 1000;
const MAX_SILENCE_MS = 60_000;
/** With the pauses above, a server that is down is reported after at most 31 s. */
const MAX_ATTEMPTS = 6;
const MAX_QUOTED_LENGTH = 300;
/** An unknown host, a bad certificate and a proxy's refusal are not among these, since waiting does not help. */
const TRANSIENT_ERROR_CODES = new Set([
  'EAI_AGAIN',
  'ECONNABORTED',
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'EPIPE',
  'ERR_STREAM_PREMATURE_CLOSE',
  'ETIMEDOUT',
]);

const isTransientStatus = (status: number): boolean => status === 408 || status === 429 || status >= 500;

/** As in Google's Go library, the variable may lack a scheme, and any path in it is ignored. */
function findEndpoint(): URL {
  const emulator = process.env.STORAGE_EMULATOR_HOST;
  if (!emulator) return new URL(CLOUD_STORAGE);
  const url = emulator.includes('://') ? emulator : `http://${emulator}`;
  if (isHttpUrl(url)) return new URL(new URL(url).origin);
  throw new UserError('STORAGE_EMULATOR_HOST must be HOST:PORT, or an http or https URL.');
}

function createAgent(endpoint: URL, proxy: string | undefined, signal: AbortSignal): http.Agent {
  const isSecure = endpoint.protocol === 'https:';
  const options = { keepAlive: true };
  if (!proxy) return isSecure ? new https.Agent(options) : new http.Agent(options);
  if (proxy.startsWith('socks')) return new SocksProxyAgent(proxy, options);
  // The agent asks the proxy for a tunnel in a request of its own, which must not outlast the connection.
  const proxyRequestOptions = { headers: COMMON_HEADERS, signal };
  return new (isSecure ? HttpsProxyAgent : HttpProxyAgent)({ ...options, proxy, proxyRequestOptions });
}

async function describeRefusal({ status, headers, body }: StorageResponse): Promise<RequestFailure> {
  const { error } = asObject(tryParseJson(await text(body).catch(() => '')));
  const message = truncate(asString(asObject(error).message) || (http.STATUS_CODES[status] ?? ''), MAX_QUOTED_LENGTH);
  const requestedPauseMs = parseRetryAfterMs(headers['retry-after']);
  return new RequestFailure(`the answer was ${status} (${message})`, {
    isTransient: isTransientStatus(status),
    status,
    requestedPauseMs,
  });
}

export class StorageConnection {
  private readonly endpoint = findEndpoint();
  private readonly proxy = checkProxyUrl(findProxyInEnvironment(this.endpoint));
  private readonly closing = new AbortController();
  private readonly agent = createAgent(this.endpoint, this.proxy, this.closing.signal);

  constructor(private readonly options: ConnectionOptions = {}) {
    // Every request listens to this signal, and Node warns about more than ten listeners.
    setMaxListeners(0, this.closing.signal);
  }

  /** Ends the requests and pauses that are under way. */
  close(): void {
    this.closing.abort();
    this.agent.destroy();
  }

  /**
   * Repeats `attempt` while it fails for a passing reason. An attempt after which `measureProgress` is higher than ever
   * before starts the count again, so that a large file also arrives over a connection that keeps breaking.
   */
  async retry<T>(attempt: () => Promise<T>, measureProgress = () => 0): Promise<T> {
    const { firstPauseMs = FIRST_PAUSE_MS, onRetry } = this.options;
    let [failures, furthest] = [0, 0];
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        this.closing.signal.throwIfAborted();
        if (!(error instanceof RequestFailure && error.details.isTransient)) throw error;
        failures = measureProgress() > furthest ? 1 : failures + 1;
        furthest = Math.max(furthest, measureProgress());
        if (failures === MAX_ATTEMPTS)
          throw new RequestFailure(`${error.message}, in the last of ${MAX_ATTEMPTS} attempts`, error.details);
        onRetry?.(error.message);
        // The random part keeps the requests that failed together from being repeated together.
        const longestMs = firstPauseMs * 2 ** (failures - 1);
        const pauseMs = Math.max(random(longestMs / 2, longestMs), error.details.requestedPauseMs ?? 0);
        await sleep(pauseMs, undefined, { signal: this.closing.signal });
      }
    }
  }

  /** Makes one attempt, and calls `read` with a successful response. `path` follows `/storage/v1/`, and has the query. */
  async get<T>(
    path: string,
    headers: http.OutgoingHttpHeaders,
    read: (response: StorageResponse) => Promise<T>,
  ): Promise<T> {
    const { maxSilenceMs = MAX_SILENCE_MS } = this.options;
    this.closing.signal.throwIfAborted();
    const stop = new AbortController();
    const { signal } = stop;
    const abort = (): void => stop.abort();
    const silenceTimer = setTimeout(abort, maxSilenceMs);
    this.closing.signal.addEventListener('abort', abort);
    const explain = (error: unknown, what: string): RequestFailure => {
      if (signal.aborted) return new RequestFailure(`${what}: nothing came in time`, { isTransient: true });
      const { code = '' } = error as NodeJS.ErrnoException;
      const isTransient = TRANSIENT_ERROR_CODES.has(code);
      return new RequestFailure(`${what}: ${errorMessage(error) || code}`, { isTransient });
    };
    // Only the network's errors are explained here. Those of `read`, such as a full disk, pass as they are.
    async function* readBody(response: http.IncomingMessage): AsyncIterable<Buffer> {
      try {
        for await (const chunk of response as AsyncIterable<Buffer>) {
          silenceTimer.refresh();
          yield chunk;
        }
      } catch (error) {
        throw explain(error, 'the connection broke');
      }
    }
    const url = new URL(`/storage/v1/${path}`, this.endpoint);
    const request = (url.protocol === 'https:' ? https : http)
      .get(url, { agent: this.agent, headers: { ...COMMON_HEADERS, ...headers }, signal })
      .on('error', () => undefined);
    try {
      const [message] = (await once(request, 'response', { signal }).catch((error: unknown) => {
        throw explain(error, `${url.origin} cannot be reached${this.proxy ? ' through the proxy' : ''}`);
      })) as [http.IncomingMessage];
      message.on('error', () => undefined);
      const response = { status: message.statusCode ?? 0, headers: message.headers, body: readBody(message) };
      if (response.status !== 200 && response.status !== 206) throw await describeRefusal(response);
      return await read(response);
    } catch (error) {
      request.destroy();
      throw error;
    } finally {
      clearTimeout(silenceTimer);
      this.closing.signal.removeEventListener('abort', abort);
    }
  }
}
