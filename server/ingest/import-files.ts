// Reads input files and stores their facts in one transaction, so that an import is stored whole or not at all.
import { sumBy } from 'es-toolkit';
import type { ImportProgress, ImportResult } from '../../shared/api/responses';
import { checkClusterName } from '../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../shared/domain/report-helpers';
import { listInputProblems } from '../../shared/format/report-text';
import { formatCount } from '../../shared/format/values';
import { UserError } from '../../shared/lib/errors';
import { compareText } from '../../shared/lib/lists';
import type { FileResult } from '../read/read-file';
import type { EmbeddedStore } from '../store/embedded-store';
import { Spool } from '../store/spool';
import { sumFileSizes, type InputFile } from './input-files';
import { TASK_BYTES, readInWorkers } from './read-in-workers';
import { withScratchFolder } from './scratch-folder';
import { terminateIdleWorkers } from './worker-pool';

export type ProgressListener = (progress: ImportProgress) => void;

export interface ImportOptions {
  labels?: Labels;
  /** Roughly when the data was collected. It supplies the year of times that have none, if the data itself does not. */
  at?: number;
  signal?: AbortSignal;
  onProgress?: ProgressListener;
}

/** These hold no data, or only date and label other data. A cluster made of nothing else would look healthy. */
const FORMATS_WITHOUT_DATA = ['unknown', PASSED_OVER_FORMAT, 'tar', 'zip', 'must-gather'];
const MAX_LISTED_PROBLEMS = 10;

const hasReadableData = ({ format, records, skipped }: InputSummary): boolean =>
  !FORMATS_WITHOUT_DATA.includes(format) && (records > 0 || skipped === 0);

const describePassedOver = (count: number, noun: string): string =>
  `${formatCount(count, noun)} with nothing that Flapscope reads`;

/** Returns a summary of each input, and one for the files that were passed over. Throws if none was readable. */
function summarizeInputs(fileResults: readonly FileResult[]): InputSummary[] {
  const inputs = fileResults.flatMap((result) => result.inputs);
  const ignored = sumBy(fileResults, (result) => result.passedOver);
  if (!inputs.some(hasReadableData)) {
    const problems = listInputProblems(inputs).slice(0, MAX_LISTED_PROBLEMS);
    if (ignored > 0) problems.push(describePassedOver(ignored, 'file'));
    const hint = 'Flapscope reads audit logs, must-gathers, CI artifacts and the output of, for one: oc get co -o json';
    throw new UserError(`Nothing readable was found.\n${problems.join('\n') || 'There are no files.'}\n${hint}`, 422);
  }
  if (ignored > 0) {
    const path = describePassedOver(ignored, 'other file');
    inputs.push({ path, format: PASSED_OVER_FORMAT, records: 0, skipped: 0, ignored, problems: [], assumptions: [] });
  }
  return inputs;
}

/** The least deeply nested file wins, so that a CI job's result overrides the results of its steps. */
function mergeFoundLabels(fileResults: readonly FileResult[]): Labels {
  const deepestFirst = fileResults
    .flatMap((result) => result.labels)
    .toSorted((a, b) => b.path.split('/').length - a.path.split('/').length || compareText(a.path, b.path));
  return Object.fromEntries(deepestFirst.flatMap(({ labels }) => Object.entries(labels)));
}

/** Adds the files to a cluster, which is created if need be. The store may still be opening while they are read. */
export function importFiles(
  store: EmbeddedStore | Promise<EmbeddedStore>,
  clusterName: string,
  inputFiles: readonly InputFile[],
  { labels = {}, at, signal, onProgress }: ImportOptions = {},
): Promise<ImportResult> {
  checkClusterName(clusterName);
  const total = sumFileSizes(inputFiles);
  let done = 0;
  const onBytesRead = (count: number): void => {
    done += count;
    onProgress?.({ step: 'reading', done, total });
  };
  return withScratchFolder(async (scratch) => {
    const { spools, fileResults } = await readInWorkers(inputFiles, scratch, signal, onBytesRead);
    // After a large file, the database needs the memory that the workers hold.
    if (inputFiles.some(({ size }) => size > TASK_BYTES)) terminateIdleWorkers();
    const inputs = summarizeInputs(fileResults);
    if (at !== undefined) {
      const clockSpool = new Spool(scratch);
      clockSpool.fact({ kind: 'clock', basis: 'given', at, path: '--at', line: 1 });
      spools.push(clockSpool.close());
    }
    onProgress?.({ step: 'storing', done: 0, total: 0 });
    const contents = { spools, inputs, foundLabels: mergeFoundLabels(fileResults), labels, live: false, signal };
    const { cluster, ...added } = await (await store).commit(clusterName, contents);
    return { cluster: cluster.name, added, inputs };
  });
}
