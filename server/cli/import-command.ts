// The `import` command, which adds data to a store, a running server or a lake.
import type { ImportResult } from '../../shared/api/import-responses';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import { isUrl } from '../../shared/domain/prow-url';
import { formatAdded } from '../../shared/format/capture-text';
import { formatCount } from '../../shared/format/values';
import { UserError } from '../../shared/lib/errors';
import { Evaluator } from '../evaluate/evaluator';
import { toPrintable } from '../export/terminal-text';
import { formatInputLines, formatProblemLines } from '../export/text-report';
import { withFilesAndHistory, type HistoryOptions } from '../ingest/collectors/prometheus-history';
import { importFiles, type ImportOptions } from '../ingest/import-files';
import { importToLake } from '../ingest/import-to-lake';
import { findCiRuns, type ClusterToImport, type InputFile } from '../ingest/input-files';
import { whileJudging } from '../ingest/interrupts';
import type { EmbeddedStore } from '../store/embedded-store';
import { withInputs } from './command-inputs';
import { loadSettings, type SettingsOptions } from './common-options';
import { uploadFiles } from './server-client';
import { withStoreOrServer, type StoreOptions } from './store-or-server';
import { FAILURE_EXIT_CODE, print, warn, withProgress } from './terminal-output';

export interface ImportFlags extends StoreOptions, SettingsOptions, HistoryOptions {
  cluster?: string;
  label?: string[];
  runs?: boolean;
  lake?: string;
  replace?: boolean;
  at?: number;
  capturedAt?: number;
}

type Importer = (clusterName: string, inputFiles: InputFile[], options: ImportOptions) => Promise<ImportResult>;

async function listClustersToImport(paths: string[], options: ImportFlags): Promise<ClusterToImport[]> {
  const labels = parseLabels(options.label ?? []);
  if (paths.length === 0 && !options.prometheus) throw new UserError('Give a path to import, or --prometheus.');
  if (options.runs) return findCiRuns(paths, labels, options.cluster);
  if (options.cluster) return [{ name: checkClusterName(options.cluster), paths, labels }];
  // The URL of a run names its cluster.
  if (paths.every(isUrl) && !options.prometheus) return findCiRuns(paths, labels);
  throw new UserError('Name the cluster with --cluster, or import a folder of runs with --runs.');
}

async function printResult({ clusters, notice, inputs }: ImportResult, listInputs: boolean): Promise<void> {
  const headlines = clusters.map(({ name, added }) => toPrintable(`${name}: ${formatAdded(added)}`));
  await print([...headlines, ...(listInputs ? formatInputLines(inputs) : []), ''].join('\n'));
  if (notice) warn(`warning: ${notice}`);
  for (const line of formatProblemLines(inputs)) warn(`warning: ${line.trim()}`);
}

export async function runImport(paths: string[], options: ImportFlags): Promise<void> {
  const { lake, replace = false, at, capturedAt } = options;
  const [clusters, settings] = await Promise.all([listClustersToImport(paths, options), loadSettings(options)]);
  const isSeriesOfRuns = options.runs || clusters.length > 1;
  const importAll = async (importer: Importer, afterStoring?: (result: ImportResult) => Promise<void>) => {
    for (const [index, { name, paths: clusterPaths, labels }] of clusters.entries()) {
      try {
        const result = await withInputs(clusterPaths, (inputs) => {
          const importOptions = { labels: { ...inputs.labels, ...labels }, at, capturedAt };
          return withFilesAndHistory(inputs.inputFiles, options, (inputFiles) =>
            withProgress((onProgress) => importer(name, inputFiles, { ...importOptions, onProgress })),
          );
        });
        // This comes before the judging, so that a command that is cancelled then has said what it stored.
        await printResult(result, !isSeriesOfRuns);
        await afterStoring?.(result);
      } catch (error) {
        if (!isSeriesOfRuns) throw error;
        // One bad CI run must not stop the others from being imported, but a full disk would fail them all.
        if (!(error instanceof UserError)) {
          warn(`error: stopped at ${name}, after ${index} of ${formatCount(clusters.length, 'run')}.`);
          throw error;
        }
        warn(`error: ${name}: ${error.message}`);
        process.exitCode = FAILURE_EXIT_CODE;
      }
    }
  };
  if (lake) return importAll((...args) => importToLake({ lake, settings, replace }, ...args));
  const importIntoStore = (store: EmbeddedStore) =>
    importAll(
      (...args) => importFiles(store, ...args),
      (result) =>
        withProgress(async (onProgress) => {
          onProgress({ step: 'judging', done: 0, total: 0 });
          for (const { name } of result.clusters)
            await whileJudging(() => new Evaluator(store, settings).refreshSummary(name));
        }),
    );
  await withStoreOrServer(options, importIntoStore, (url) => importAll((...args) => uploadFiles(url, ...args)));
}
