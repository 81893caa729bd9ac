// Adds the captures of one import, or one batch of live data, to a cluster's rows and to its record.
import { isLive, listCapturesAt, type Capture } from '../../../shared/domain/capture';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../../shared/domain/report';
import { wallClock } from '../../../shared/lib/time';
import { saveInputs, type EditableCluster } from '../cluster-rows';
import type { Query } from '../duckdb';
import { loadSpools, type AddedCounts, type BatchContents } from '../load-spools';
import type { SpoolFiles } from '../spool';
import { loadCapture, type ImportContents, type NewCapture } from './load-capture';

export interface LiveContents {
  spools: SpoolFiles[];
  /** The names of the sources that sent it. */
  sources: string[];
  /** The running totals of each source that the batch has data from. */
  inputs: InputSummary[];
  foundLabels: Labels;
}

const NO_HISTORY = { labels: {}, givenTimes: [], damagedPaths: [], replaces: [], otherClusters: [] };

/** Returns the cluster's new record, which the caller must save, and what was added. */
export async function addImportedCaptures(
  query: Query,
  cluster: EditableCluster,
  newCaptures: readonly NewCapture[],
  contents: ImportContents,
): Promise<{ cluster: EditableCluster; added: AddedCounts; captures: Capture[] }> {
  const revision = cluster.revision + newCaptures.length;
  const givenTimes = contents.capturedAt === undefined ? [] : [{ revision, at: contents.capturedAt }];
  const earlier = listCapturesAt(cluster.captures);
  const [captures, added]: [Capture[], AddedCounts] = [[], { writes: 0, facts: 0 }];
  let labels = cluster.labels;
  for (const [index, newCapture] of newCaptures.entries()) {
    const { name, clusterId, foundLabels, inputs } = newCapture;
    const batch = cluster.revision + index + 1;
    const loaded = await loadCapture(
      query,
      { cluster: cluster.key, batch, live: false },
      earlier,
      newCapture,
      contents,
    );
    labels = { ...foundLabels, ...labels, ...contents.labels };
    if (!loaded) continue;
    const { counts, ...damage } = loaded;
    const id = cluster.captures.length + captures.length + 1;
    const origin = { name, clusterId, added: wallClock(), labels: { ...foundLabels, ...contents.labels } };
    captures.push({ ...NO_HISTORY, id, batch, revision, givenTimes, ...origin, ...damage });
    await saveInputs(
      query,
      cluster.key,
      inputs.map((input) => ({ ...input, capture: id })),
    );
    added.writes += counts.writes;
    added.facts += counts.facts;
  }
  const changed: Partial<ClusterRecord> = captures.length > 0 ? { revision } : {};
  return { cluster: { ...cluster, ...changed, labels, captures: [...cluster.captures, ...captures] }, added, captures };
}

/** Such records add no rows, but the report says how many there were. */
export const hasUnstoredRecords = ({ setAside, nodeAuditRecords }: InputSummary): boolean =>
  Boolean(setAside || nodeAuditRecords);

/** Returns the cluster's new record, which the caller must save, or null if the store had all of the batch. */
export async function addLiveBatch(query: Query, cluster: EditableCluster, contents: LiveContents) {
  const revision = cluster.revision + 1;
  const hasCounts = contents.inputs.some(hasUnstoredRecords);
  const isWorthKeeping = ({ hasNewRecords }: BatchContents) => Promise.resolve(hasNewRecords || hasCounts);
  const batch = { cluster: cluster.key, batch: revision, live: true };
  if (!(await loadSpools(query, batch, contents.spools, { isWorthKeeping }))) return null;
  const captures = [...cluster.captures];
  const findSource = (name: string) =>
    listCapturesAt(captures).find((capture) => isLive(capture) && capture.name === name);
  for (const name of contents.sources)
    if (!findSource(name))
      captures.push({ ...NO_HISTORY, id: captures.length + 1, name, batch: null, revision, added: wallClock() });
  const inputs = contents.inputs.map((input) => ({ ...input, capture: findSource(input.path)?.id }));
  await saveInputs(query, cluster.key, inputs, true);
  return { ...cluster, labels: { ...contents.foundLabels, ...cluster.labels }, live: true, revision, captures };
}
