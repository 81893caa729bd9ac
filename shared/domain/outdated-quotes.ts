// Compares quotes with what their operators show themselves, and says where the two disagree.
import { uniq } from 'es-toolkit';
import { formatList } from '../format/values';
import { groupBy } from '../lib/lists';
import { latestInterval, type ClusterModel, type Operator } from './model';
import { CLAIMED_CONDITIONS, describeSpeaker, type Quote } from './quotes';

/** What a quote says, what the operator shows instead, and until when it is known to have shown that. */
interface Contradiction {
  claimed: string;
  shown: string;
  shownUntil: number | null;
}

type Cluster = Pick<ClusterModel, 'operators' | 'clusterVersion'>;

function compareVersion({ state, stage }: Quote, operator: Operator, cluster: Cluster): Contradiction | null {
  const { version, to: shownUntil = null } = operator.versions.at(-1) ?? {};
  if (!version) return null;
  // An install has no earlier version, so any version is the one that it waited for.
  if (state === 'at-other-version' && stage === 'install-failed')
    return { claimed: 'still updating', shown: `version ${version}`, shownUntil };
  const isAtTarget = version === cluster.clusterVersion?.versions.at(-1)?.version;
  return state === 'overdue' && isAtTarget
    ? { claimed: 'slow to update', shown: `version ${version}`, shownUntil }
    : null;
}

export function findContradiction(quote: Quote, cluster: Cluster): Contradiction | null {
  const operator = cluster.operators.find(({ name }) => name === quote.operator);
  if (!operator) return null;
  const condition = CLAIMED_CONDITIONS[quote.state];
  if (!condition) return compareVersion(quote, operator, cluster);
  const own = latestInterval(operator, condition.type);
  if (own?.status !== condition.healthyStatus) return null;
  return { claimed: condition.words, shown: `${condition.type}=${own.status}`, shownUntil: own.to };
}

function describeAge({ to }: Quote, { shownUntil }: Contradiction): string {
  if (to === null || shownUntil === null || to === shownUntil) return 'The message may be older than that status.';
  return to < shownUntil
    ? 'The message is older than that status.'
    : 'The message is newer than that status, so check it with `oc get co`.';
}

/** Returns one text for all the operators of which the same can be said. */
export function describeContradictions(quotes: readonly Quote[], cluster: Cluster): string[] {
  const contradicted = quotes.flatMap((quote) => {
    const contradiction = findContradiction(quote, cluster);
    if (!contradiction) return [];
    return {
      ...contradiction,
      operator: quote.operator,
      speaker: describeSpeaker(quote),
      age: describeAge(quote, contradiction),
    };
  });
  const groups = groupBy(contradicted, ({ speaker, claimed, shown, age }) => [speaker, claimed, shown, age].join(' '));
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const names = uniq(group.map(({ operator }) => operator));
    const shows = names.length === 1 ? 'the operator itself shows' : 'the operators themselves show';
    return `${first.speaker} calls ${formatList(names, Infinity)} ${first.claimed}, but ${shows} ${first.shown}. ${first.age}`;
  });
}
