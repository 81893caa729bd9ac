// Builds each ClusterOperator and the ClusterVersion, with their conditions and versions over time, from status facts
// and from quotes.
import { compact, partition, uniqBy } from 'es-toolkit';
import { isFromObject, type StatusFact, type UpdateHistoryEntry } from '../../shared/domain/facts';
import {
  MIN_OPERATORS_IN_FULL_LIST,
  type Captured,
  type ClusterModel,
  type Operator,
  type VersionInterval,
} from '../../shared/domain/model';
import { CLUSTER_OPERATORS, operatorKey, parseObjectKey } from '../../shared/domain/object-keys';
import { describeContradictions } from '../../shared/domain/outdated-quotes';
import type { Quote, QuoteFact } from '../../shared/domain/quotes';
import { listFoldedTimes, unfoldIfInterrupted } from '../../shared/domain/repeated-saves';
import { formatList } from '../../shared/format/values';
import { compareText, groupBy } from '../../shared/lib/lists';
import { MINUTE, enclosingSpan } from '../../shared/lib/time';
import { buildQuotes } from './build-quotes';
import { buildSubject, sortPreferringObjects, type StatusFacts } from './build-subject';
import { findKnownEnd } from './condition-timeline';
import type { Coverage, StatusCoverage } from './coverage';
import { addMetricUpdates } from './metric-updates';
import { addImpliedRecovery } from './implied-recovery';
import { estimateTime } from './observations';
import { addQuotedConditions, claimsFault, describeTolerated } from './quoted-operators';

/** Looks that follow each other this closely, as those of a loop that saves each minute, count as one that lasts. */
const MAX_PAUSE_IN_SERIES = 5 * MINUTE;

/** A version has no `lastTransitionTime`, so a saved object proves it only for the time at which it was saved. */
function* listTimesSeen(facts: StatusFacts): Generator<{ fact: Captured<StatusFact>; time: number | null }> {
  for (const fact of facts) {
    yield { fact, time: (fact.saved && Math.min(fact.saved.to, fact.deletedAt ?? Infinity)) ?? estimateTime(fact) };
    for (const time of listFoldedTimes(fact)) yield { fact, time };
  }
}

function buildVersionIntervals(facts: StatusFacts, coverage: StatusCoverage): VersionInterval[] {
  const intervals: VersionInterval[] = [];
  const sorted = sortPreferringObjects(unfoldIfInterrupted(facts.filter(({ versions }) => versions)));
  let seenUntil: number | null = null;
  for (const { fact, time } of listTimesSeen(sorted)) {
    const { versions: all = [], precision, path, line } = fact;
    const version = all.find(({ name }) => name === 'operator')?.version || null;
    const previous = intervals.at(-1);
    const from = time === null ? null : Math.max(time, previous?.from ?? 0);
    const to = from === null ? null : findKnownEnd(Math.max(from, fact.until ?? 0), fact, coverage);
    if (previous?.version === version) {
      if (from !== null && seenUntil !== null && from > seenUntil + MAX_PAUSE_IN_SERIES)
        (previous.unseen ??= []).push({ from: seenUntil, to: from });
      seenUntil = enclosingSpan([seenUntil, to])?.to ?? null;
      Object.assign(previous, { from: previous.from ?? from, to: to ?? previous.to, all });
      continue;
    }
    if (previous?.to != null && from !== null) previous.to = Math.max(previous.from ?? 0, Math.min(previous.to, from));
    intervals.push({ version, all, from, to, precision, path, line });
    seenUntil = to;
  }
  return intervals;
}

const buildOperator = (object: string, facts: StatusFacts, coverage: StatusCoverage): Operator => ({
  ...buildSubject(object, facts, coverage),
  versions: buildVersionIntervals(facts, coverage),
});

const compareObjects = (a: Operator, b: Operator): number => compareText(a.object, b.object);

function findUpdateHistory(folded: StatusFacts = []): UpdateHistoryEntry[] {
  const facts = unfoldIfInterrupted(folded);
  const withHistory = sortPreferringObjects(facts.filter(({ history, via }) => history?.length && via !== 'metric'));
  return addMetricUpdates((withHistory.findLast(isFromObject) ?? withHistory.at(-1))?.history ?? [], facts);
}

/** Finds names that are no ClusterOperator. A message may say `dns-operator`, the Deployment, where it means `dns`. */
function findMistakenNames(subjects: readonly Operator[], factsByObject: Map<string, StatusFacts>): string[] {
  const isFullList = subjects.filter(({ hasFullStatus }) => hasFullStatus).length >= MIN_OPERATORS_IN_FULL_LIST;
  const deploymentNames = new Set(subjects.map(({ name }) => `${name}-operator`));
  return subjects
    .filter(({ object }) => (factsByObject.get(object) ?? []).every(({ via }) => via === 'event' || via === 'log'))
    .map(({ name }) => name)
    .filter((name) => isFullList || deploymentNames.has(name));
}

/** Builds the operators that have no status of their own in the data, and of which a quote claims a fault. */
function buildOnlyQuoted(quotes: readonly Quote[], shown: readonly Operator[], findCoverage: Coverage['forObject']) {
  const shownNames = new Set(shown.map(({ name }) => name));
  const unshown = quotes.filter((quote) => claimsFault(quote) && !shownNames.has(quote.operator));
  return uniqBy(unshown.toReversed(), ({ operator }) => operator).map(({ operator, path, line }): Operator => {
    const object = operatorKey(operator);
    return { ...buildOperator(object, [], findCoverage(object)), path, line };
  });
}

export function buildOperators(
  facts: StatusFacts,
  quoteFacts: readonly Captured<QuoteFact>[],
  findCoverage: Coverage['forObject'],
  assumptions: Set<string>,
): Pick<ClusterModel, 'operators' | 'clusterVersion' | 'quotes' | 'installFailure'> {
  const factsByObject = groupBy(addImpliedRecovery(facts), ({ object }) => object);
  const subjects = [...factsByObject]
    .map(([object, objectFacts]) => buildOperator(object, objectFacts, findCoverage(object)))
    .toSorted(compareObjects);
  const isOperator = ({ object }: Operator): boolean => parseObjectKey(object).resource === CLUSTER_OPERATORS;
  const [shown, [version]] = partition(subjects, isOperator);
  const clusterVersion = version ? { ...version, history: findUpdateHistory(factsByObject.get(version.object)) } : null;
  const { quotes, tolerated, installFailure } = buildQuotes(quoteFacts, clusterVersion);
  const named = [...shown, ...buildOnlyQuoted(quotes, shown, findCoverage)].toSorted(compareObjects);
  const mistakenNames = findMistakenNames([...named, ...compact([version])], factsByObject);
  if (mistakenNames.length > 0) {
    const names = formatList(mistakenNames);
    assumptions.add(`Messages name ${names}, for which there is no ClusterOperator; they are not counted as one.`);
  }
  const quotesByName = groupBy(quotes, ({ operator }) => operator);
  const operators = named
    .filter(({ name }) => !mistakenNames.includes(name))
    .map((operator) =>
      addQuotedConditions(operator, factsByObject.get(operator.object) ?? [], quotesByName.get(operator.name) ?? []),
    );
  // A log of weeks has many faults that are long over. Only the installer's last word is worth a remark even so.
  const lastWords = quotes.filter(({ isOver, stage }) => !isOver || stage === 'install-failed');
  const contradictions = describeContradictions(lastWords, { operators, clusterVersion });
  for (const remark of [...contradictions, ...describeTolerated(tolerated, operators)]) assumptions.add(remark);
  return { operators, clusterVersion, quotes, installFailure };
}
