// The store as the judging thread has it: each query is run by the main thread.
import type { SqlEngine } from '../../store/schema';
import type { SqlValue } from '../../store/sql-text';
import { Store, type CachedResult } from '../../store/store';
import type { Call } from './call-channel';
import type { MainThreadFunctions } from './main-thread-functions';

export class RelayedEngine implements SqlEngine {
  private lastQueryId = 0;
  /** The parts of each running query's rows that have arrived so far. */
  private readonly parts = new Map<number, object[][]>();

  constructor(readonly callMainThread: Call<MainThreadFunctions>) {}

  async query<Row>(sql: string, values?: SqlValue[], cluster?: string): Promise<Row[]> {
    const id = ++this.lastQueryId;
    const parts: object[][] = [];
    this.parts.set(id, parts);
    try {
      parts.push(await this.callMainThread('query', { id, sql, values, cluster }));
      return parts.flat() as Row[];
    } finally {
      this.parts.delete(id);
    }
  }

  addRows(queryId: number, rows: object[]): void {
    this.parts.get(queryId)?.push(rows);
  }

  /** The main thread closes the real engine. */
  close(): Promise<void> {
    return Promise.resolve();
  }
}

export class RelayedStore extends Store {
  constructor(
    override readonly engine: RelayedEngine,
    override readonly readOnly: boolean,
  ) {
    super(engine);
  }

  override saveCachedResults(results: readonly CachedResult[]): Promise<void> {
    return this.engine.callMainThread('saveCachedResults', results);
  }
}
