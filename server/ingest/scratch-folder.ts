// Temporary folders. Each has the ID of its process in its name, so that abandoned ones can be recognised.
import { mkdtempSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blamePath, explainFullDisk } from '../store/storage-errors';
import { withTemporaryPath } from '../store/temporary-paths';

/** A process that seems gone may be running in another container that shares the folder, so recent folders stay. */
const MIN_ABANDONED_AGE_MS = 24 * 60 * 60 * 1000;

/** Creates a private folder, and removes it once `use` has finished. */
export function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  return explainFullDisk('temporary files (TMPDIR)', tmpdir(), () => {
    // This is synchronous, so that no signal is handled between creating the folder and listing it.
    const folder = mkdtempSync(join(tmpdir(), `flapscope-${process.pid}-`));
    return withTemporaryPath(folder, () => use(folder)).catch(blamePath('temporary files (TMPDIR)', folder));
  });
}

function isProcessGone(pid: number): boolean {
  try {
    // Signal 0 only tests whether the process exists.
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Removes the scratch folders of processes that were killed. */
export async function removeAbandonedScratchFolders(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const pid = Number(/^flapscope-(\d+)-\w{6}$/.exec(name)?.[1]);
    if (!pid || !isProcessGone(pid)) continue;
    const path = join(tmpdir(), name);
    const stats = await stat(path).catch(() => null);
    if (stats && Date.now() - stats.mtimeMs > MIN_ABANDONED_AGE_MS)
      await rm(path, { recursive: true, force: true }).catch(() => undefined);
  }
}
