// The commands that work on a store: `import`, `backup`, `restore` and `lake`.
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { copyFile, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { ImportResult } from '../../shared/api/responses';
import { checkClusterName, parseLabels, toClusterName } from '../../shared/domain/cluster';
import type { Labels } from '../../shared/domain/report';
import { formatCount } from '../../shared/format/words';
import { UserError } from '../../shared/lib/errors';
import { wallClock } from '../../shared/lib/time';
import { Evaluator } from '../evaluate/evaluator';
import { toPrintable } from '../export/terminal-text';
import { formatInputLines, formatProblemLines } from '../export/text-report';
import { fetchPrometheusHistory } from '../ingest/collectors/prometheus-history';
import { importFiles, type ImportOptions } from '../ingest/import-files';
import { copyToLake, importToLake, refreshLake } from '../ingest/import-to-lake';
import { findInputFiles, type InputFile } from '../ingest/input-files';
import { withScratchFolder } from '../ingest/scratch-folder';
import { restoreBackup, writeBackup } from '../store/backup';
import { EmbeddedStore, StoreLockedError } from '../store/embedded-store';
import { dataFolder, settingsOf, type SettingsOptions } from './options';
import { call, serverOf, uploadSources } from './remote';
import { interruption, print, warn, withProgress } from './terminal';

interface StoreOptions extends SettingsOptions {
  data?: string;
  server?: string;
}

/** Gives `use` the store itself if it is free, and otherwise the address of the server that holds it. */
async function withStore(options: StoreOptions, use: (target: EmbeddedStore | string) => Promise<void>): Promise<void> {
  const folder = dataFolder(options.data);
  const target =
    options.server ??
    (await EmbeddedStore.open(folder).catch(async (error: unknown) => {
      const server = error instanceof StoreLockedError ? await serverOf(folder) : undefined;
      if (!server) throw error;
      return server;
    }));
  await use(target).finally(() => (typeof target === 'string' ? undefined : target.close()));
}

interface Run {
  name: string;
  paths: string[];
  labels: Labels;
}

/** Each entry of the folder is a run, except that a folder called KEY=VALUE labels the runs inside it. */
async function findRuns(folder: string, prefix: string[], labels: Labels): Promise<Run[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => {
    throw new UserError(`${folder}: --runs needs a folder that holds one folder or archive per run.`);
  });
  const runs = entries
    .filter(({ name }) => !name.startsWith('.'))
    .map(async (entry): Promise<Run[]> => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() || !entry.name.includes('='))
        return [{ name: toClusterName([...prefix, entry.name].join('-')), paths: [path], labels }];
      const own = parseLabels([entry.name]);
      return findRuns(path, [...prefix, ...Object.values(own)], { ...labels, ...own });
    });
  return (await Promise.all(runs)).flat();
}

interface ImportCommand extends StoreOptions {
  cluster?: string;
  label?: string[];
  runs?: boolean;
  lake?: string;
  replace?: boolean;
  at?: number;
  prometheus?: string;
  since: number;
}

async function runsOf(paths: string[], { cluster, label = [], runs, prometheus }: ImportCommand): Promise<Run[]> {
  const labels = parseLabels(label);
  if (paths.length === 0 && !prometheus) throw new UserError('Give a path to import, or --prometheus.');
  if (!runs) {
    if (!cluster) throw new UserError('Name the cluster with --cluster, or import a folder of runs with --runs.');
    return [{ name: checkClusterName(cluster), paths, labels }];
  }
  const found = (await Promise.all(paths.map((path) => findRuns(path, cluster ? [cluster] : [], labels)))).flat();
  const names = new Set<string>();
  const twice = found.find(({ name }) => names.size === names.add(name).size);
  if (twice)
    throw new UserError(`${twice.paths[0]}: another run would also be named "${twice.name}". Nothing was imported.`);
  if (found.length === 0) throw new UserError('The folder holds no runs.');
  return found;
}

export async function importPaths(paths: string[], options: ImportCommand): Promise<void> {
  const { lake, prometheus, at, since } = options;
  const [runs, settings] = await Promise.all([runsOf(paths, options), settingsOf(options)]);
  const signal = paths.includes('-') ? undefined : interruption();
  const importAll = async (
    send: (name: string, sources: InputFile[], given: ImportOptions) => Promise<ImportResult>,
  ): Promise<void> => {
    for (const run of runs) {
      try {
        const { cluster, added, inputs } = await withScratchFolder(async (scratch) => {
          const history = prometheus
            ? await fetchPrometheusHistory(prometheus, { from: wallClock() - since, to: wallClock() }, scratch)
            : [];
          const sources = [...(await findInputFiles(run.paths)), ...history];
          return withProgress((onProgress) => send(run.name, sources, { labels: run.labels, at, signal, onProgress }));
        });
        const news =
          added.writes + added.facts > 0
            ? `added ${formatCount(added.writes, 'write')} and ${formatCount(added.facts, 'other fact')}`
            : 'nothing new';
        await print(
          [toPrintable(`${cluster}: ${news}`), ...(options.runs ? [] : formatInputLines(inputs)), ''].join('\n'),
        );
        for (const line of formatProblemLines(inputs)) warn(`warning: ${line.trim()}`);
      } catch (error) {
        // One bad run must not keep the others out.
        if (!options.runs || !(error instanceof UserError) || signal?.aborted) throw error;
        warn(`error: ${run.name}: ${error.message}`);
        process.exitCode = 2;
      }
    }
  };
  if (lake)
    return importAll((name, sources, given) =>
      importToLake(lake, name, sources, settings, given, options.replace ?? false),
    );
  return withStore(options, (target) =>
    importAll(async (name, sources, given) => {
      if (typeof target === 'string') return uploadSources(target, name, sources, given);
      const result = await importFiles(target, name, sources, given);
      given.onProgress?.({ step: 'judging', done: 0, total: 0 });
      await new Evaluator(target, settings).refreshSummary(name);
      return result;
    }),
  );
}

function mustExist(path: string): void {
  if (!existsSync(path)) throw new UserError(`${path}: no such file or folder`);
}

async function backUpTo(target: EmbeddedStore | string, file: string): Promise<void> {
  if (typeof target === 'string') await pipeline(await call(target, 'backup', {}), createWriteStream(file));
  else await writeBackup(target, file);
}

export async function backUpStore(file: string, options: StoreOptions): Promise<void> {
  if (!options.server) mustExist(dataFolder(options.data));
  // An earlier backup is replaced only by a whole one.
  const partial = `${file}.${process.pid}.partial`;
  await withStore(options, (target) => backUpTo(target, partial).then(() => rename(partial, file))).finally(() =>
    rm(partial, { force: true }),
  );
  await print(`Backed up to ${toPrintable(file)}.\n`);
}

export async function restoreStore(file: string, options: StoreOptions): Promise<void> {
  mustExist(file);
  await withStore(options, (target) =>
    withScratchFolder(async (scratch) => {
      if (typeof target === 'string') {
        await text(await call(target, 'restore', {}, { body: createReadStream(file) }));
        return;
      }
      // An older backup is migrated, and the user's own file is not to be changed.
      await copyFile(file, join(scratch, 'backup'));
      await restoreBackup(target, join(scratch, 'backup'));
    }),
  );
  await print(`Restored from ${toPrintable(file)}.\n`);
}

const tell = (line: string): void => void print(`${line}\n`);

export async function copyStore(lake: string, options: StoreOptions & { replace?: boolean }): Promise<void> {
  if (!options.server) mustExist(dataFolder(options.data));
  const settings = await settingsOf(options);
  await withScratchFolder(async (scratch) => {
    // From a backup, so that a running server can go on.
    await withStore(options, (target) => backUpTo(target, join(scratch, 'flapscope.duckdb')));
    const copy = await EmbeddedStore.open(scratch);
    await copyToLake(copy, lake, settings, options.replace ?? false, tell).finally(() => copy.close());
  });
}

export async function rejudgeLake(lake: string, options: SettingsOptions): Promise<void> {
  await refreshLake(lake, await settingsOf(options), tell);
}
