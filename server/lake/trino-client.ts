// Runs statements over Trino's REST protocol: https://trino.io/docs/current/develop/client-protocol.html
import axios, { isAxiosError, type AxiosInstance, type AxiosRequestConfig } from 'axios';
import { random, zipObject } from 'es-toolkit';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { parseRetryAfterMs } from '../../shared/lib/retry-after';
import { sqlLiteral, type SqlValue } from '../store/sql-text';

export interface TrinoOptions {
  /** The coordinator's URL, which may contain a user name and a password. */
  url: string;
  catalog: string;
  timeoutSeconds: number;
}

/** One response about a query. The query has ended when a response has no `nextUri`. */
interface ResultPage {
  nextUri?: string;
  columns?: { name: string }[];
  data?: unknown[][];
  error?: { message: string };
}

/** A load balancer in front of Trino answers with these for a moment, and the protocol asks for a retry. */
const RETRIED_STATUSES = new Set([429, 502, 503, 504]);
const RETRY_PAUSE_MS = { min: 50, max: 100 };
/** With those pauses, a Trino that is down is reported after about 8 s. */
const MAX_ATTEMPTS = 100;

/** Returns how long to wait before the request is sent again, or undefined if it has failed for good. */
function findRetryPauseMs(error: unknown): number | undefined {
  const response = isAxiosError(error) ? error.response : undefined;
  if (!response || !RETRIED_STATUSES.has(response.status)) return undefined;
  const requestedMs = parseRetryAfterMs(response.headers['retry-after']) ?? 0;
  return Math.max(requestedMs, random(RETRY_PAUSE_MS.min, RETRY_PAUSE_MS.max));
}

function toLiteral(value: SqlValue): string {
  if (typeof value === 'string') return sqlLiteral(value);
  return typeof value === 'number' ? `BIGINT '${Math.round(value)}'` : String(value);
}

/** The protocol has no other way to pass values. Trino binds them to the parsed statement, so they cannot alter it. */
export const bindValues = (sql: string, values: SqlValue[]): string =>
  values.length > 0 ? `EXECUTE IMMEDIATE ${sqlLiteral(sql)} USING ${values.map(toLiteral).join(', ')}` : sql;

export const createTimeoutError = ({ timeoutSeconds }: TrinoOptions): UserError =>
  new UserError(`Trino did not answer within ${timeoutSeconds} s, so the query was cancelled.`, 504);

export class TrinoClient {
  private readonly http: AxiosInstance;

  constructor(private readonly options: TrinoOptions) {
    const url = new URL(options.url);
    const username = decodeURIComponent(url.username) || 'flapscope';
    this.http = axios.create({
      baseURL: url.origin,
      auth: { username, password: decodeURIComponent(url.password) },
      headers: { 'X-Trino-User': username, 'X-Trino-Source': 'flapscope', 'X-Trino-Catalog': options.catalog },
    });
  }

  /** Throws as soon as the time is up or `signal` aborts. The query is then cancelled in the background. */
  async run<Row>(sql: string, schema: string, signal?: AbortSignal): Promise<Row[]> {
    const stop = new AbortController();
    const stopped = new Promise<never>((_, reject) => (stop.signal.onabort = () => reject(stop.signal.reason)));
    const timer = setTimeout(() => stop.abort(createTimeoutError(this.options)), this.options.timeoutSeconds * 1000);
    const forwardAbort = (): void => stop.abort(signal?.reason);
    signal?.addEventListener('abort', forwardAbort);
    try {
      signal?.throwIfAborted();
      return await Promise.race([this.fetchRows<Row>(sql, schema, stop.signal), stopped]);
    } catch (error) {
      if (error instanceof UserError) throw error;
      const cause = errorMessage(error) || (error as NodeJS.ErrnoException).code;
      throw new UserError(`Trino at ${this.http.defaults.baseURL} cannot be reached: ${cause}`, 503);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', forwardAbort);
    }
  }

  private async fetchRows<Row>(sql: string, schema: string, signal: AbortSignal): Promise<Row[]> {
    const rows: Row[] = [];
    const headers = { 'X-Trino-Schema': schema };
    let page = await this.fetchPage({ method: 'post', url: '/v1/statement', data: sql, headers }, signal);
    for (;;) {
      const { nextUri, columns = [], data = [], error } = page;
      if (error) throw new UserError(`Trino could not run the query: ${error.message}`, 502);
      const names = columns.map(({ name }) => name);
      for (const cells of data) rows.push(zipObject(names, cells) as Row);
      if (!nextUri) return rows;
      // Trino answers each GET within a second, so an abort is noticed soon. Polling goes on until the query has ended,
      // because Trino cannot cancel a query that it has not yet started.
      if (signal.aborted) await this.cancelQuery(nextUri);
      page = await this.fetchPage({ url: nextUri }, signal).catch((failure: unknown) => {
        void this.cancelQuery(nextUri);
        throw failure;
      });
    }
  }

  /** `signal` ends the retries, but not a request that is under way, whose answer is needed to cancel the query. */
  private async fetchPage(request: AxiosRequestConfig, signal: AbortSignal): Promise<ResultPage> {
    for (let attempt = 1; ; attempt++) {
      try {
        return (await this.http.request<ResultPage>(request)).data;
      } catch (error) {
        const pauseMs = findRetryPauseMs(error);
        if (pauseMs === undefined || attempt === MAX_ATTEMPTS) throw error;
        await sleep(pauseMs, undefined, { signal });
      }
    }
  }

  /** If this fails too, Trino itself ends the query once nobody has asked for its results for a while. */
  private async cancelQuery(nextUri: string): Promise<void> {
    await this.http.delete(nextUri).catch(() => undefined);
  }
}
