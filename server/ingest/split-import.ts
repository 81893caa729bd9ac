// Divides the files of one import into captures, and the captures among clusters by their cluster IDs.
import { compact, intersection, maxBy, partition, sortBy, uniq } from 'es-toolkit';
import { nameCapture } from '../../shared/domain/capture';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../shared/domain/report-helpers';
import { compareText, groupBy } from '../../shared/lib/lists';
import type { FileResult } from '../read/read-file';
import type { NewCapture } from '../store/captures/load-capture';
import type { CaptureGroup } from '../store/embedded-store';

/** The path of the fact that records `--at`. Every capture of the import gets it. */
export const AT_OPTION_PATH = '--at';

type FoundLabels = FileResult['labels'];
/** Files that cannot be from different clusters: one must-gather, or else one file. `root` is a folder or an archive. */
type Unit = { root: string | null; path: string; inputs: InputSummary[]; labels: FoundLabels };

const isInside = (path: string, folder: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);
const getFolder = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The least deeply nested file wins, so that a CI job's result overrides the results of its steps. */
function mergeFoundLabels(found: FoundLabels): Labels {
  const labelled = found.filter(({ labels }) => Object.keys(labels).length > 0);
  const deepestFirst = labelled.toSorted(
    (a, b) => b.path.split('/').length - a.path.split('/').length || compareText(a.path, b.path),
  );
  return Object.fromEntries(deepestFirst.flatMap(({ labels }) => Object.entries(labels)));
}

/** A must-gather is the outermost folder with a `timestamp` file. An archive without one is a capture too. */
function listRoots(inputs: readonly InputSummary[], archives: readonly string[]): string[] {
  const folders = uniq(inputs.filter(({ format }) => format === 'must-gather').map(({ path }) => getFolder(path)));
  const gathers = folders.filter((folder) => !folders.some((other) => other !== folder && isInside(folder, other)));
  const holdsSeveral = (archive: string): boolean => gathers.filter((folder) => isInside(folder, archive)).length > 1;
  // The first root that holds a path is its capture.
  return [...archives.filter((archive) => !holdsSeveral(archive)), ...gathers];
}

/** An archive may hold several clusters, and a cluster's root may then be no more than one file. */
function listUnits(inputs: readonly InputSummary[], fileResults: readonly FileResult[]): Unit[] {
  const roots = listRoots(inputs, compact(fileResults.map(({ archive }) => archive)));
  const labelsByPath = groupBy(
    fileResults.flatMap(({ labels }) => labels),
    ({ path }) => path,
  );
  const files = inputs.map((input): Unit => {
    const root = roots.find((candidate) => isInside(input.path, candidate)) ?? null;
    return { root, path: input.path, inputs: [input], labels: labelsByPath.get(input.path) ?? [] };
  });
  return [...groupBy(files, ({ root }) => root)].flatMap(([root, own]) => {
    const labels = own.flatMap((file) => file.labels);
    const whole = { root, path: root ?? '', inputs: own.flatMap((file) => file.inputs), labels };
    return root === null || listClusterIds([whole]).length > 1 ? own : [whole];
  });
}

const listClusterIds = (units: readonly Unit[]): string[] =>
  uniq(compact(units.flatMap(({ labels }) => labels.map((found) => found.labels['cluster-id']))));

const splitIntoWords = (path: string): string[] => uniq(path.toLowerCase().split(/[^a-z\d]+/));

/** A file without a ClusterVersion goes with the one whose path has the most words in common, as `east/co.yaml` does. */
function findClusterId(unit: Unit, identified: readonly Unit[]): string | null {
  const [ownId] = listClusterIds([unit]);
  if (ownId) return ownId;
  const countSharedWords = ({ path }: Unit): number =>
    intersection(splitIntoWords(unit.path), splitIntoWords(path)).length;
  const byLikeness = groupBy(identified, countSharedWords);
  const [clusterId, otherId] = listClusterIds(maxBy([...byLikeness], ([count]) => count)?.[1] ?? []);
  return clusterId && !otherId ? clusterId : null;
}

function buildCapture(units: readonly Unit[]): NewCapture {
  const inputs = units.flatMap((unit) => unit.inputs);
  const paths = inputs.map(({ path }) => path);
  const foundLabels = mergeFoundLabels(units.flatMap(({ labels }) => labels));
  const name = units[0]?.root || nameCapture(paths);
  return { name, clusterId: foundLabels['cluster-id'], inputs, paths: [...paths, AT_OPTION_PATH], foundLabels };
}

/** Loose files are a cluster's last capture, so that a paste among them counts as newer than its must-gathers. */
export function splitImport(allInputs: readonly InputSummary[], fileResults: readonly FileResult[]): CaptureGroup[] {
  const [passedOver, inputs] = partition(allInputs, ({ format }) => format === PASSED_OVER_FORMAT);
  const units = listUnits(inputs, fileResults);
  const identified = units.filter((unit) => listClusterIds([unit]).length > 0);
  const [firstId = null, secondId] = listClusterIds(identified);
  const groups = [...groupBy(units, (unit) => (secondId ? findClusterId(unit, identified) : firstId))].map(
    ([clusterId, own]) => {
      const byRoot = sortBy([...groupBy(own, ({ root }) => root)], [([root]) => root === null]);
      return { clusterId, captures: byRoot.map(([, sameRoot]) => buildCapture(sameRoot)) };
    },
  );
  const sorted = sortBy(groups, [({ clusterId }) => clusterId === null]);
  const [first, second] = sorted.flatMap(({ captures }) => captures);
  first?.inputs.push(...passedOver);
  // The usual import is one capture, and its rows need no filter.
  if (first && !second) first.paths = undefined;
  return sorted;
}
