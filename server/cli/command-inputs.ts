// Turns the arguments of `report`, `import` and `compare` into files. Each is a path, or the URL of a Prow job's run.
import { isUrl, parseProwUrl, type ProwUrl } from '../../shared/domain/prow-url';
import type { Labels } from '../../shared/domain/report';
import { formatCount } from '../../shared/format/values';
import { groupBy } from '../../shared/lib/lists';
import { findInputFiles, type InputFile } from '../ingest/input-files';
import type { FetchedRun, FileTotals } from '../ingest/prow/fetch-run';
import { withScratchFolder } from '../ingest/scratch-folder';
import { formatBytes, warn, withProgress } from './terminal-output';

/** `labels` are those that only a URL gives. */
type Inputs = { inputFiles: InputFile[]; labels: Labels };

const formatTotals = ({ files, bytes }: FileTotals): string => `${formatCount(files, 'file')} (${formatBytes(bytes)})`;

async function fetchAndDescribeRun(run: ProwUrl, namedPaths: string[], scratch: string): Promise<FetchedRun> {
  const { fetchRun } = await import('../ingest/prow/fetch-run');
  const fetchedRun = await withProgress((onProgress) => fetchRun(run, namedPaths, scratch, { onProgress }));
  const { source, fetched, leftOut, warnings } = fetchedRun;
  const reason = namedPaths.includes('')
    ? 'that Flapscope does not use'
    : 'that are outside the given part of the run, or that Flapscope does not use';
  warn(`Fetched ${formatTotals(fetched)} from ${source}`);
  if (leftOut.files > 0) warn(`Left out ${formatTotals(leftOut)} ${reason}.`);
  for (const warning of warnings) warn(`warning: ${warning}`);
  return fetchedRun;
}

/** Calls `use` with the files, in the order of the arguments. Those that were fetched are deleted afterwards. */
export async function withInputs<T>(paths: readonly string[], use: (inputs: Inputs) => Promise<T>): Promise<T> {
  // A mistyped argument is reported before the first download begins.
  const sources = await Promise.all(
    paths.map(async (path) => (isUrl(path) ? parseProwUrl(path) : findInputFiles([path]))),
  );
  const urlsByRun = groupBy(
    sources.flatMap((source) => (Array.isArray(source) ? [] : source)),
    ({ folder }) => folder,
  );
  if (urlsByRun.size === 0) return use({ inputFiles: sources.filter(Array.isArray).flat(), labels: {} });
  return withScratchFolder(async (scratch) => {
    const filesBySource: InputFile[][] = [];
    let labels: Labels = {};
    for (const source of sources) {
      if (Array.isArray(source)) {
        filesBySource.push(source);
        continue;
      }
      // Several URLs into one run are fetched together, so that no file is read twice.
      const urls = urlsByRun.get(source.folder) ?? [];
      if (source !== urls[0]) continue;
      const namedPaths = urls.map(({ pathInRun }) => pathInRun);
      const run = await fetchAndDescribeRun(source, namedPaths, scratch);
      filesBySource.push(run.inputFiles);
      // These labels go to every cluster in the files, so they would be wrong for that of another run.
      if (urlsByRun.size === 1) labels = run.labels;
    }
    return use({ inputFiles: filesBySource.flat(), labels });
  });
}
