import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A private folder for the length of `work`. */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), `flapscope-${process.pid}-`));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Removes the scratch folders of processes that were killed. */
export async function removeAbandonedScratchFolders(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const pid = Number(/^flapscope-(\d+)-\w{6}$/.exec(name)?.[1]);
    if (!pid) continue;
    try {
      process.kill(pid, 0);
    } catch (error) {
      // In a shared folder the owner may live in another container, so a young folder is left alone.
      const path = join(tmpdir(), name);
      const old = await stat(path).then(
        ({ mtimeMs }) => Date.now() - mtimeMs > 86_400_000,
        () => false,
      );
      if (old && (error as NodeJS.ErrnoException).code === 'ESRCH')
        await rm(path, { recursive: true, force: true }).catch(() => undefined);
    }
  }
}
