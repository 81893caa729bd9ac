// What the main thread does for the judging thread. DuckDB cannot share an open file between threads, so the main
// thread runs every query and passes the rows on.
import { Semaphore, clamp } from 'es-toolkit';
import { availableParallelism } from 'node:os';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import type { LiveQueue } from '../../ingest/live-queue';
import type { SqlEngine } from '../../store/schema';
import type { SqlValue } from '../../store/sql-text';
import type { CachedResult, Store } from '../../store/store';

/** Rows are passed on in parts of about this size, each of which holds the event loop for a few milliseconds. */
const PART_CHARACTERS = 256 * 1024;
/** What it costs to convert a value, besides its text. */
const CHARACTERS_PER_VALUE = 32;

/** More would finish no sooner, but would take memory, and the threads and cores that live data needs to be stored. */
const MAX_RUNNING_QUERIES = clamp(2 * availableParallelism(), 4, 8);

/** Where the judging thread gets its data from. */
export interface JudgedData {
  store: Store;
  /** A lake has none. */
  liveQueue?: LiveQueue;
}

export type RelayedQuery = { id: number; sql: string; values?: SqlValue[]; cluster?: string };

function estimateCharacters(row: object): number {
  let characters = 0;
  for (const value of Object.values(row))
    characters += CHARACTERS_PER_VALUE + (typeof value === 'string' || Array.isArray(value) ? value.length : 0);
  return characters;
}

/** Gives each full part of the rows to `sendPart`, and returns the rest. So a small result takes only one message. */
async function queryInParts(engine: SqlEngine, query: RelayedQuery, sendPart: (rows: object[]) => void) {
  let part: object[] = [];
  let characters = 0;
  const addRows = async (rows: Iterable<object>): Promise<void> => {
    for (const row of rows) {
      part.push(row);
      characters += estimateCharacters(row);
      if (characters < PART_CHARACTERS) continue;
      sendPart(part);
      [part, characters] = [[], 0];
      await yieldToEventLoop();
    }
  };
  if (engine.queryInChunks) await engine.queryInChunks(query.sql, query.values, addRows);
  else await addRows(await engine.query(query.sql, query.values, query.cluster));
  return part;
}

interface Receiver {
  sendRows: (queryId: number, rows: object[]) => void;
  /** Aborted when the judging thread has ended. */
  ended: AbortSignal;
}

export function createMainThreadFunctions({ store, liveQueue }: JudgedData, { sendRows, ended }: Receiver) {
  // A lake takes no live data, and its queries may be waiting for Trino.
  const turns = new Semaphore(liveQueue ? MAX_RUNNING_QUERIES : Infinity);
  return {
    async query(query: RelayedQuery): Promise<object[]> {
      await turns.acquire();
      try {
        // The store may have been closed meanwhile, and a query would open it again.
        ended.throwIfAborted();
        return await queryInParts(store.engine, query, (rows) => sendRows(query.id, rows));
      } finally {
        turns.release();
      }
    },
    saveCachedResults: (results: readonly CachedResult[]) => store.saveCachedResults(results),
    listCollectors: async (cluster: ClusterRecord) => liveQueue?.collectorStatuses(cluster) ?? [],
  };
}

export type MainThreadFunctions = ReturnType<typeof createMainThreadFunctions>;
