import type { StatusFact, UpdateHistoryEntry, WithSource } from '../../shared/domain/facts';
import type { ClusterModel, Operator, VersionInterval } from '../../shared/domain/model';
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';
import { formatList } from '../../shared/format/words';
import { compareText, groupBy } from '../../shared/lib/lists';
import { fromObject, inOrder, timeOf } from './stretches';
import { heldUntil, timelineOf, type Horizon } from './timeline';

type Status = WithSource<StatusFact>;

/** With this many operators seen as objects, the data is taken to hold them all. */
const FULL_LISTING = 10;

/** Objects come last among facts of one time, and facts with no time before them: the object wins. */
function chronological(facts: readonly Status[]): Status[] {
  const objects = inOrder(facts.filter(fromObject), (fact) => fact);
  const lastLook = objects.at(-1);
  const others = inOrder(
    facts.filter((fact) => !fromObject(fact)),
    (fact) => fact,
  );
  const isLater = (fact: Status): boolean => !lastLook || (lastLook.at !== null && (fact.at ?? 0) > lastLook.at);
  const firstTime = objects[0]?.at ?? Infinity;
  return [
    ...others.filter((fact) => !isLater(fact) && (fact.at ?? 0) < firstTime),
    ...objects,
    ...others.filter(isLater),
  ];
}

function versionsOf(facts: readonly Status[], horizon: Horizon): VersionInterval[] {
  const runs: VersionInterval[] = [];
  const looks = chronological(facts.filter(({ versions }) => versions));
  for (const fact of looks) {
    const { versions: all = [], path, line } = fact;
    const version = all.find(({ name }) => name === 'operator')?.version || null;
    const previous = runs.at(-1);
    const final = fact === looks.at(-1);
    const time = fact.via === 'object' && fact.at === null && final ? (horizon.savedAt ?? timeOf(fact)) : timeOf(fact);
    const from = time === null ? null : Math.max(time, previous?.from ?? 0);
    const to = from === null ? null : heldUntil(Math.max(from, fact.until ?? 0), fact, final, horizon);
    if (previous?.version === version)
      Object.assign(previous, { from: previous.from ?? from, to: to ?? previous.to, all });
    else {
      if (previous?.to != null && from !== null)
        previous.to = Math.max(previous.from ?? 0, Math.min(previous.to, from));
      runs.push({ version, all, from, to, path, line });
    }
  }
  return runs;
}

function operatorOf(object: string, facts: readonly Status[], horizon: Horizon): Operator {
  const looks = facts.flatMap((fact) => fact.conditions.map((condition) => ({ fact, condition })));
  const conditions = [...groupBy(looks, ({ condition }) => condition.type)]
    .map(([type, some]) => ({ type, intervals: timelineOf(some, horizon) }))
    .toSorted((a, b) => compareText(a.type, b.type));
  const { path = '', line = 1 } = chronological(facts).at(-1) ?? {};
  return {
    name: parseObjectKey(object).name,
    object,
    conditions,
    versions: versionsOf(facts, horizon),
    hasFullStatus: facts.some((fact) => fromObject(fact) || fact.conditions.some(({ since }) => since)),
    observations: facts
      .filter(({ at }) => at !== null)
      .toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0) || a.order - b.order),
    path,
    line,
  };
}

function historyOf(facts: readonly Status[]): UpdateHistoryEntry[] {
  const told = chronological(facts.filter(({ history }) => history?.length));
  return (told.findLast(fromObject) ?? told.at(-1))?.history ?? [];
}

export function operatorsOf(
  facts: readonly Status[],
  horizon: Horizon,
  assumptions: Set<string>,
): Pick<ClusterModel, 'operators' | 'clusterVersion'> {
  const groups = [...groupBy(facts, ({ object }) => object)].toSorted(([a], [b]) => compareText(a, b));
  const all = groups.map(([object, some]) => ({ operator: operatorOf(object, some, horizon), some }));
  const isOperator = ({ object }: Operator): boolean => parseObjectKey(object).resource === CLUSTER_OPERATORS;
  const names = new Set(all.map(({ operator }) => operator.name));
  const listed = all.filter(({ operator }) => operator.hasFullStatus).length >= FULL_LISTING;
  // Messages sometimes name an operator's deployment where they mean its ClusterOperator.
  const misnamed = all
    .filter(({ some }) => some.every(({ via }) => via === 'event' || via === 'log'))
    .map(({ operator }) => operator.name)
    .filter((name) => listed || (name.endsWith('-operator') && names.has(name.slice(0, -9))));
  if (misnamed.length > 0)
    assumptions.add(
      `Messages name ${formatList(misnamed)}, for which there is no ClusterOperator; they are not counted as one.`,
    );
  const release = all.find(({ operator }) => !isOperator(operator));
  return {
    operators: all
      .map(({ operator }) => operator)
      .filter((operator) => isOperator(operator) && !misnamed.includes(operator.name)),
    clusterVersion: release ? { ...release.operator, history: historyOf(release.some) } : null,
  };
}
