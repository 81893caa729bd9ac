import { AsyncLocalStorage } from 'node:async_hooks';

/** The signal of the request that a query serves. A remote engine stops the query when that request is given up. */
export const requestCancellation = new AsyncLocalStorage<AbortSignal>();
