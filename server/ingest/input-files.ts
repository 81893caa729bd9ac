import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { compareText } from '../../shared/lib/lists';
import type { FileSource } from '../read/read-file';

export type InputFile = FileSource & { size: number };

async function walk(folder: string): Promise<InputFile[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).toSorted((a, b) => compareText(a.name, b.name));
  const found = entries.map(async (entry): Promise<InputFile[]> => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return walk(path);
    // A link in an unpacked archive may lead anywhere. With no data, it is counted as passed over.
    return [
      entry.isFile()
        ? { path, file: path, size: (await stat(path)).size, foundInFolder: true }
        : { path, data: new Uint8Array(), size: 0, foundInFolder: true },
    ];
  });
  return (await Promise.all(found)).flat();
}

/** The files at or below the paths; `-` is standard input. */
export async function findInputFiles(paths: readonly string[]): Promise<InputFile[]> {
  const found = paths.map(async (path): Promise<InputFile[]> => {
    if (path === '-') return [{ path: 'stdin', size: 0 }];
    try {
      const info = await stat(path);
      return info.isDirectory() ? await walk(path) : [{ path, file: path, size: info.size }];
    } catch (error) {
      throw new UserError(
        `${path}: ${(error as NodeJS.ErrnoException).code === 'ENOENT' ? 'no such file or folder' : errorMessage(error)}`,
      );
    }
  });
  return (await Promise.all(found)).flat();
}
