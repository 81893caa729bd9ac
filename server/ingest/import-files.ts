// Reads input files and stores their facts in one transaction, so that an import is stored whole or not at all.
import { sumBy, uniqBy } from 'es-toolkit';
import type { ImportProgress, ImportResult, ImportTarget } from '../../shared/api/import-responses';
import { checkClusterName } from '../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../shared/domain/report-helpers';
import { listInputProblems } from '../../shared/format/report-text';
import { formatCount, formatList } from '../../shared/format/values';
import { UserError } from '../../shared/lib/errors';
import { groupBy } from '../../shared/lib/lists';
import type { FileResult } from '../read/read-file';
import type { EmbeddedStore } from '../store/embedded-store';
import { Spool } from '../store/spool';
import { sumFileSizes, type InputFile } from './input-files';
import { TASK_BYTES, readInWorkers } from './read-in-workers';
import { withScratchFolder } from './scratch-folder';
import { AT_OPTION_PATH, splitImport } from './split-import';
import { terminateIdleWorkers } from './worker-pool';

export type ProgressListener = (progress: ImportProgress) => void;

export interface ImportOptions {
  labels?: Labels;
  /** Roughly when the data was collected. It supplies the year of times that have none, if the data itself does not. */
  at?: number;
  /** Exactly when the data was taken. It becomes the time of each capture. */
  capturedAt?: number;
  /** Whether the cluster must exist already, or must be a new one. By default either will do. */
  target?: ImportTarget;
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

/** Captures are told apart by their paths, and a browser sends two files from different folders under one name. */
function numberRepeatedPaths(inputFiles: readonly InputFile[]): InputFile[] {
  const byPath = groupBy(
    uniqBy(inputFiles, (inputFile) => inputFile.file ?? inputFile),
    ({ path }) => path,
  );
  return [...byPath].flatMap(([path, same]) =>
    same.map((inputFile, index) => (index === 0 ? inputFile : { ...inputFile, path: `${path} (${index + 1})` })),
  );
}

/** Says why data went to another cluster than the one that was named. */
function describeSplit(name: string, clusters: ImportResult['clusters']): string | null {
  const parts = clusters.map(
    ({ name: own, clusterId }) =>
      `${own} (${clusterId ? `cluster ID ${clusterId}` : 'the files that fit none of them'})`,
  );
  if (clusters.length > 1)
    return `The files are from different clusters, which are kept apart: ${formatList(parts, parts.length)}.`;
  return clusters[0]?.name === name
    ? null
    : `The files are from another cluster than ${name}, and were stored as ${parts[0]}.`;
}

/** Adds the files to a cluster, which is created if need be. The store may still be opening while they are read. */
export function importFiles(
  store: EmbeddedStore | Promise<EmbeddedStore>,
  clusterName: string,
  inputFiles: readonly InputFile[],
  { labels = {}, at, capturedAt, target, signal, onProgress }: ImportOptions = {},
): Promise<ImportResult> {
  checkClusterName(clusterName);
  const total = sumFileSizes(inputFiles);
  let done = 0;
  const onBytesRead = (count: number): void => {
    done += count;
    onProgress?.({ step: 'reading', done, total });
  };
  return withScratchFolder(async (scratch) => {
    const { spools, fileResults } = await readInWorkers(numberRepeatedPaths(inputFiles), scratch, signal, onBytesRead);
    // After a large import, the database needs the memory that the workers hold.
    if (total > TASK_BYTES) terminateIdleWorkers();
    const inputs = summarizeInputs(fileResults);
    if (at !== undefined) {
      const clockSpool = new Spool(scratch);
      clockSpool.fact({ kind: 'clock', basis: 'given', at, path: AT_OPTION_PATH, line: 1 });
      spools.push(clockSpool.close());
    }
    onProgress?.({ step: 'storing', done: 0, total: 0 });
    const openStore = await store;
    const clusters = await openStore.commitImport(
      clusterName,
      splitImport(inputs, fileResults),
      { spools, labels, capturedAt },
      { target, signal },
    );
    const added = {
      writes: sumBy(clusters, (own) => own.added.writes),
      facts: sumBy(clusters, (own) => own.added.facts),
    };
    const cluster = clusters[0]?.name ?? clusterName;
    const intendedName = target === 'new' ? cluster : (await openStore.findCluster(clusterName))?.name;
    return { cluster, added, inputs, clusters, notice: describeSplit(intendedName ?? clusterName, clusters) };
  });
}
