// Brings one cluster's model up to date, reusing all that an earlier analysis or the store already has.
import { uniq } from 'es-toolkit';
import { createFieldLookup } from '../../shared/domain/body-shapes';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { Fact, Write } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';
import { parseObjectKey, subjectName } from '../../shared/domain/object-keys';
import type { InputSummary } from '../../shared/domain/report';
import { shortHash } from '../../shared/lib/hash';
import { groupBy } from '../../shared/lib/lists';
import { spanContains } from '../../shared/lib/spans';
import { buildModel } from '../model/build-model';
import { inferWrites } from '../model/inferred-writes';
import { createOperatorLookup } from '../model/ownership';
import { RULES_VERSION, scanWrites, type Thresholds } from '../rules/registry';
import type { Naming } from '../rules/rule';
import type { CachedResult, Store } from '../store/store';
import { joinEpisodes, listSlices, scanSlice, type Slice } from './write-scan';

export interface ClusterAnalysis {
  cluster: ClusterRecord;
  model: ClusterModel;
  naming: Naming;
  inputs: InputSummary[];
  /** Writes known only from successive looks at objects, in time that no audit log covers. */
  inferred: Write[];
  facts: Fact[];
  slices: Map<string, { stamp: string; slice: Slice }>;
}

/** Names the rules and thresholds that made a stored result. */
export const rulesFingerprint = (thresholds: Thresholds): string =>
  `${RULES_VERSION}-${shortHash(JSON.stringify(thresholds), 8)}`;

async function currentSlices(
  store: Store,
  { key }: ClusterRecord,
  thresholds: Thresholds,
  previous: ClusterAnalysis | undefined,
  keep: (derived: CachedResult) => void,
): Promise<ClusterAnalysis['slices']> {
  const [listed, stored] = await Promise.all([listSlices(store, key), previous ? [] : store.listCachedResults(key)]);
  const slices: ClusterAnalysis['slices'] = new Map();
  for (const { span, changes } of listed) {
    const [name, stamp] = [`slice ${span.from}`, `${rulesFingerprint(thresholds)} 2 ${changes}`];
    const known = previous?.slices.get(name);
    const body = stored.find((row) => row.name === name && row.stamp === stamp)?.body;
    let slice = known?.stamp === stamp ? known.slice : body ? (JSON.parse(body) as Slice) : undefined;
    if (!slice) {
      const earlier = previous && known && { ...known.slice, revision: previous.cluster.revision };
      slice = await scanSlice(store, key, span, thresholds, earlier);
      keep({ cluster: key, name, stamp, body: JSON.stringify(slice) });
    }
    slices.set(name, { stamp, slice });
  }
  return slices;
}

export async function analyseCluster(
  store: Store,
  cluster: ClusterRecord,
  thresholds: Thresholds,
  earlier: ClusterAnalysis | undefined,
  keep: (derived: CachedResult) => void,
): Promise<ClusterAnalysis> {
  const previous =
    earlier?.cluster.epoch === cluster.epoch && earlier.cluster.revision <= cluster.revision ? earlier : undefined;
  const [added, inputs, slices] = await Promise.all([
    store.listFacts(cluster.key, previous?.cluster.revision ?? 0, cluster.revision),
    store.listInputs(cluster.key),
    currentSlices(store, cluster, thresholds, previous, keep),
  ]);
  const imported: Fact = { kind: 'clock', basis: 'import', at: cluster.created, path: '', line: 1 };
  const facts = [...(previous?.facts ?? [imported]), ...added];
  const model = buildModel(facts);

  const inferred = [...model.snapshots.values()]
    .flatMap(inferWrites)
    .filter(({ at }) => !model.coverage.writes.some((span) => spanContains(span, at)));
  const contested = [...groupBy(inferred, ({ object }) => object)].filter(
    ([, writes]) => writes.length >= 4 && uniq(writes.map(({ manager }) => manager)).length > 1,
  );
  const fields = groupBy(
    await store.listFieldTexts(
      cluster.key,
      contested.map(([object]) => object),
    ),
    ({ object }) => object,
  );
  const seen = contested.flatMap(([object, writes]) =>
    scanWrites(object, writes, thresholds, createFieldLookup(fields.get(object) ?? [])),
  );
  const sliced = [...slices.values()].map(({ slice }) => slice);
  model.episodes = joinEpisodes([
    ...sliced.flatMap(({ episodes }) => episodes),
    ...seen.filter(({ kind }) => kind === 'write-fight'),
  ]);

  const resources = uniq([
    ...sliced.flatMap((slice) => slice.resources),
    ...[...model.snapshots.keys()].map((key) => parseObjectKey(key).resource),
  ]);
  const shared = new Set(
    [...groupBy(resources, (resource) => resource.split('.')[0] ?? '')]
      .filter(([, same]) => same.length > 1)
      .map(([plural]) => plural),
  );
  return {
    cluster,
    model,
    naming: { subject: (object) => subjectName(object, shared), operator: createOperatorLookup(model) },
    inputs,
    inferred,
    facts,
    slices,
  };
}
