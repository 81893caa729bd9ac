// Files to facts in the store: all of them, or none.
import { sum } from 'es-toolkit';
import type { ImportResult } from '../../shared/api/responses';
import { checkClusterName } from '../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { listInputProblems } from '../../shared/format/report-text';
import { formatCount } from '../../shared/format/words';
import { UserError } from '../../shared/lib/errors';
import { compareText } from '../../shared/lib/lists';
import type { FileResult } from '../read/read-file';
import type { EmbeddedStore } from '../store/embedded-store';
import { Spool, type SpoolFiles } from '../store/spool';
import type { InputFile } from './input-files';
import { withScratchFolder } from './scratch-folder';
import { WORKERS, dismissWorkers, runTask, type Done } from './worker-pool';

export interface ImportProgress {
  step: 'uploading' | 'reading' | 'storing' | 'judging';
  done: number;
  /** 0 where the size is not known. */
  total: number;
}

export interface ImportOptions {
  labels?: Labels;
  /** Gives the year to times that have none, where nothing around them does. */
  at?: number;
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

/** Small files travel to a worker together; each large one is a task of its own. */
const TASK_SIZE = 2 << 20;
/** One thread inflates a file, and it cannot feed more. */
const MOST_HELPERS = 4;

export async function readFiles(
  sources: readonly InputFile[],
  scratch: string,
  { signal, onProgress }: ImportOptions = {},
): Promise<{ spools: SpoolFiles[]; results: FileResult[] }> {
  const tasks: InputFile[][] = [];
  let size = Infinity;
  for (const source of sources) {
    if (size > TASK_SIZE) {
      tasks.push([]);
      size = 0;
    }
    tasks.at(-1)?.push(source);
    size += source.size + 2000;
  }
  const progress: ImportProgress = { step: 'reading', done: 0, total: sum(sources.map((source) => source.size)) };
  const failed = new AbortController();
  const stop = (): void => failed.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', stop);
  const replies: Done[] = [];
  const queue = tasks.entries();
  const work = async (): Promise<void> => {
    for (const [index, some] of queue) {
      // Standard input has no size, and may be all there is.
      const part = progress.total === 0 ? 1 : sum(some.map((source) => source.size)) / progress.total;
      replies[index] = await runTask(
        { sources: some, scratch, helpers: Math.min(Math.round(WORKERS * part), MOST_HELPERS) },
        (bytes) => onProgress?.({ ...progress, done: (progress.done += bytes) }),
        failed.signal,
      );
    }
  };
  // Three logs on two cores: one worker more is quicker than leaving a core idle for the last log.
  const lanes = tasks.length === WORKERS + 1 ? tasks.length : WORKERS;
  await Promise.all(Array.from({ length: lanes }, () => work().catch((error: unknown) => failed.abort(error))));
  signal?.removeEventListener('abort', stop);
  failed.signal.throwIfAborted();
  return { spools: replies.flatMap(({ spools }) => spools), results: replies.flatMap(({ results }) => results) };
}

function inputsOf(results: readonly FileResult[]): InputSummary[] {
  const inputs = results.flatMap((result) => result.inputs);
  const passedOver = sum(results.map((result) => result.passedOver));
  if (passedOver === 0) return inputs;
  const path = `${formatCount(passedOver, 'other file')} with nothing that Flapscope reads`;
  return [
    ...inputs,
    { path, format: 'passed over', records: 0, skipped: 0, ignored: passedOver, problems: [], assumptions: [] },
  ];
}

/** Formats that only date or label other data do not count: a cluster of nothing else would look healthy. */
const isReadable = ({ format, records, skipped }: InputSummary): boolean =>
  !['unknown', 'passed over', 'tar', 'zip', 'must-gather'].includes(format) && (records > 0 || skipped === 0);

export function importFiles(
  target: EmbeddedStore | Promise<EmbeddedStore>,
  name: string,
  sources: readonly InputFile[],
  options: ImportOptions = {},
): Promise<ImportResult> {
  const { labels = {}, at, signal, onProgress } = options;
  checkClusterName(name);
  return withScratchFolder(async (scratch) => {
    const { spools, results } = await readFiles(sources, scratch, options);
    // The database needs the memory now.
    if (sources.some(({ size }) => size > TASK_SIZE)) dismissWorkers();
    const inputs = inputsOf(results);
    if (!inputs.some(isReadable)) {
      const causes = [
        ...listInputProblems(inputs).slice(0, 10),
        ...inputs.filter(({ format }) => format === 'passed over').map(({ path }) => path.replace('other ', '')),
      ];
      throw new UserError(
        `Nothing readable was found.\n${causes.join('\n') || 'There are no files.'}\nFlapscope reads audit logs, must-gathers, CI artifacts and the output of, for one: oc get co -o json`,
        422,
      );
    }
    if (at !== undefined) {
      const clock = new Spool(scratch);
      clock.fact({ kind: 'clock', basis: 'given', at, path: '--at', line: 1 });
      spools.push(clock.close());
    }
    // A job's result outranks that of its steps, which lie deeper.
    const found = results
      .flatMap((result) => result.labels)
      .toSorted((a, b) => b.path.split('/').length - a.path.split('/').length || compareText(a.path, b.path));
    const foundLabels = Object.fromEntries(found.flatMap((each) => Object.entries(each.labels)));
    onProgress?.({ step: 'storing', done: 0, total: 0 });
    const { cluster, ...added } = await (
      await target
    ).commit(name, { spools, inputs, foundLabels, labels, live: false, signal });
    return { cluster: cluster.name, added, inputs };
  });
}
