// Keeps the list of files and folders that must not outlast the process, so that a signal can remove them too.
import { renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';

const WITH_CONTENTS = { recursive: true, force: true };
const temporaryPaths = new Set<string>();

export const listTemporaryPaths = (): string[] => [...temporaryPaths];

/** For a path that its owner removes itself, unless a signal comes first. Returns a function that takes it off the list. */
export function addTemporaryPath(path: string): () => void {
  temporaryPaths.add(path);
  return () => void temporaryPaths.delete(path);
}

/** Removes whatever is at `path` once `use` has finished. */
export async function withTemporaryPath<T>(path: string, use: () => Promise<T>): Promise<T> {
  const forget = addTemporaryPath(path);
  try {
    return await use();
  } finally {
    await rm(path, WITH_CONTENTS).finally(forget);
  }
}

/** For a process that is about to end, while its other threads may still be writing. */
export function removeTemporaryPathsNow(): void {
  for (const path of temporaryPaths) {
    try {
      // After the rename, no thread can add a file to a folder that is being emptied.
      renameSync(path, `${path}.removed`);
      rmSync(`${path}.removed`, WITH_CONTENTS);
    } catch {
      // The path may not exist yet. A disk that is full may also refuse the new name.
      rmSync(path, WITH_CONTENTS);
    }
  }
}
