// Adds the captures of one import, or one batch of live data, to a cluster's rows and to its record.
import { findGivenTime, findReplacement, isLive, listCapturesAt, type Capture } from '../../../shared/domain/capture';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../../shared/domain/report';
import { wallClock } from '../../../shared/lib/time';
import { saveInputs, type EditableCluster } from '../cluster-rows';
import type { Query } from '../duckdb';
import { loadSpools, type AddedCounts, type Batch, type BatchContents } from '../load-spools';
import type { SpoolFiles } from '../spool';

/** A capture that has been read, and is not stored yet. */
export interface NewCapture extends Pick<Capture, 'name' | 'clusterId'> {
  inputs: InputSummary[];
  /** The paths of its rows in the spools. Without them, all rows are its own. */
  paths?: string[];
  /** Labels that were found in the data. They never replace one that the cluster has. */
  foundLabels: Labels;
}

export interface ImportContents {
  spools: SpoolFiles[];
  /** The labels that the user gave. */
  labels: Labels;
  /** When the user says that the data was taken. */
  capturedAt?: number;
}

export interface LiveContents {
  spools: SpoolFiles[];
  /** The names of the sources that sent it. */
  sources: string[];
  /** The running totals of each source that the batch has data from. */
  inputs: InputSummary[];
  foundLabels: Labels;
}

const NO_HISTORY = { labels: {}, givenTimes: [], damagedPaths: [], replaces: [], otherClusters: [] };

const listDamagedPaths = (inputs: readonly InputSummary[]): string[] =>
  inputs.filter(({ damaged }) => damaged).map(({ path }) => path);

const selectRecords = (batch: string): string => `
  SELECT 'fact' AS sort, id, path FROM facts WHERE cluster = $cluster AND batch = ${batch} AND kind <> 'coverage'
  UNION ALL SELECT 'write', request, path FROM writes WHERE cluster = $cluster AND batch = ${batch}`;

/** The last fact of a file that is cut off may differ from the whole file's. Every other record must be in both. */
const COMPARE_WITH_WHOLE = `SELECT count(whole.id) AS shared, count(*) - count(whole.id) AS missing,
    countif(whole.id IS NULL AND (part.sort = 'write' OR NOT list_contains(from_json($cutPaths, '["VARCHAR"]'), part.path))) > 0 AS differs
  FROM (${selectRecords('$part')}) AS part
  LEFT JOIN (SELECT DISTINCT sort, id FROM (${selectRecords('$whole')})) AS whole USING (sort, id)`;

/** Whether a damaged capture is the beginning of the other one. */
async function isPartOf(
  query: Query,
  cluster: string,
  part: Pick<Capture, 'batch' | 'damagedPaths'>,
  whole: number | null,
) {
  if (part.damagedPaths.length === 0) return false;
  const values = { cluster, part: part.batch, whole, cutPaths: JSON.stringify(part.damagedPaths) };
  const [row] = await query<{ shared: number; missing: number; differs: boolean }>(COMPARE_WITH_WHOLE, values);
  return row !== undefined && !row.differs && row.shared > 0 && row.shared >= row.missing;
}

/** For each undated observation in the batch: the last earlier batch that has it, and the last that has its object. */
const FIND_EARLIER_OBSERVATIONS = `SELECT DISTINCT
    max(earlier.batch) FILTER (WHERE earlier.id = pasted.id) AS "sameIn", max(earlier.batch) AS "lastIn"
  FROM facts AS pasted JOIN facts AS earlier USING (cluster, kind, object)
  WHERE cluster = $cluster AND pasted.batch = $batch AND earlier.batch < $batch AND pasted.ts IS NULL
    AND kind IN ('status', 'snapshot') AND (pasted.body ->> '$.via') = 'text'
    AND len(json_extract(pasted.body, '$.conditions[*].since')) = 0
  GROUP BY pasted.id`;

/** A paste has no time, so the same text is a new observation if a later import has shown something else. */
async function followsOtherObservation(query: Query, { cluster, batch }: Batch, captures: readonly Capture[]) {
  const rows = await query<{ sameIn: number; lastIn: number }>(FIND_EARLIER_OBSERVATIONS, { cluster, batch });
  return rows.some(
    ({ sameIn, lastIn }) => lastIn > (captures.find((old) => old.batch === sameIn)?.revision ?? Infinity),
  );
}

/** Loads one capture's rows. Returns null, and leaves no rows, if it would not change any answer. */
async function loadCapture(
  query: Query,
  batch: Batch,
  earlier: readonly Capture[],
  added: NewCapture,
  contents: ImportContents,
) {
  const { spools, capturedAt } = contents;
  const damagedPaths = listDamagedPaths(added.inputs);
  const candidates = earlier.filter((old) => !isLive(old) && !findReplacement(old, earlier));
  const replaces: number[] = [];
  const isWorthKeeping = async ({ hasRecords, hasNewRecords }: BatchContents): Promise<boolean> => {
    for (const old of candidates) {
      const isWhole = old.damagedPaths.length === 0;
      if (isWhole && (await isPartOf(query, batch.cluster, { batch: batch.batch, damagedPaths }, old.batch)))
        return false;
      const canReplace = hasNewRecords || damagedPaths.length === 0;
      if (canReplace && (await isPartOf(query, batch.cluster, old, batch.batch))) replaces.push(old.id);
    }
    const hasNewTime = capturedAt !== undefined && earlier.every((old) => findGivenTime(old) !== capturedAt);
    // A cluster must list what it was made from, and what could not be read, even where that gave no record.
    const isUnread =
      added.inputs.some(({ skipped }) => skipped > 0) && earlier.every(({ name }) => name !== added.name);
    const mustBeListed = earlier.length === 0 || (isUnread && !hasRecords);
    return (
      hasNewRecords ||
      hasNewTime ||
      mustBeListed ||
      replaces.length > 0 ||
      followsOtherObservation(query, batch, earlier)
    );
  };
  const counts = await loadSpools(query, batch, spools, { paths: added.paths, isWorthKeeping });
  return counts && { counts, damagedPaths, replaces };
}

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

/** Returns the cluster's new record, which the caller must save, or null if the store had all of the batch. */
export async function addLiveBatch(query: Query, cluster: EditableCluster, contents: LiveContents) {
  const revision = cluster.revision + 1;
  const hasSetAside = contents.inputs.some(({ setAside }) => setAside);
  const isWorthKeeping = ({ hasNewRecords }: BatchContents) => Promise.resolve(hasNewRecords || hasSetAside);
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
