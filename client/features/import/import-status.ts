// What the app knows about one import, from the first file that is listed to its end.
import type { ImportProgress, ImportResult } from '../../../shared/api/import-responses';

export type RunningStatus =
  | { state: 'listing'; filesFound: number }
  | { state: 'running'; progress: ImportProgress }
  /** The connection has ended without an answer, and the server is being asked what became of the import. */
  | { state: 'asking' };

export type StoredStatus = { state: 'stored'; result: ImportResult; wasCancelledTooLate: boolean };

export type EndedStatus =
  | StoredStatus
  | { state: 'cancelled' }
  | { state: 'failed'; message: string }
  /** It may or may not have been stored. `askAgain` is there if the server may still know. */
  | { state: 'unknown'; message: string; askAgain?: () => Promise<EndedStatus> };

export type ImportStatus = RunningStatus | EndedStatus;

export const isRunning = (status: ImportStatus): status is RunningStatus =>
  status.state === 'listing' || status.state === 'running' || status.state === 'asking';

/** By the last step the data is stored, and it is too late to cancel. */
export const canCancel = (status: ImportStatus): boolean =>
  status.state === 'listing' || (status.state === 'running' && status.progress.step !== 'judging');
