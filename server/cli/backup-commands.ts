// The `backup` and `restore` commands.
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { copyFile, rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../shared/lib/errors';
import { toPrintable } from '../export/terminal-text';
import { withScratchFolder } from '../ingest/scratch-folder';
import { restoreBackup, writeBackup } from '../store/backup';
import type { EmbeddedStore } from '../store/embedded-store';
import { blamePath, explainFullDisk } from '../store/storage-errors';
import { withTemporaryPath } from '../store/temporary-paths';
import { resolveDataFolder } from './common-options';
import { callServer } from './server-client';
import { withStoreOrServer, type StoreOptions } from './store-or-server';
import { print } from './terminal-output';

export function checkExists(path: string): void {
  if (!existsSync(path)) throw new UserError(`${path}: no such file or folder`);
}

/** Opening a store would create it, which a mistyped `--data` must not do. */
export function withExistingStore(...args: Parameters<typeof withStoreOrServer>): Promise<unknown> {
  const [options] = args;
  if (!options.server) checkExists(resolveDataFolder(options.data));
  return withStoreOrServer(...args);
}

export function saveBackup(file: string, options: StoreOptions): Promise<unknown> {
  const download = async (url: string) =>
    pipeline(await callServer(url, 'backup', {}), createWriteStream(file, { flush: true }));
  return withStoreOrServer(options, (store) => writeBackup(store, file), download);
}

export async function runBackup(file: string, options: StoreOptions): Promise<void> {
  if (!options.server) checkExists(resolveDataFolder(options.data));
  // An earlier backup is replaced only once the new one is complete.
  const partialFile = `${file}.${process.pid}.partial`;
  await withTemporaryPath(partialFile, () =>
    explainFullDisk('the backup', dirname(resolve(file)), async () => {
      await saveBackup(partialFile, options).catch(blamePath('the backup', partialFile));
      await rename(partialFile, file);
    }),
  );
  await print(`Backed up to ${toPrintable(file)}.\n`);
}

export async function runRestore(file: string, options: StoreOptions): Promise<void> {
  checkExists(file);
  // Opening a backup of an older format migrates it, so a copy is opened and the user's file stays as it is.
  const restoreFromCopy = (store: EmbeddedStore) =>
    withScratchFolder(async (scratch) => {
      await copyFile(file, join(scratch, 'backup'));
      await restoreBackup(store, join(scratch, 'backup'));
    });
  const upload = async (url: string) => text(await callServer(url, 'restore', {}, { body: createReadStream(file) }));
  await withStoreOrServer(options, restoreFromCopy, upload);
  await print(`Restored from ${toPrintable(file)}.\n`);
}
