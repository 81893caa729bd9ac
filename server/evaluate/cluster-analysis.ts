// Derives from one cluster's stored facts and writes all that does not depend on a window.
import { uniq } from 'es-toolkit';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { Fact, Write } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';
import { parseObjectKey, subjectName } from '../../shared/domain/object-keys';
import type { InputSummary } from '../../shared/domain/report';
import { groupBy } from '../../shared/lib/lists';
import { spanContains } from '../../shared/lib/time';
import { buildModel } from '../model/build-model';
import { inferWrites } from '../model/inferred-writes';
import { createOperatorLookup } from '../model/ownership';
import type { Thresholds } from '../rules/registry';
import type { ObjectNaming } from '../rules/rule';
import { mergeEpisodes, scanWrites } from '../rules/scan-writes';
import type { Store } from '../store/store';
import { SliceScanner, type SliceResult } from './time-slices';

export interface ClusterAnalysis {
  /** The cluster as it was when the analysis began. */
  cluster: ClusterRecord;
  model: ClusterModel;
  naming: ObjectNaming;
  inputs: InputSummary[];
  /** Writes that are known only from successive snapshots of objects, in time that no audit log covers. */
  inferredWrites: Write[];
  /** These two are kept so that the next analysis loads and scans only what is new. */
  facts: Fact[];
  slices: SliceResult[];
}

function createNaming(model: ClusterModel, slices: readonly SliceResult[]): ObjectNaming {
  const snapshotResources = [...model.snapshots.keys()].map((object) => parseObjectKey(object).resource);
  const resources = uniq([...snapshotResources, ...slices.flatMap((slice) => slice.resources)]);
  // A name in a report shows the API group only where two groups in the cluster have the same plural.
  const byPlural = groupBy(resources, (resource) => parseObjectKey(resource).plural);
  const sharedPlurals = new Set([...byPlural].filter(([, group]) => group.length > 1).map(([plural]) => plural));
  return { subjectName: (object) => subjectName(object, sharedPlurals), owningOperator: createOperatorLookup(model) };
}

/** `previous` is an earlier analysis of the same cluster. It is built on if facts have only been added since. */
export async function analyseCluster(
  store: Store,
  cluster: ClusterRecord,
  thresholds: Thresholds,
  previous?: ClusterAnalysis,
): Promise<ClusterAnalysis> {
  const onlyAdded = previous?.cluster.epoch === cluster.epoch && previous.cluster.revision <= cluster.revision;
  const base = onlyAdded ? { ...previous, revision: previous.cluster.revision } : undefined;
  const [newFacts, inputs, slices] = await Promise.all([
    store.listFacts(cluster.key, base?.revision ?? 0, cluster.revision),
    store.listInputs(cluster.key),
    new SliceScanner(store, cluster.key, thresholds).scanAll(base),
  ]);
  // Where nothing else gives the year of a log line, the time of the first import does.
  const importTime: Fact = { kind: 'clock', basis: 'import', at: cluster.created, path: '', line: 1 };
  const facts = [...(base?.facts ?? [importTime]), ...newFacts];
  const model = buildModel(facts);

  const isAudited = ({ at }: Write): boolean => model.coverage.writes.some((span) => spanContains(span, at));
  const inferredWrites = [...model.snapshots.values()].flatMap(inferWrites).filter((write) => !isAudited(write));
  const fieldTexts = await store.listFieldTexts(cluster.key, uniq(inferredWrites.map(({ object }) => object)));
  const inferredEpisodes = [...scanWrites(inferredWrites, 'inferred', fieldTexts, thresholds)].flat();
  model.episodes = mergeEpisodes([...slices.flatMap(({ episodes }) => episodes), ...inferredEpisodes]);
  return { cluster, model, naming: createNaming(model, slices), inputs, inferredWrites, facts, slices };
}
