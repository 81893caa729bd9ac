import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../shared/errors';
import { byText } from '../../shared/lists';
import { messageOf } from '../../shared/text';
import type { FileSource } from '../read/unpack';

export type Source = FileSource & { size: number };

/** A private folder for the length of `work`. */
export async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), `flapscope-${process.pid}-`));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Removes the scratch folders of processes that were killed. */
export async function sweepScratch(): Promise<void> {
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

async function walk(folder: string): Promise<Source[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).toSorted((a, b) => byText(a.name, b.name));
  const found = entries.map(async (entry): Promise<Source[]> => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return walk(path);
    // A link in an unpacked archive may lead anywhere. With no data, it is counted as passed over.
    return [
      entry.isFile()
        ? { path, file: path, size: (await stat(path)).size, found: true }
        : { path, data: new Uint8Array(), size: 0, found: true },
    ];
  });
  return (await Promise.all(found)).flat();
}

/** The files at or below the paths; `-` is standard input. */
export async function findSources(paths: readonly string[]): Promise<Source[]> {
  const found = paths.map(async (path): Promise<Source[]> => {
    if (path === '-') return [{ path: 'stdin', size: 0 }];
    try {
      const info = await stat(path);
      return info.isDirectory() ? await walk(path) : [{ path, file: path, size: info.size }];
    } catch (error) {
      throw new UserError(
        `${path}: ${(error as NodeJS.ErrnoException).code === 'ENOENT' ? 'no such file or folder' : messageOf(error)}`,
      );
    }
  });
  return (await Promise.all(found)).flat();
}
