// Gives operators the conditions that only quotes show. A quote counts only for a time after the operator's own last
// word on the condition, and never as a transition.
import { uniq, uniqBy } from 'es-toolkit';
import { isFromObject, type ConditionStatus, type StatusFact } from '../../shared/domain/facts';
import {
  CORE_CONDITIONS,
  conditionIntervals,
  latestInterval,
  type ConditionInterval,
  type Operator,
} from '../../shared/domain/model';
import { CLAIMED_CONDITIONS, type Quote } from '../../shared/domain/quotes';
import { MAX_LISTING_SPREAD } from '../../shared/domain/simultaneity';
import { formatList } from '../../shared/format/values';
import { compareText, groupBy } from '../../shared/lib/lists';
import { SECOND, enclosingSpan } from '../../shared/lib/time';
import type { StatusFacts } from './build-subject';

const NO_LONGER_QUOTED = {
  status: 'Unknown',
  reason: '',
  message: 'The fault is no longer reported.',
  quote: undefined,
} as const;

/** Whether the quote can lead to a finding, for which its operator must be in the model. */
export const claimsFault = ({ state, isOver }: Quote): boolean =>
  state in CLAIMED_CONDITIONS || (state === 'overdue' && !isOver);

/**
 * A whole status, which has the versions too, shows even that a condition is missing. So does a row of `oc get co`, for
 * the conditions in its columns.
 */
function showsCondition(fact: StatusFact, type: string): boolean {
  const { conditions, versions, via } = fact;
  if (conditions.some((condition) => condition.type === type)) return true;
  if (!versions || !(isFromObject(fact) || via === 'text')) return false;
  return via !== 'text' || conditions.some(({ since }) => since) || CORE_CONDITIONS.some((core) => core.type === type);
}

/** Returns the quotes, or the parts of them, that are clearly newer than all that the operator shows of the condition. */
function listNewerQuotes(
  operator: Operator,
  facts: StatusFacts,
  type: string,
  quotes: readonly Quote[],
): readonly Quote[] {
  // A paste or a file that does not say when it was saved may be newer than any quote.
  const times = facts
    .filter((fact) => showsCondition(fact, type))
    .map(({ at, saved }) => at ?? (saved?.from ? saved.to : Infinity));
  if (times.length === 0) return quotes;
  const shownUntil = enclosingSpan([...times, latestInterval(operator, type)?.to])?.to ?? Infinity;
  return quotes
    .filter(({ to }) => (to ?? 0) > shownUntil + MAX_LISTING_SPREAD)
    .map((quote) => ({ ...quote, from: Math.max(quote.from ?? 0, shownUntil) }));
}

function toInterval(quote: Quote, status: ConditionStatus): ConditionInterval {
  const { reason, message, from, to, path, line, sentence, speaker } = quote;
  const timing = { from, to, age: null, precision: SECOND, changed: false, startUnknown: true, unseen: 0 } as const;
  return { status, reason, message, ...timing, path, line, quote: { sentence, speaker } };
}

/** `quotes` make the same claim, and are oldest first. Several sources may repeat it at the same time. */
function buildIntervals(quotes: readonly Quote[], status: ConditionStatus): ConditionInterval[] {
  const intervals: ConditionInterval[] = [];
  for (const quote of quotes) {
    const previous = intervals.at(-1);
    if (!previous || (quote.from ?? 0) > (previous.to ?? Infinity)) intervals.push(toInterval(quote, status));
    else {
      previous.to = quote.to ?? previous.to;
      if (!previous.message && quote.message) Object.assign(previous, { reason: quote.reason, message: quote.message });
    }
  }
  const last = intervals.at(-1);
  if (!last || quotes.some(({ isOver }) => !isOver)) return intervals;
  // Silence does not show that the operator recovered, nor when the fault ended.
  const after = last.to === null ? null : last.to + SECOND;
  return [...intervals, { ...last, ...NO_LONGER_QUOTED, from: after, to: after }];
}

/** `facts` and `quotes` are those about this operator. The quotes are oldest first. */
export function addQuotedConditions(operator: Operator, facts: StatusFacts, quotes: readonly Quote[]): Operator {
  const quoted = [...groupBy(quotes, ({ state }) => state)].flatMap(([state, own]) => {
    const claimed = CLAIMED_CONDITIONS[state];
    if (!claimed || latestInterval(operator, claimed.type)?.status === claimed.status) return [];
    const { type, status } = claimed;
    const added = buildIntervals(listNewerQuotes(operator, facts, type, own), status);
    return added.length > 0 ? { type, intervals: [...conditionIntervals(operator, type), ...added] } : [];
  });
  if (quoted.length === 0) return operator;
  const conditions = uniqBy([...quoted, ...operator.conditions], ({ type }) => type);
  return { ...operator, conditions: conditions.toSorted((a, b) => compareText(a.type, b.type)) };
}

/** Names the operators of which nothing is known but that an install or an update is waiting for them. */
export function describeTolerated(tolerated: readonly Quote[], operators: readonly Operator[]): string[] {
  const known = new Set(operators.map(({ name }) => name));
  const names = uniq(tolerated.flatMap(({ operator, isOver }) => (isOver || known.has(operator) ? [] : operator)));
  if (names.length === 0) return [];
  return [
    `An install or an update was still waiting for ${formatList(names.toSorted(), Infinity)}. That is normal while it runs, so it is not judged. Add the output of: oc get co`,
  ];
}
