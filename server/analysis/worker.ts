// Runs in a worker thread: reads files into a spool, so that parsing never blocks the server.
import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { UserError } from '../../shared/errors';
import { messageOf } from '../../shared/text';
import { CHUNK } from '../read/bytes';
import { readFile, type FileResult } from '../read/unpack';
import { Spool, type Spooled } from '../store/spool';
import type { Source } from './sources';

export interface Task {
  sources: Source[];
  scratch: string;
}

export type Reply =
  { bytes: number } | { spooled: Spooled; results: FileResult[] } | { error: string; status: number | null };

const PROGRESS_STEP = 1 << 18;

/** A must-gather has thousands of small files, and a stream costs more than its file. A pipe has size 0. */
function inMemoryIfSmall(source: Source): Source {
  if (!source.file || source.size === 0 || source.size > CHUNK) return source;
  try {
    return { ...source, data: readFileSync(source.file) };
  } catch {
    // The stream meets the same fault, and reports it.
    return source;
  }
}

async function run({ sources, scratch }: Task, reply: (message: Reply) => void): Promise<void> {
  const sink = new Spool(scratch);
  const results: FileResult[] = [];
  let bytes = 0;
  const onBytes = (count: number): void => {
    if ((bytes += count) < PROGRESS_STEP) return;
    reply({ bytes });
    bytes = 0;
  };
  try {
    for (const source of sources) results.push(await readFile(inMemoryIfSmall(source), { sink, scratch, onBytes }));
    reply({ bytes });
    reply({ spooled: sink.close(), results });
  } catch (error) {
    reply({ error: messageOf(error), status: error instanceof UserError ? error.status : null });
  }
}

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker's port has no origin
parentPort?.on('message', (task: Task) => void run(task, (message) => parentPort?.postMessage(message)));
