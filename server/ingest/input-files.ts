// Finds the files and CI runs under the paths that a user gives, and names clusters after those paths.
import { partition, sumBy } from 'es-toolkit';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { parseLabels, toClusterName } from '../../shared/domain/cluster';
import { isUrl, nameClusterOfRun, parseProwUrl } from '../../shared/domain/prow-url';
import type { Labels } from '../../shared/domain/report';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { compareText, groupBy } from '../../shared/lib/lists';
import type { FileSource } from '../read/read-file';

/** `size` is in bytes, and is 0 for standard input and other pipes. */
export type InputFile = FileSource & { size: number };
export type ClusterToImport = { name: string; paths: string[]; labels: Labels };

export const STDIN_PATH = '-';
/** A folder with such a name says less about the cluster than its parent's name does. */
const GENERIC_FOLDER_NAME = /^(?:inputs?|artifacts|data|logs)$/;

export const sumFileSizes = (inputFiles: readonly InputFile[]): number => sumBy(inputFiles, ({ size }) => size);

async function findFilesInFolder(folder: string): Promise<InputFile[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).toSorted((a, b) => compareText(a.name, b.name));
  const filesByEntry = entries.map(async (entry): Promise<InputFile[]> => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return findFilesInFolder(path);
    if (entry.isFile()) return [{ path, file: path, size: (await stat(path)).size, foundInFolder: true }];
    // A link in an unpacked archive may lead anywhere, so it gets no data and is counted as a file of no use.
    return [{ path, data: new Uint8Array(), size: 0, foundInFolder: true }];
  });
  return (await Promise.all(filesByEntry)).flat();
}

export async function findInputFiles(paths: readonly string[]): Promise<InputFile[]> {
  const filesByPath = paths.map(async (path): Promise<InputFile[]> => {
    if (path === STDIN_PATH) return [{ path: 'stdin', size: 0 }];
    if (isUrl(path)) throw new UserError(`${path}: a server fetches nothing. Give the URL to: flapscope import`);
    try {
      const stats = await stat(path);
      return stats.isDirectory() ? await findFilesInFolder(path) : [{ path, file: path, size: stats.size }];
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw new UserError(`${path}: ${isMissing ? 'no such file or folder' : errorMessage(error)}`);
    }
  });
  return (await Promise.all(filesByPath)).flat();
}

export function deriveClusterName(path = STDIN_PATH): string {
  if (path === STDIN_PATH) return 'stdin';
  if (isUrl(path)) return nameClusterOfRun(parseProwUrl(path));
  const absolute = resolve(path);
  return toClusterName(basename(GENERIC_FOLDER_NAME.test(basename(absolute)) ? dirname(absolute) : absolute));
}

/** Each entry of the folder is a CI run, except that a folder called KEY=VALUE labels the runs inside it. */
async function findRunsInFolder(folder: string, nameParts: string[], labels: Labels): Promise<ClusterToImport[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => {
    throw new UserError(`${folder}: --runs needs a folder that holds one folder or archive per run.`);
  });
  const runsByEntry = entries.map(async (entry): Promise<ClusterToImport[]> => {
    if (entry.name.startsWith('.')) return [];
    const path = join(folder, entry.name);
    if (!entry.isDirectory() || !entry.name.includes('='))
      return [{ name: toClusterName([...nameParts, entry.name].join('-')), paths: [path], labels }];
    const folderLabel = parseLabels([entry.name]);
    return findRunsInFolder(path, [...nameParts, ...Object.values(folderLabel)], { ...labels, ...folderLabel });
  });
  return (await Promise.all(runsByEntry)).flat();
}

/** Several URLs may point into one run. */
function groupUrlsByRun(urls: string[], labels: Labels, namePrefix?: string): ClusterToImport[] {
  return [...groupBy(urls, (url) => parseProwUrl(url).folder).values()].map((paths) => ({
    name: nameClusterOfRun(parseProwUrl(paths[0] ?? ''), namePrefix),
    paths,
    labels,
  }));
}

/** Finds the runs for `import --runs`, in folders of runs and by their URLs. Each becomes one cluster. */
export async function findCiRuns(sources: string[], labels: Labels, namePrefix?: string): Promise<ClusterToImport[]> {
  const [urls, folders] = partition(sources, isUrl);
  const nameParts = namePrefix ? [namePrefix] : [];
  const runsByFolder = await Promise.all(folders.map((folder) => findRunsInFolder(folder, nameParts, labels)));
  const runs = [...runsByFolder.flat(), ...groupUrlsByRun(urls, labels, namePrefix)];
  if (runs.length === 0) throw new UserError('The folder holds no runs.');
  const names = new Set<string>();
  for (const { name, paths } of runs) {
    if (names.has(name))
      throw new UserError(`${paths[0]}: another run would also be named "${name}". Nothing was imported.`);
    names.add(name);
  }
  return runs;
}
