// Finds out what became of an import whose response did not say, because it was cancelled or its connection broke.
import { delay } from 'es-toolkit';
import type { ImportState } from '../../../shared/api/import-responses';
import { errorMessage } from '../../../shared/lib/errors';
import { callApi } from '../../lib/api-client';
import type { EndedStatus, RunningStatus } from './import-status';

/** `signal` is aborted when the user cancels. */
export type ImportControls = { signal: AbortSignal; onStatus: (status: RunningStatus) => void };
/** `error` is the one that the response ended with, if any. */
type SentImport = { id: string; sentAtMs: number; error?: string };

const POLL_MS = 500;
const NOT_KNOWN = 'It is not known whether the import was stored.';
const NOT_STORED = 'The import was interrupted. Nothing was stored, so it is safe to try again.';
const FORGOTTEN = `${NOT_KNOWN} The server no longer remembers it, as after a restart. An import is stored whole or not at all, so look for its data before you try again.`;

/** Follows an import of which the server has all the files. Any other is cancelled, which makes its state final. */
async function waitForFinalState(id: string, { signal, onStatus }: ImportControls): Promise<ImportState> {
  while (!signal.aborted) {
    const answer = await callApi('importState', { id });
    if (answer.state === 'unknown') break;
    if (answer.state !== 'running') return answer;
    if (answer.progress.step === 'uploading') break;
    onStatus(answer);
    await delay(POLL_MS);
  }
  onStatus({ state: 'asking' });
  return callApi('cancelImport', { id });
}

export async function askWhatBecameOf(sent: SentImport, controls: ImportControls): Promise<EndedStatus> {
  const { signal, onStatus } = controls;
  onStatus({ state: 'asking' });
  try {
    const answer = await waitForFinalState(sent.id, controls);
    if (answer.state === 'stored') return { ...answer, wasCancelledTooLate: signal.aborted };
    if (answer.state === 'failed') return { state: 'failed', message: sent.error ?? answer.error };
    if (answer.state === 'unknown' && answer.rememberedMs < Date.now() - sent.sentAtMs)
      return { state: 'unknown', message: FORGOTTEN };
    return signal.aborted ? { state: 'cancelled' } : { state: 'failed', message: sent.error ?? NOT_STORED };
  } catch (error) {
    const askAgain = () => askWhatBecameOf(sent, controls);
    return { state: 'unknown', message: `${NOT_KNOWN} ${errorMessage(error)}`, askAgain };
  }
}
