// Downloads what Flapscope reads of a Prow job's run, as files for an ordinary import. Only commands call this.
import { partition, range, sumBy } from 'es-toolkit';
import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProwUrl } from '../../../shared/domain/prow-url';
import type { Labels } from '../../../shared/domain/report';
import { UserError } from '../../../shared/lib/errors';
import type { InputFile } from '../input-files';
import { JOB_FILE, RESULT_FILE, createRunFileFilter } from './select-run-files';
import { RequestFailure, StorageConnection, type ConnectionOptions } from './storage-connection';
import { downloadObject, listObjects, type StoredObject } from './storage-objects';

/** `done` and `total` are bytes. `retryCause` says why a request is about to be repeated. */
export type FetchProgress = { step: 'listing' | 'fetching'; done: number; total: number; retryCause?: string };
export type FetchOptions = Omit<ConnectionOptions, 'onRetry'> & { onProgress?: (progress: FetchProgress) => void };
export type FileTotals = { files: number; bytes: number };

export interface FetchedRun {
  /** The gs:// URL of the run's folder, in the bucket that had it. */
  source: string;
  inputFiles: InputFile[];
  /** The labels that the files do not give. Old runs have no `prowjob.json`. */
  labels: Labels;
  fetched: FileTotals;
  leftOut: FileTotals;
  warnings: string[];
}

/** `path` is relative to the run's folder. */
type RunFile = StoredObject & { path: string };
type SavedFile = Pick<RunFile, 'path' | 'size'> & { file: string };

/** OpenShift CI's bucket has had these names, oldest first. A link may still have an earlier one. */
const BUCKET_NAMES = ['origin-ci-test', 'test-platform-results', 'test-platform-results-public'];
/** With these, the bucket is private or gone, so a later one may have the run. */
const NOT_AVAILABLE_STATUSES = [401, 403, 404];
const MAX_CONCURRENT_DOWNLOADS = 8;
/** gather-extra saves a previous log for every container, and most are empty. */
const EMPTY_GZIP_BYTES = 20;
/** OpenShift CI puts this in the place of a file in which it has found a secret. */
const REMOVAL_NOTICE = 'This file contained potentially sensitive information and has been removed.';

const sumFiles = (files: readonly RunFile[]): FileTotals => ({
  files: files.length,
  bytes: sumBy(files, ({ size }) => size),
});

const isEmpty = ({ size, contentEncoding }: RunFile): boolean =>
  size <= (contentEncoding === 'gzip' ? EMPTY_GZIP_BYTES : 0);

const isInside = (path: string, folder: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);

async function listRun(connection: StorageConnection, { bucket: namedBucket, folder }: ProwUrl) {
  const nameIndex = BUCKET_NAMES.indexOf(namedBucket);
  const prefix = `${folder}/`;
  const outcomes: string[] = [];
  for (const bucket of nameIndex < 0 ? [namedBucket] : BUCKET_NAMES.slice(nameIndex)) {
    const source = `gs://${bucket}/${folder}`;
    try {
      // Some tools store an empty object for each folder.
      const objects = (await listObjects(connection, bucket, prefix)).filter(({ name }) => !name.endsWith('/'));
      const files = objects.map((object): RunFile => ({ ...object, path: object.name.slice(prefix.length) }));
      if (files.length > 0) return { source, files };
      outcomes.push(`gs://${bucket}: it has no such run`);
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      if (!NOT_AVAILABLE_STATUSES.includes(error.details.status ?? 0))
        throw new UserError(`${source} cannot be listed: ${error.message}.`);
      outcomes.push(`gs://${bucket}: ${error.message}`);
    }
  }
  const advice =
    'CI deletes old runs, and Flapscope reads only public buckets. If you have access to the run, download it with "gcloud storage cp -r", and give the folder.';
  throw new UserError([`The run ${folder} was not found.`, ...outcomes.map((line) => `  ${line}`), advice].join('\n'));
}

/** A file that a URL names is always fetched, as one that is named on disk is always opened. */
function selectFiles(files: readonly RunFile[], namedPaths: readonly string[], source: string) {
  const isRead = createRunFileFilter(files.map(({ path }) => path));
  const isWantedBy = (file: RunFile, namedPath: string): boolean =>
    file.path === namedPath || (isInside(file.path, namedPath) && isRead(file.path) && !isEmpty(file));
  for (const namedPath of namedPaths) {
    if (files.some((file) => isWantedBy(file, namedPath))) continue;
    const exists = files.some(({ path }) => isInside(path, namedPath));
    const cause = exists
      ? 'it has no file that Flapscope fetches. To have a file read, give its own URL'
      : 'the run has no such file or folder';
    throw new UserError(`${source}/${namedPath}: ${cause}.`);
  }
  const givesLabels = ({ path }: RunFile): boolean => path === RESULT_FILE || path === JOB_FILE;
  return partition(files, (file) => givesLabels(file) || namedPaths.some((namedPath) => isWantedBy(file, namedPath)));
}

/** A run that lacks a file could look healthy, so one that cannot be fetched fails it all. */
function explainFailedDownload({ bucket, name }: RunFile, error: unknown): unknown {
  if (!(error instanceof RequestFailure)) return error;
  const hint = error.details.status === 404 ? ' It has been replaced or removed since the run was listed.' : '';
  return new UserError(`gs://${bucket}/${name} cannot be fetched: ${error.message}.${hint} The run was not read.`);
}

/** Each file is saved under a number. An object's name is only a label for evidence, and never a path on disk. */
async function downloadFiles(
  connection: StorageConnection,
  files: readonly RunFile[],
  folder: string,
  onBytes: (count: number) => void,
): Promise<SavedFile[]> {
  const saved: SavedFile[] = [];
  const failures: unknown[] = [];
  // All the loops share this iterator, so each takes the next file that no other has taken.
  const remainingFiles = files.entries();
  const runLoop = async (): Promise<void> => {
    for (const [index, runFile] of remainingFiles) {
      const file = join(folder, String(index));
      let counted = 0;
      try {
        const size = await downloadObject(connection, runFile, file, (bytes) => {
          onBytes(bytes - counted);
          counted = bytes;
        });
        saved[index] = { path: runFile.path, file, size };
      } catch (error) {
        failures.push(explainFailedDownload(runFile, error));
        return connection.close();
      }
    }
  };
  await Promise.all(range(MAX_CONCURRENT_DOWNLOADS).map(runLoop));
  // Any later failure comes from closing the connection.
  if (failures.length > 0) throw failures[0];
  return saved;
}

async function listRemovedFiles(saved: readonly SavedFile[]): Promise<string[]> {
  const paths: string[] = [];
  // The notice may end with a line feed.
  for (const { path, file } of saved.filter(({ size }) => [0, 1].includes(size - REMOVAL_NOTICE.length)))
    if ((await readFile(file, 'utf8')).startsWith(REMOVAL_NOTICE)) paths.push(path);
  return paths;
}

/**
 * Saves the files under `scratch`. `namedPaths` are the files and folders of the run that are wanted, where the empty
 * path is all of it. Evidence names a file as `BUILD/PATH`, as it would after `gcloud storage cp -r`.
 */
export async function fetchRun(
  run: ProwUrl,
  namedPaths: readonly string[],
  scratch: string,
  { onProgress, ...connectionOptions }: FetchOptions = {},
): Promise<FetchedRun> {
  const progress: FetchProgress = { step: 'listing', done: 0, total: 0 };
  const onRetry = (retryCause: string) => onProgress?.({ ...progress, retryCause });
  const connection = new StorageConnection({ ...connectionOptions, onRetry });
  try {
    onProgress?.({ ...progress });
    const { source, files } = await listRun(connection, run);
    const [wanted, leftOut] = selectFiles(files, namedPaths, source);
    const fetched = sumFiles(wanted);
    Object.assign(progress, { step: 'fetching', total: fetched.bytes });
    const saved = await downloadFiles(connection, wanted, await mkdtemp(join(scratch, 'run-')), (count) => {
      progress.done += count;
      onProgress?.({ ...progress });
    });
    const toEvidencePath = (path: string): string => `${run.build}/${path}`;
    const inputFiles = saved.map(({ path, file, size }) => ({
      path: toEvidencePath(path),
      file,
      size,
      foundInFolder: !namedPaths.includes(path),
    }));
    const hasFile = (name: string): boolean => files.some(({ path }) => path === name);
    const removedPaths = await listRemovedFiles(saved);
    const warnings = removedPaths.map(
      (path) => `${toEvidencePath(path)}: CI has removed the content of this file, because it may have held a secret.`,
    );
    if (!hasFile(RESULT_FILE))
      warnings.push(`${source} has no ${RESULT_FILE}, so the job may still be running, and files may be missing.`);
    const labels: Labels =
      hasFile(JOB_FILE) && !removedPaths.includes(JOB_FILE) ? {} : { job: run.job, build: run.build };
    return { source, inputFiles, labels, fetched, leftOut: sumFiles(leftOut), warnings };
  } finally {
    connection.close();
  }
}
