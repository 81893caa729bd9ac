// What commands do with the terminal. Results go to standard output, and progress and warnings to standard error.
import { upperFirst } from 'es-toolkit';
import { writeFile } from 'node:fs/promises';
import type { ImportProgress } from '../../shared/api/import-responses';
import { formatNumber } from '../../shared/format/values';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { toPrintable } from '../export/terminal-text';
import type { ProgressListener } from '../ingest/import-files';
import { STDIN_PATH } from '../ingest/input-files';

const CLEAR_LINE = '\r\x1b[K';
const TERMINAL_PROGRESS_MS = 250;
const LOG_PROGRESS_MS = 3000;

export const warn = (text: string): void =>
  void process.stderr.write(`${text.split('\n').map(toPrintable).join('\n')}\n`);

export const shouldUseColour = (outputFile?: string) => !outputFile && process.stdout.isTTY && !process.env.NO_COLOR;

export async function print(text: string, outputFile?: string): Promise<void> {
  if (!outputFile) return void process.stdout.write(text);
  await writeFile(outputFile, text).catch((error: unknown) => {
    throw new UserError(`${outputFile}: cannot be written: ${errorMessage(error)}`);
  });
}

const formatMegabytes = (bytes: number): string => `${formatNumber(Math.round(bytes / 1e6))} MB`;

function formatProgress({ step, done, total }: ImportProgress): string {
  const label = upperFirst(step);
  if (total > 0) return `${label} ${Math.min(100, Math.floor((100 * done) / total))}% of ${formatMegabytes(total)}`;
  return done > 0 ? `${label} ${formatMegabytes(done)}` : label;
}

/** Shows one changing line in a terminal, and a new line every few seconds in a log. Short work shows nothing. */
export async function withProgress<T>(work: (onProgress: ProgressListener) => Promise<T>): Promise<T> {
  const { isTTY } = process.stderr;
  let text = 'Starting';
  const show = () => process.stderr.write(isTTY ? `${CLEAR_LINE}${text}…` : `${text}…\n`);
  const timer = setInterval(show, isTTY ? TERMINAL_PROGRESS_MS : LOG_PROGRESS_MS);
  try {
    return await work((progress) => (text = formatProgress(progress)));
  } finally {
    clearInterval(timer);
    if (isTTY) process.stderr.write(CLEAR_LINE);
  }
}

/** Turns the first Ctrl-C or SIGTERM into an abort, so that scratch files are removed. A second ends the process. */
export function trapInterrupt(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => controller.abort(new UserError('Cancelled. Nothing was stored.', 499)));
  return controller.signal;
}

/** A worker that waits for standard input cannot be stopped, so in that case Ctrl-C keeps its usual effect. */
export const trapInterruptUnlessStdin = (paths: string[]) => (paths.includes(STDIN_PATH) ? undefined : trapInterrupt());
