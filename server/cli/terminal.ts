// Progress and warnings go to standard error; only results go to standard output.
import { writeFile } from 'node:fs/promises';
import { formatNumber } from '../../shared/format/words';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { toPrintable } from '../export/terminal-text';

export const warn = (text: string): void =>
  void process.stderr.write(`${text.split('\n').map(toPrintable).join('\n')}\n`);

export const wantsColour = (output?: string): boolean => !output && process.stdout.isTTY && !process.env.NO_COLOR;

export async function print(text: string, output?: string): Promise<void> {
  if (!output) return void process.stdout.write(text);
  await writeFile(output, text).catch((error: unknown) => {
    throw new UserError(`${output}: cannot be written: ${errorMessage(error)}`);
  });
}

const megabytes = (bytes: number): string => `${formatNumber(Math.round(bytes / 1e6))} MB`;

/** Silent for a short job. In a terminal it is one line that changes; in a log, a line every few seconds. */
export async function withProgress<T>(
  work: (onProgress: (progress: { step: string; done: number; total: number }) => void) => Promise<T>,
): Promise<T> {
  const live = process.stderr.isTTY;
  let text = 'Starting';
  const timer = setInterval(() => process.stderr.write(live ? `\r\x1b[K${text}…` : `${text}…\n`), live ? 250 : 3000);
  try {
    return await work(({ step, done, total }) => {
      const amount =
        total > 0
          ? ` ${Math.min(100, Math.floor((100 * done) / total))}% of ${megabytes(total)}`
          : done > 0
            ? ` ${megabytes(done)}`
            : '';
      text = step.charAt(0).toUpperCase() + step.slice(1) + amount;
    });
  } finally {
    clearInterval(timer);
    if (live) process.stderr.write('\r\x1b[K');
  }
}

/** Aborted by Ctrl-C, so that the work can remove its scratch files. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => controller.abort(new UserError('Cancelled. Nothing was stored.', 499)));
  return controller.signal;
}
