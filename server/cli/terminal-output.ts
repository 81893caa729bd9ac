// What commands do with the terminal. Results go to standard output, and progress and warnings to standard error.
import { upperFirst } from 'es-toolkit';
import { fstatSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import type { ImportProgress } from '../../shared/api/import-responses';
import { formatNumber } from '../../shared/format/values';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { toPrintable } from '../export/terminal-text';
import { handlePendingSignal } from '../ingest/interrupts';
import type { FetchProgress } from '../ingest/prow/fetch-run';
import { isFullDisk } from '../store/storage-errors';

type Progress = ImportProgress | FetchProgress;

export const FAILURE_EXIT_CODE = 2;
const STDOUT_DESCRIPTOR = 1;
const CLEAR_LINE = '\r\x1b[K';
const TERMINAL_PROGRESS_MS = 250;
const LOG_PROGRESS_MS = 3000;
const BYTES_PER_KB = 1e3;
const BYTES_PER_MB = 1e6;

export const warn = (text: string): void =>
  void process.stderr.write(`${text.split('\n').map(toPrintable).join('\n')}\n`);

export const shouldUseColour = (outputFile?: string) => !outputFile && process.stdout.isTTY && !process.env.NO_COLOR;

const describeWriteError = (error: unknown): string =>
  isFullDisk(error) ? 'the disk is full, so the output is not complete' : errorMessage(error);

let isStdoutBroken = false;

/** The command goes on without its output, so that an import does not stop half way. */
export function onStdoutError(error: unknown): void {
  if (isStdoutBroken) return;
  isStdoutBroken = true;
  // A program such as `head` closes the pipe when it has all that it wants.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
  warn(`error: standard output cannot be written: ${describeWriteError(error)}`);
  // This overrides the code of `--fail-on`, which would promise a report.
  process.once('exit', () => (process.exitCode = FAILURE_EXIT_CODE));
}

export function writeToStdout(text: string): void {
  if (isStdoutBroken) return;
  try {
    const target = fstatSync(STDOUT_DESCRIPTOR);
    // For a file, `process.stdout` reports success even if only the start of the text fitted.
    if (process.stdout.isTTY || target.isFIFO() || target.isSocket()) process.stdout.write(text);
    else writeFileSync(STDOUT_DESCRIPTOR, text);
  } catch (error) {
    onStdoutError(error);
  }
}

/** Returns whether nothing is left at `path`. A device or a link, such as /dev/stdout, is not this command's to remove. */
function removeIfRegularFile(path: string): boolean {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) return false;
    rmSync(path, { force: true });
    return true;
  } catch {
    return false;
  }
}

/** A report that is cut off may look whole. The write is synchronous, so that no signal is handled half way. */
function writeOutputFile(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (error) {
    const isRemoved = isFullDisk(error) && removeIfRegularFile(file);
    const cause = isRemoved ? 'the disk is full, so no file is left there' : describeWriteError(error);
    throw new UserError(`${file}: cannot be written: ${cause}`);
  }
}

export async function print(text: string, outputFile?: string): Promise<void> {
  await handlePendingSignal();
  if (outputFile) writeOutputFile(outputFile, text);
  else writeToStdout(text);
}

/** In a terminal, this takes the place of any line of progress. */
export function announceSignal(signal: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}Cancelled by ${signal}.\n`);
}

export const formatBytes = (bytes: number): string =>
  bytes < BYTES_PER_MB
    ? `${formatNumber(Math.ceil(bytes / BYTES_PER_KB))} kB`
    : `${formatNumber(Math.round(bytes / BYTES_PER_MB))} MB`;

function formatStep({ step, done, total }: Progress): string {
  const label = upperFirst(step);
  if (total > 0) return `${label} ${Math.min(100, Math.floor((100 * done) / total))}% of ${formatBytes(total)}`;
  return done > 0 ? `${label} ${formatBytes(done)}` : label;
}

/** The line has to fit the terminal, since only its last row would be cleared. */
function formatProgress(progress: Progress): string {
  if (!('retryCause' in progress)) return formatStep(progress);
  const text = toPrintable(`${formatStep(progress)}, trying again because ${progress.retryCause}`);
  return text.slice(0, process.stderr.columns ? process.stderr.columns - '… '.length : undefined);
}

/** Shows one changing line in a terminal, and a new line every few seconds in a log. Short work shows nothing. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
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
