// Chooses the files of a CI run that are worth fetching. Readers go by content, but before a download only the path is
// known. The paths are those of the gather steps in openshift/release and of openshift-tests. Prow drops `.gz` from a
// name when it uploads the file.
import { posix } from 'node:path';
import { compact, uniq } from 'es-toolkit';
import { findGatherFolder } from '../../../shared/domain/capture';
import { CLUSTER_OPERATORS, CLUSTER_SERVICE_VERSIONS, parseObjectKey } from '../../../shared/domain/object-keys';
import { SUBJECT_KINDS } from '../../../shared/domain/subject-kinds';
import { isIrrelevantFile, isPodLog } from '../../read/io/artifact-paths';

export const RESULT_FILE = 'finished.json';
export const JOB_FILE = 'prowjob.json';

/** These are about the cluster that ran the job's own pods, and not about the one that was tested. */
const BUILD_CLUSTER_FILE = /^artifacts\/(?:build-resources|build-logs)\//;
const LOG_FILES = [
  // The output of the job and of its steps has that of the installer and of openshift-tests.
  /(?:^|\/)(?:build-log\.txt|container-logs\/[^/]+\.log|\.openshift_install[^/]*\.log)$/,
  /(?:^|\/)audit[_-]logs\/(?:[^/]+\/)*[^/]*audit[^/]*\.log$/,
];
const ARCHIVE = /(?:must-gather|audit[_-]logs|inspect|insights)[^/]*\.(?:tar|tgz|tar\.xz|zip)$/;
const ALL_INTERVALS = /^e2e-(?:events|intervals(?:_everything)?)(?:_[\d_-]+)?\.json$/;
/** Each of these has the intervals of one chart, which the files above have too. */
const SOME_INTERVALS = /^e2e-(?:events|intervals|timelines)[^/]*\.json$/;
/** A folder is a dump of the cluster if gather-extra wrote it, or if it has what only such a dump has. */
const FILE_OF_DUMP = /(?:^|\/)(?:gather-extra\/artifacts\/[^/]+|cluster(?:operators|version)\.json)$/;
/** Every other list in a dump is read, if only for its objects' owners and managed fields. */
const UNREAD_LISTS = ['configmaps', 'machineconfigs', 'openapi', 'releaseinfo', 'secrets'];
/** The tables in `oc_cmds` that a reader knows. They matter when the same list in JSON has timed out. */
const READ_TABLES = [
  ...[CLUSTER_OPERATORS, CLUSTER_SERVICE_VERSIONS, ...SUBJECT_KINDS.map(({ resource }) => resource)].map(
    (resource) => parseObjectKey(resource).plural,
  ),
  'clusterversion',
  'events',
];

const removeGzipExtension = (path: string): string => path.replace(/\.gz$/, '');

/** Takes the paths of all files of a run, relative to its folder. Returns a test of whether one of them is read. */
export function createRunFileFilter(allPaths: readonly string[]): (path: string) => boolean {
  const paths = allPaths.map(removeGzipExtension);
  const listFolders = (isWanted: (path: string) => boolean) =>
    new Set(paths.filter(isWanted).map((path) => posix.parse(path).dir));
  const dumpFolders = listFolders((path) => FILE_OF_DUMP.test(path));
  const foldersWithAllIntervals = listFolders((path) => ALL_INTERVALS.test(posix.basename(path)));
  const gatherFolders = uniq(compact(paths.map(findGatherFolder)));

  return (storedPath) => {
    const path = removeGzipExtension(storedPath);
    const { dir: folder, base, name, ext } = posix.parse(path);
    // Each step has a `finished.json` too, which must not pass for the result of a job that is still running.
    if (base === RESULT_FILE || base === JOB_FILE) return folder === '';
    if (BUILD_CLUSTER_FILE.test(path) || isIrrelevantFile(path)) return false;
    if (isPodLog(path) || ARCHIVE.test(path) || LOG_FILES.some((log) => log.test(path))) return true;
    if (SOME_INTERVALS.test(base)) return ALL_INTERVALS.test(base) || !foldersWithAllIntervals.has(folder);
    if (dumpFolders.has(folder) && ext === '.json') return !UNREAD_LISTS.includes(name);
    if (posix.basename(folder) === 'oc_cmds') return READ_TABLES.includes(base);
    // A must-gather that is not packed has its time in a folder above its data.
    return gatherFolders.some(
      (gather) => path.startsWith(gather) || (base === 'timestamp' && gather.startsWith(`${folder}/`)),
    );
  };
}
