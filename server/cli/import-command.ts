// The `import` command, which adds data to a store, a running server or a lake.
import type { ImportResult } from '../../shared/api/import-responses';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import { formatAdded } from '../../shared/format/capture-text';
import { UserError } from '../../shared/lib/errors';
import { Evaluator } from '../evaluate/evaluator';
import { toPrintable } from '../export/terminal-text';
import { formatInputLines, formatProblemLines } from '../export/text-report';
import { withFilesAndHistory, type HistoryOptions } from '../ingest/collectors/prometheus-history';
import { importFiles, type ImportOptions } from '../ingest/import-files';
import { importToLake } from '../ingest/import-to-lake';
import { findCiRuns, type ClusterToImport, type InputFile } from '../ingest/input-files';
import type { EmbeddedStore } from '../store/embedded-store';
import { loadSettings, type SettingsOptions } from './common-options';
import { uploadFiles } from './server-client';
import { withStoreOrServer, type StoreOptions } from './store-or-server';
import { print, trapInterruptUnlessStdin, warn, withProgress } from './terminal-output';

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
  if (!options.cluster) throw new UserError('Name the cluster with --cluster, or import a folder of runs with --runs.');
  return [{ name: checkClusterName(options.cluster), paths, labels }];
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
  const signal = trapInterruptUnlessStdin(paths);
  const importAll = async (importer: Importer): Promise<void> => {
    for (const { name, paths: clusterPaths, labels } of clusters) {
      try {
        const result = await withFilesAndHistory(clusterPaths, options, (inputFiles) =>
          withProgress((onProgress) => importer(name, inputFiles, { labels, at, capturedAt, signal, onProgress })),
        );
        await printResult(result, !options.runs);
      } catch (error) {
        // One bad CI run must not stop the others from being imported.
        if (!options.runs || !(error instanceof UserError) || signal?.aborted) throw error;
        warn(`error: ${name}: ${error.message}`);
        process.exitCode = 2;
      }
    }
  };
  if (lake) return importAll((...args) => importToLake({ lake, settings, replace }, ...args));
  const importIntoStore = (store: EmbeddedStore) =>
    importAll(async (name, inputFiles, importOptions) => {
      const result = await importFiles(store, name, inputFiles, importOptions);
      importOptions.onProgress?.({ step: 'judging', done: 0, total: 0 });
      for (const cluster of result.clusters) await new Evaluator(store, settings).refreshSummary(cluster.name);
      return result;
    });
  await withStoreOrServer(options, importIntoStore, (url) => importAll((...args) => uploadFiles(url, ...args)));
}
