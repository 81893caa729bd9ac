// Gives a command access to a store, which only one process at a time can open.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asObject, asString, tryParseJson } from '../../shared/lib/json-values';
import { StoreLockedError } from '../store/database-file';
import { EmbeddedStore } from '../store/embedded-store';
import { resolveDataFolder } from './common-options';

/** The store's folder, or the URL of its server. */
export type StoreOptions = { data?: string; server?: string };
type Use<T> = (target: T) => Promise<unknown>;

/** A server writes its URL to this file, so that commands can find it. */
export const serverUrlFile = (dataFolder: string): string => join(dataFolder, 'server.json');

/** Calls `useStore` if the store is free, and otherwise `useServer` with the URL of the server that has it open. */
export async function withStoreOrServer(options: StoreOptions, useStore: Use<EmbeddedStore>, useServer: Use<string>) {
  if (options.server) return useServer(options.server);
  const folder = resolveDataFolder(options.data);
  let store: EmbeddedStore;
  try {
    store = await EmbeddedStore.open(folder);
  } catch (error) {
    const { url } = asObject(tryParseJson(await readFile(serverUrlFile(folder), 'utf8').catch(() => '')));
    if (error instanceof StoreLockedError && asString(url)) return useServer(asString(url));
    throw error;
  }
  return useStore(store).finally(() => store.close());
}
