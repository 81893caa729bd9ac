// Runs statements over Trino's REST protocol: https://trino.io/docs/current/develop/client-protocol.html
import axios, { type AxiosInstance } from 'axios';
import { zipObject } from 'es-toolkit';
import { UserError, errorMessage } from '../../shared/lib/errors';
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
    let response = await this.http.post<ResultPage>('/v1/statement', sql, { headers: { 'X-Trino-Schema': schema } });
    for (;;) {
      const { nextUri, columns = [], data = [], error } = response.data;
      if (error) throw new UserError(`Trino could not run the query: ${error.message}`, 502);
      const names = columns.map(({ name }) => name);
      for (const cells of data) rows.push(zipObject(names, cells) as Row);
      if (!nextUri) return rows;
      // Trino answers each GET within a second, so an abort is noticed soon. Polling goes on until the query has ended,
      // because Trino cannot cancel a query that it has not yet started.
      if (signal.aborted) await this.http.delete(nextUri).catch(() => undefined);
      response = await this.http.get<ResultPage>(nextUri);
    }
  }
}
