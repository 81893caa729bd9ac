// Works out the captures of a cluster that was stored in format 1, which had none. Each import was one batch of rows,
// so each becomes one capture. A lake's files are never rewritten, so this is code and not an SQL migration.
import { sortBy, takeWhile } from 'es-toolkit';
import { isLive, nameCapture, type Capture } from '../../../shared/domain/capture';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import type { InputSummary } from '../../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../../shared/domain/report-helpers';
import { groupBy } from '../../../shared/lib/lists';

/** A path that rows came from, with the first batch that has it. An imported path is listed for each of its batches. */
export type RowSource = { batch: number; live: boolean; path: string };
export type CapturesAndInputs = { captures: Capture[]; inputs: InputSummary[] };

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Format 1 recorded damage only in the message of a problem. */
const isDamaged = ({ problems }: InputSummary): boolean =>
  problems.some(({ message }) => /^the (?:file|archive) is damaged or cut off/.test(message));

export function deriveCaptures(
  cluster: ClusterRecord,
  sources: RowSource[],
  oldInputs: InputSummary[],
): CapturesAndInputs {
  // An import may have had inputs and no rows.
  const withFirstImport =
    sources.length === 0 && oldInputs.length > 0 ? [{ batch: 1, live: false, path: '' }] : sources;
  const groups = [
    ...groupBy(sortBy(withFirstImport, ['batch', 'path']), ({ live, batch, path }) => (live ? path : batch)).values(),
  ];
  const indexByPath = new Map(
    groups.toReversed().flatMap((group) => group.map(({ path }) => [path, groups.indexOf(group)] as const)),
  );
  const firstPaths = groups.map((group) => group[0]?.path.split('/') ?? []);
  /** A file whose records were all known already has no rows. It goes with the capture from the most similar folder. */
  const findCaptureId = ({ path }: InputSummary): number => {
    const folders = path.split('/');
    const likeness = firstPaths.map((other) => takeWhile(folders, (name, depth) => other[depth] === name).length);
    return (indexByPath.get(path) ?? likeness.indexOf(Math.max(...likeness))) + 1;
  };
  const inputs = oldInputs.map((input) => {
    return { ...input, capture: findCaptureId(input), ...(isDamaged(input) && { damaged: true as const }) };
  });
  const label = cluster.labels['cluster-id'] ?? '';
  const captures = groups.map((group, index): Capture => {
    const { batch = 0, live, path = '' } = group[0] ?? {};
    const own = inputs.filter(({ capture, format }) => capture === index + 1 && format !== PASSED_OVER_FORMAT);
    return {
      id: index + 1,
      name: live ? path : nameCapture(own.length > 0 ? own.map((input) => input.path) : [path]),
      batch: live ? null : batch,
      revision: batch,
      added: cluster.created,
      labels: {},
      givenTimes: [],
      damagedPaths: own.filter(({ damaged }) => damaged).map((input) => input.path),
      replaces: [],
      otherClusters: [],
    };
  });
  // The label came from the first ClusterVersion that was read, unless a user set it to something else.
  const first = captures.find((capture) => !isLive(capture));
  if (first && UUID.test(label)) first.clusterId = label;
  return { captures, inputs };
}
