// Brings one cluster's model up to date, reusing all that an earlier analysis or the store already has.
import type { ClusterRecord } from '../../shared/cluster';
import type { Fact, Write } from '../../shared/facts';
import { groupBy, unique } from '../../shared/lists';
import type { Model } from '../../shared/model';
import { parseKey, subjectOf } from '../../shared/objects';
import type { Input } from '../../shared/report';
import { fieldNamer } from '../../shared/shapes';
import { shortHash } from '../../shared/text';
import { contains } from '../../shared/time';
import { buildModel } from '../model/build';
import { inferWrites } from '../model/inferred';
import { ownership } from '../model/ownership';
import { RULES_VERSION, scanWrites, type Naming, type Thresholds } from '../rules';
import type { Derived, Store } from '../store/store';
import { joinEpisodes, listSlices, scanSlice, type Slice } from './episodes';

export interface Analysis {
  cluster: ClusterRecord;
  model: Model;
  naming: Naming;
  inputs: Input[];
  /** Writes known only from successive looks at objects, in time that no audit log covers. */
  inferred: Write[];
  facts: Fact[];
  slices: Map<string, { stamp: string; slice: Slice }>;
}

/** Names the rules and thresholds that made a stored result. */
export const fingerprintOf = (thresholds: Thresholds): string =>
  `${RULES_VERSION}-${shortHash(JSON.stringify(thresholds), 8)}`;

async function currentSlices(
  store: Store,
  { key }: ClusterRecord,
  thresholds: Thresholds,
  previous: Analysis | undefined,
  keep: (derived: Derived) => void,
): Promise<Analysis['slices']> {
  const [listed, stored] = await Promise.all([listSlices(store, key), previous ? [] : store.derived(key)]);
  const slices: Analysis['slices'] = new Map();
  for (const { span, changes } of listed) {
    const [name, stamp] = [`slice ${span.from}`, `${fingerprintOf(thresholds)} ${changes}`];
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

export async function analyse(
  store: Store,
  cluster: ClusterRecord,
  thresholds: Thresholds,
  earlier: Analysis | undefined,
  keep: (derived: Derived) => void,
): Promise<Analysis> {
  const previous =
    earlier?.cluster.epoch === cluster.epoch && earlier.cluster.revision <= cluster.revision ? earlier : undefined;
  const [added, inputs, slices] = await Promise.all([
    store.facts(cluster.key, previous?.cluster.revision ?? 0, cluster.revision),
    store.inputs(cluster.key),
    currentSlices(store, cluster, thresholds, previous, keep),
  ]);
  const imported: Fact = { kind: 'clock', basis: 'import', at: cluster.created, path: '', line: 1 };
  const facts = [...(previous?.facts ?? [imported]), ...added];
  const model = buildModel(facts);

  const inferred = [...model.snapshots.values()]
    .flatMap(inferWrites)
    .filter(({ at }) => !model.coverage.writes.some((span) => contains(span, at)));
  const contested = [...groupBy(inferred, ({ object }) => object)].filter(
    ([, writes]) => writes.length >= 4 && unique(writes.map(({ manager }) => manager)).length > 1,
  );
  const fields = groupBy(
    await store.fields(
      cluster.key,
      contested.map(([object]) => object),
    ),
    ({ object }) => object,
  );
  const seen = contested.flatMap(([object, writes]) =>
    scanWrites(object, writes, thresholds, fieldNamer(fields.get(object) ?? [])),
  );
  const sliced = [...slices.values()].map(({ slice }) => slice);
  model.episodes = joinEpisodes([
    ...sliced.flatMap(({ episodes }) => episodes),
    ...seen.filter(({ kind }) => kind === 'write-fight'),
  ]);

  const resources = unique([
    ...sliced.flatMap((slice) => slice.resources),
    ...[...model.snapshots.keys()].map((key) => parseKey(key).resource),
  ]);
  const shared = new Set(
    [...groupBy(resources, (resource) => resource.split('.')[0] ?? '')]
      .filter(([, same]) => same.length > 1)
      .map(([plural]) => plural),
  );
  return {
    cluster,
    model,
    naming: { subject: (object) => subjectOf(object, shared), operator: ownership(model) },
    inputs,
    inferred,
    facts,
    slices,
  };
}
