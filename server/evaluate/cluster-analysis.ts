// Derives from one cluster's stored facts and writes all that does not depend on a window.
import { memoize, partition, sortBy, uniq } from 'es-toolkit';
import { findReplacement, isLive, listCapturesAt, type Capture } from '../../shared/domain/capture';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { StoredFact, Write } from '../../shared/domain/facts';
import type { CapturedFact, ClusterModel } from '../../shared/domain/model';
import { parseObjectKey, subjectName } from '../../shared/domain/object-keys';
import type { CaptureSummary, InputSummary } from '../../shared/domain/report';
import { findServingApiServer, identifyAuditLog } from '../../shared/domain/writes/api-servers';
import { groupBy } from '../../shared/lib/lists';
import { spanContains } from '../../shared/lib/time';
import { buildModel, renewWriteCoverage } from '../model/build-model';
import { dateCaptures, type DatedCapture } from '../model/captures/date-captures';
import type { AuditLogLookup } from '../model/coverage';
import { inferWrites, type InferredWrite } from '../model/inferred-writes';
import { createOperatorLookup } from '../model/ownership';
import type { Thresholds } from '../rules/registry';
import type { ObjectNaming } from '../rules/rule';
import { listSharedFacts } from '../store/captures/format-1-facts';
import type { Store } from '../store/store';
import { summariseCaptures } from './capture-summaries';
import { mergeLiveCoverage } from './live-coverage';
import { addsOnlyAuditCoverage } from './model-reuse';
import { addSnapshotEpisodes } from './snapshot-episodes';
import { SliceScanner, describeTooBusyObjects, type SliceResult } from './time-slices';

/** What is derived from facts alone, before any write is looked at. */
interface FromFacts extends Pick<ObjectNaming, 'owningOperator'> {
  model: ClusterModel;
  inferred: InferredWrite[];
}

/** What is derived from a set of captures. */
export interface DerivedModel {
  model: ClusterModel;
  naming: ObjectNaming;
  /** Writes that are known only from successive snapshots of objects, in time that no audit log covers. */
  inferredWrites: Write[];
}

export interface ClusterAnalysis extends DerivedModel {
  /** The cluster as it was when the analysis began, with the revision that was asked for. */
  cluster: ClusterRecord;
  /** Sees only the writes of that revision. */
  store: Store;
  /** The captures that count. A damaged one that a more complete copy replaces is only among the summaries. */
  captures: DatedCapture[];
  captureSummaries: CaptureSummary[];
  inputs: InputSummary[];
  findApiServer: AuditLogLookup;
  /** These three are kept so that the next analysis loads, builds and scans only what is new. */
  facts: CapturedFact[];
  fromFacts: FromFacts;
  slices: SliceResult[];
}

function createNaming({ model, owningOperator }: FromFacts, slices: readonly SliceResult[]): ObjectNaming {
  const snapshotResources = [...model.snapshots.keys()].map((object) => parseObjectKey(object).resource);
  const writtenResources = slices.flatMap(({ written }) => written.map(({ resource }) => resource));
  // A name in a report shows the API group only where two groups in the cluster have the same plural.
  const byPlural = groupBy(
    uniq([...snapshotResources, ...writtenResources]),
    (resource) => parseObjectKey(resource).plural,
  );
  const sharedPlurals = new Set([...byPlural].filter(([, group]) => group.length > 1).map(([plural]) => plural));
  return { subjectName: (object) => subjectName(object, sharedPlurals), owningOperator };
}

function createAuditLogLookup(captures: readonly Capture[], slices: readonly SliceResult[]): AuditLogLookup {
  const byPath = groupBy(
    slices.flatMap(({ written }) => written),
    ({ path }) => path,
  );
  const lookups = new Map(
    captures.map(({ id, batch }) => {
      const listResources = (path: string) =>
        (byPath.get(path) ?? []).flatMap((row) => (row.batch === batch ? row.resource : []));
      return [id, memoize((path: string) => identifyAuditLog(path, listResources(path)))];
    }),
  );
  return (capture, path) => lookups.get(capture)?.(path) ?? 'kube-apiserver';
}

/** A live batch that was an archive has other paths than its source, and then goes with the first live capture. */
function assignCaptures(facts: readonly StoredFact[], captures: readonly Capture[]): CapturedFact[] {
  const [liveCaptures, imported] = partition(captures, isLive);
  const byBatch = new Map(imported.map(({ batch, id }) => [batch, id]));
  const byName = new Map(liveCaptures.map(({ name, id }) => [name, id]));
  return facts.map(({ storedIn, live, ...fact }) => {
    const capture = live ? (byName.get(fact.path) ?? liveCaptures[0]?.id) : byBatch.get(storedIn);
    return Object.assign(fact, { capture: capture ?? 0 });
  });
}

function deriveFromFacts(captures: readonly DatedCapture[], findApiServer: AuditLogLookup): FromFacts {
  const model = buildModel(captures, findApiServer);
  const inferred = [...model.snapshots.values()].flatMap(inferWrites);
  return { model, inferred, owningOperator: createOperatorLookup(model) };
}

/** `slices` are the scans of the writes of these captures. */
export async function deriveModel(
  { store, cluster, findApiServer }: Pick<ClusterAnalysis, 'store' | 'cluster' | 'findApiServer'>,
  captures: readonly DatedCapture[],
  slices: readonly SliceResult[],
  thresholds: Thresholds,
  fromFacts = deriveFromFacts(captures, findApiServer),
): Promise<DerivedModel> {
  const { model, inferred } = fromFacts;
  const isAudited = ({ at, object }: Write): boolean =>
    model.writeCoverage[findServingApiServer(object)].some((span) => spanContains(span, at));
  const inferredWrites = inferred.filter((write) => !isAudited(write));
  const audited = slices.flatMap(({ episodes }) => episodes);
  const episodes = await addSnapshotEpisodes(store, cluster.key, { audited, inferred, isAudited }, thresholds);
  const assumptions = [...model.assumptions, ...describeTooBusyObjects(slices)];
  return { model: { ...model, episodes, assumptions }, naming: createNaming(fromFacts, slices), inferredWrites };
}

/** `previous` is an earlier analysis of the same cluster. It is built on if facts have only been added since. */
export async function analyseCluster(
  store: Store,
  cluster: ClusterRecord,
  thresholds: Thresholds,
  previous?: ClusterAnalysis,
): Promise<ClusterAnalysis> {
  const onlyAdded = previous?.cluster.epoch === cluster.epoch && previous.cluster.revision <= cluster.revision;
  const base = onlyAdded ? previous : undefined;
  const [newFacts, stored, slices] = await Promise.all([
    store.listFacts(cluster.key, base?.cluster.revision ?? 0, cluster.revision),
    store.listCaptures(cluster),
    new SliceScanner(store, cluster, thresholds).scanAll(base?.slices),
  ]);
  const records = listCapturesAt(stored.captures, cluster.revision);
  const sharedFacts = cluster.captures ? [] : listSharedFacts(newFacts, { ...stored, captures: records });
  const addedFacts = assignCaptures([...newFacts, ...sharedFacts], records);
  const facts = mergeLiveCoverage([...(base?.facts ?? []), ...addedFacts], records);
  const findApiServer = createAuditLogLookup(records, slices);
  const [replaced, counted] = partition(records, (capture) => findReplacement(capture, records) !== undefined);
  const captures = dateCaptures(counted, facts, cluster.revision);
  const allCaptures = sortBy(
    [...captures, ...dateCaptures(replaced, facts, cluster.revision)],
    [({ capture }) => capture.id],
  );
  const captureSummaries = summariseCaptures(allCaptures, stored.inputs, findApiServer);
  const inputs = stored.inputs.filter((input) => counted.some(({ id }) => id === input.capture));
  const sources = { store, cluster, findApiServer };
  const fromFacts =
    base && addsOnlyAuditCoverage(base.captures, captures, addedFacts)
      ? { ...base.fromFacts, model: renewWriteCoverage(base.fromFacts.model, captures, findApiServer) }
      : deriveFromFacts(captures, findApiServer);
  const derived = await deriveModel(sources, captures, slices, thresholds, fromFacts);
  return { ...sources, ...derived, captures, captureSummaries, inputs, facts, fromFacts, slices };
}
