// Looks for damage in a server's store, so that /healthz need not wait for a request that happens to meet it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { EmbeddedStore } from '../store/embedded-store';
import { readAllRows } from '../store/read-all-rows';

/** A small store is checked before the server listens. The check of a larger one goes on in the background. */
const MAX_START_DELAY_MS = 1000;
/** The check pauses between its steps, because requests come first. */
const ROWS_PER_PAUSE_MS = 500;

/** The database remembers any damage that this finds. After `stop`, it starts no query that would open it again. */
export async function startStoreCheck({ db }: EmbeddedStore, log: Logger, stop: AbortSignal): Promise<void> {
  const pause = (rows: number): Promise<void> => sleep(rows / ROWS_PER_PAUSE_MS, undefined, { signal: stop });
  const check = readAllRows(db, pause).catch((err: unknown) => {
    if (!stop.aborted) log.error({ err }, 'the store cannot be read whole');
  });
  await Promise.race([check, sleep(MAX_START_DELAY_MS, undefined, { ref: false })]);
}
