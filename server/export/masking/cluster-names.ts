// Collects all that a cluster's data says about names. A document may have a name without the record that explains it.
import { compact, uniq } from 'es-toolkit';
import type { WriteFilter } from '../../../shared/api/routes';
import type { FactContent } from '../../../shared/domain/facts';
import type { Writer } from '../../../shared/domain/writes/writers';
import { ALL_TIME } from '../../../shared/lib/time';
import type { ClusterAnalysis } from '../../evaluate/cluster-analysis';
import { NAMED_PLURALS, NODE_LEASE_NAMESPACE } from './named-objects';

/** The properties have the names that give them their roles in `field-roles.ts`. */
export interface ClusterNames {
  objects: string[];
  writers: Writer[];
  authors: string[];
  paths: string[];
  messages: string[];
}

/** The highest limit that Trino takes for sorted rows. */
const NO_LIMIT = 2 ** 31 - 1;
const NAMED_OBJECT_FILTERS: WriteFilter[] = [
  { resource: NAMED_PLURALS.join(' '), heartbeats: true },
  { namespace: `=${NODE_LEASE_NAMESPACE}`, heartbeats: true },
];

function listMessages(fact: FactContent): string[] {
  const toMessages = (items: readonly { message: string }[] = []): string[] => items.map(({ message }) => message);
  if (fact.kind === 'status') return toMessages(fact.conditions);
  if (fact.kind === 'snapshot') return [...toMessages(fact.conditions), ...toMessages(fact.phases)];
  if (fact.kind === 'quote') return compact([...toMessages(fact.claims), fact.failure]);
  if (fact.kind === 'excerpt') return fact.lines;
  if (fact.kind === 'context') return [fact.detail];
  return 'message' in fact ? [fact.message] : [];
}

/** It covers all times, whatever the document's window. */
export async function collectClusterNames(analysis: ClusterAnalysis): Promise<ClusterNames> {
  const { store, cluster, model, inputs, facts } = analysis;
  const [writers, ...written] = await Promise.all([
    store.countWritesPerWriter(cluster.key, ALL_TIME, { heartbeats: true }),
    ...NAMED_OBJECT_FILTERS.map((filter) =>
      store.groupWrites(cluster.key, ALL_TIME, filter, 'object', 'key', NO_LIMIT),
    ),
  ]);
  const objects = [
    ...[...model.subjects.values()].flatMap(({ object, details }) => [object, details.node]),
    ...model.snapshots.keys(),
    ...[...model.notes, ...model.context].map(({ object }) => object),
    ...written.flat().map(({ key }) => key),
  ];
  return {
    objects: uniq(compact(objects)),
    writers: [...writers, ...model.countedHours.flatMap(({ counts }) => counts)],
    authors: uniq(compact(cluster.pins.map(({ author }) => author))),
    paths: inputs.map(({ path }) => path),
    messages: uniq(facts.flatMap(listMessages)),
  };
}
