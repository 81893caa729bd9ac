// Names and lists the files of a lake: a folder of Parquet files that many importers write to. See docs/lake.md.
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CLUSTER_NAME_PATTERN } from '../../shared/domain/cluster';
import { UserError } from '../../shared/lib/errors';

/** Layout 2 only adds columns and JSON properties, so it keeps the folder of layout 1, and no file has to move. */
export const LAYOUT_VERSION = 2;
const ROOT_FOLDER = 'v1';

export const lakeRoot = (lake: string): string => resolve(lake, ROOT_FOLDER);
/** This empty folder makes a Flapscope that knows only layout 1 refuse the lake, which it would otherwise misread. */
export const layoutMarker = (lake: string): string => resolve(lake, `v${LAYOUT_VERSION}`);
export const clusterFolder = (lake: string, key: string): string => join(lakeRoot(lake), `cluster=${key}`);
export const tableFile = (folder: string, table: string): string => join(folder, `part=${table}`, 'data.parquet');

/** Returns a handler for `catch` that ignores file system errors with the given codes, and rethrows all others. */
export function ignoreErrors(...codes: string[]) {
  return (error: NodeJS.ErrnoException): undefined => {
    if (!codes.includes(error.code ?? '')) throw error;
  };
}

export interface LakeListing {
  clusters: string[];
  /** Changes when one of the clusters is added, removed or replaced. */
  fingerprint: string;
}

/** Throws if the lake cannot be read, or if a newer Flapscope has written to it. */
export async function checkLayout(lake: string): Promise<void> {
  const names = await readdir(lake).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`${lake}: the lake's folder cannot be read (${error.code ?? ''}).`, 503);
  });
  const newer = names.find((name) => Number(/^v(\d+)$/.exec(name)?.[1]) > LAYOUT_VERSION);
  if (!newer) return;
  const message = `${lake} has layout ${newer}, and this Flapscope reads v${LAYOUT_VERSION}. Use a newer Flapscope.`;
  throw new UserError(message, 503);
}

/** Lists all clusters, or only `cluster`, which takes the same time however many the lake has. */
export async function listLake(lake: string, cluster?: string): Promise<LakeListing> {
  await checkLayout(lake);
  const empty = { clusters: [], fingerprint: '' };
  if (cluster !== undefined && !CLUSTER_NAME_PATTERN.test(cluster)) return empty;
  const folder = cluster ? clusterFolder(lake, cluster) : lakeRoot(lake);
  const stats = await stat(folder).catch(ignoreErrors('ENOENT'));
  if (!stats) return empty;
  const parseKey = (name: string) => /^cluster=(.+)/.exec(name)?.[1] ?? [];
  const clusters = cluster ? [cluster] : (await readdir(folder)).flatMap(parseKey);
  return { clusters, fingerprint: `${stats.ino} ${stats.mtimeMs} ${clusters.length}` };
}
