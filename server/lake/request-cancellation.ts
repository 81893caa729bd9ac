import { AsyncLocalStorage } from 'node:async_hooks';

/** Holds the abort signal of the HTTP request being served, so that Trino's query is cancelled with the request. */
export const requestCancellation = new AsyncLocalStorage<AbortSignal>();
