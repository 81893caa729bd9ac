// Recognises a full disk and a damaged store in the errors of Node.js and DuckDB, and says what to do about each.
import { basename, dirname, resolve } from 'node:path';
import { errorMessage } from '../../shared/lib/errors';

const FULL_DISK_CODES = ['ENOSPC', 'EDQUOT', 'EFBIG'];
/** DuckDB has no error codes. Its other kinds of error may quote a row, and a cluster's disks fill up too. */
const DUCKDB_FILE_ERROR = /^(?:IO|FATAL|TransactionContext|Serialization|Out of Memory) Error/;
/** `max_temp_directory_size` is by default nine tenths of the disk's free space. */
const DUCKDB_FULL_DISK = /No space left|not enough space|File too large|quota exceeded|max_temp_directory_size/i;
const DUCKDB_DAMAGE = /corrupt(?:ed)? (?:database|WAL)|appears to be corrupted|Could not read enough bytes/i;

/**
 * The disk or the store has failed. This is no `UserError`, after which a caller may skip its input: the same input
 * will be taken later. The message is for any caller, whereas `path` and the cause are only for whoever runs Flapscope.
 */
export class StorageError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly path: string,
    cause: unknown,
  ) {
    super(message, { cause });
  }
}

export type WrittenData = 'the store' | 'temporary files (TMPDIR)' | 'the lake' | 'the backup';

export class DiskFullError extends StorageError {
  constructor(data: WrittenData, path: string, cause: unknown) {
    const advice = 'Make room and try again; nothing stored is lost, and nothing is counted twice.';
    super(`The disk is full, and has no room for ${data}. ${advice}`, 507, path, cause);
  }
}

export class StoreDamagedError extends StorageError {
  constructor(path: string, cause: unknown) {
    const advice = "Stop any server, move the store's folder aside, and restore a backup or import the files again.";
    super(`The store is damaged. ${advice}`, 500, path, cause);
  }
}

function isDuckDbFileError(error: unknown, cause: RegExp): boolean {
  const message = errorMessage(error);
  return DUCKDB_FILE_ERROR.test(message) && cause.test(message);
}

export const isDamage = (error: unknown): boolean => isDuckDbFileError(error, DUCKDB_DAMAGE);

export const isFullDisk = (error: unknown): boolean =>
  FULL_DISK_CODES.includes((error as NodeJS.ErrnoException | null)?.code ?? '') ||
  isDuckDbFileError(error, DUCKDB_FULL_DISK);

/** Runs work that writes `data` into `folder`, and says so if that disk is full. */
export async function explainFullDisk<T>(data: WrittenData, folder: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw isFullDisk(error) ? new DiskFullError(data, folder, error) : error;
  }
}

/** A database blames its own disk. This corrects that if DuckDB's message names `path`, whose last part is unique. */
export function blamePath(data: WrittenData, path: string) {
  return (error: unknown): never => {
    const isNamed = error instanceof DiskFullError && errorMessage(error.cause).includes(basename(path));
    throw isNamed ? new DiskFullError(data, dirname(resolve(path)), error.cause) : error;
  };
}
