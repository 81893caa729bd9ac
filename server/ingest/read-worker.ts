// Runs in a worker thread: reads files into a spool, so that parsing never blocks the server.
import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { readAuditChunk, type ChunkWorkers } from '../read/audit/audit-chunks';
import { READ_BUFFER_BYTES } from '../read/io/bytes';
import { readInputFile, type FileResult } from '../read/read-file';
import { Spool, type SpoolFiles } from '../store/spool';
import type { InputFile } from './input-files';
import { dismissWorkers, runTask, type Done, type Reply, type Task } from './worker-pool';

const SHARE_SIZE = 4 << 20;
const PROGRESS_STEP = 1 << 18;

/** A must-gather has thousands of small files, and a stream costs more than its file. A pipe has size 0. */
function inMemoryIfSmall(source: InputFile): InputFile {
  if (!source.file || source.size === 0 || source.size > READ_BUFFER_BYTES) return source;
  try {
    return { ...source, data: readFileSync(source.file) };
  } catch {
    // The stream meets the same fault, and reports it.
    return source;
  }
}

const helpersFor = (count: number, scratch: string, kept: SpoolFiles[]): ChunkWorkers => ({
  count,
  chunkSize: SHARE_SIZE,
  async read(lines, path, linesBefore) {
    const { share, spools } = await runTask({ lines, path, linesBefore, scratch });
    return share ? { ...share, keep: () => kept.push(...spools) } : null;
  },
});

async function run(task: Task): Promise<Done> {
  const sink = new Spool(task.scratch);
  if ('lines' in task) {
    const { buffer, byteOffset, length } = task.lines;
    const share = readAuditChunk(Buffer.from(buffer, byteOffset, length), task.path, task.linesBefore, sink);
    return { spools: [sink.close()], results: [], share };
  }
  const { sources, scratch, helpers } = task;
  const [spools, results]: [SpoolFiles[], FileResult[]] = [[], []];
  let bytes = 0;
  const onBytes = (count: number): void => {
    if ((bytes += count) < PROGRESS_STEP) return;
    reply({ bytes });
    bytes = 0;
  };
  const context = { sink, scratch, onBytes, helpers: helpers > 1 ? helpersFor(helpers, scratch, spools) : undefined };
  for (const source of sources) results.push(await readInputFile(inMemoryIfSmall(source), context));
  dismissWorkers();
  reply({ bytes });
  return { spools: [sink.close(), ...spools], results };
}

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker's port has no origin
const reply = (message: Reply): void => parentPort?.postMessage(message);

parentPort?.on('message', (task: Task) => {
  run(task).then(reply, (error: unknown) =>
    reply({ error: errorMessage(error), status: error instanceof UserError ? error.status : null }),
  );
});
