// The `lake copy` and `lake refresh` commands. A lake is a shared folder of Parquet files that holds many clusters.
import { join } from 'node:path';
import { copyToLake, refreshLake } from '../ingest/import-to-lake';
import { withScratchFolder } from '../ingest/scratch-folder';
import { DATABASE_FILE_NAME } from '../store/database-file';
import { EmbeddedStore } from '../store/embedded-store';
import { checkExists, saveBackup } from './backup-commands';
import { loadSettings, resolveDataFolder, type SettingsOptions } from './common-options';
import type { StoreOptions } from './store-or-server';
import { writeToStdout } from './terminal-output';

export type LakeOptions = StoreOptions & SettingsOptions & { replace?: boolean };

const printLine = (line: string): void => writeToStdout(`${line}\n`);

export async function runCopy(lake: string, options: LakeOptions): Promise<void> {
  if (!options.server) checkExists(resolveDataFolder(options.data));
  const settings = await loadSettings(options);
  await withScratchFolder(async (scratch) => {
    // The clusters are copied from a backup, so that a running server can continue.
    await saveBackup(join(scratch, DATABASE_FILE_NAME), options);
    const backup = await EmbeddedStore.open(scratch);
    await copyToLake(backup, lake, settings, options.replace ?? false, printLine).finally(() => backup.close());
  });
}

export async function runRefresh(lake: string, options: LakeOptions): Promise<void> {
  await refreshLake(lake, await loadSettings(options), printLine);
}
