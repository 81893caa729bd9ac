// Gives operators the conditions that only quotes show. A quote never changes one that the operator shows itself, and
// it never counts as a transition.
import { uniq } from 'es-toolkit';
import { CORE_CONDITIONS, type ConditionInterval, type Operator } from '../../shared/domain/model';
import { CLAIMED_CONDITIONS, type Quote } from '../../shared/domain/quotes';
import type { ConditionStatus } from '../../shared/domain/facts';
import { formatList } from '../../shared/format/values';
import { compareText, groupBy } from '../../shared/lib/lists';
import { SECOND } from '../../shared/lib/time';

const NO_LONGER_QUOTED = {
  status: 'Unknown',
  reason: '',
  message: 'The fault is no longer reported.',
  quote: undefined,
} as const;

/** Whether the quote can lead to a finding, for which its operator must be in the model. */
export const claimsFault = ({ state, isOver }: Quote): boolean =>
  state in CLAIMED_CONDITIONS || (state === 'overdue' && !isOver);

/** An object shows even that a condition is missing. So does a row of `oc get co`, for the conditions in its columns. */
function showsCondition({ conditions, hasFullStatus, versions }: Operator, type: string): boolean {
  const isInTable = versions.length > 0 && CORE_CONDITIONS.some((core) => core.type === type);
  return hasFullStatus || isInTable || conditions.some((condition) => condition.type === type);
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

/** `quotes` are those about this operator, oldest first. */
export function addQuotedConditions(operator: Operator, quotes: readonly Quote[]): Operator {
  const quoted = [...groupBy(quotes, ({ state }) => state)].flatMap(([state, own]) => {
    const claimed = CLAIMED_CONDITIONS[state];
    if (!claimed || showsCondition(operator, claimed.type)) return [];
    return { type: claimed.type, intervals: buildIntervals(own, claimed.status) };
  });
  if (quoted.length === 0) return operator;
  return {
    ...operator,
    conditions: [...operator.conditions, ...quoted].toSorted((a, b) => compareText(a.type, b.type)),
  };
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
