// Makes findings say where they rest on a quote, and where the operators contradict one.
import type { SourceLocation } from '../../../shared/domain/facts';
import { conditionIntervals, findSubject, type Evidence } from '../../../shared/domain/model';
import { describeContradictions } from '../../../shared/domain/outdated-quotes';
import type { ClaimedState } from '../../../shared/domain/operator-claims';
import { describeSpeaker, type Quote } from '../../../shared/domain/quotes';
import type { DraftFinding, RuleContext } from '../rule';
import { cite, formatReasonAndMessage } from './citations';
import { addCaveat } from './labelled-facts';

export const citeQuote = (quote: Quote): Evidence => cite(quote, quote.to, quote.sentence);

/** The latest quote that makes this claim about the operator, unless its source has since stopped making it. */
export const findCurrentQuote = ({ quotes }: RuleContext, name: string, state: ClaimedState): Quote | undefined =>
  quotes.findLast((quote) => quote.operator === name && quote.state === state && !quote.isOver);

const locate = ({ path, line }: SourceLocation): string => `${path}:${line}`;

/** A quote says the same of a condition that is Unknown or missing, so this is only likely. */
export function markIfQuoted(context: RuleContext, draft: DraftFinding): DraftFinding {
  if (!draft.condition) return draft;
  const intervals = conditionIntervals(findSubject(context, draft.object) ?? null, draft.condition.type);
  const quotedByLine = new Map(intervals.filter(({ quote }) => quote).map((interval) => [locate(interval), interval]));
  const lastQuote = draft.evidence.map((record) => quotedByLine.get(locate(record))).findLast(Boolean)?.quote;
  if (!lastQuote) return draft;
  const evidence = draft.evidence.map((record) => {
    const interval = quotedByLine.get(locate(record));
    if (!interval?.quote) return record;
    const { quote, reason, message, to } = interval;
    return cite(interval, to, quote.sentence + formatReasonAndMessage(reason, message));
  });
  const speaker = describeSpeaker(lastQuote);
  return addCaveat(
    { ...draft, confidence: 'likely', evidence },
    `${speaker} says so; the operator's own condition is ${intervals[0]?.quote ? 'not in the data' : 'older'}.`,
    { label: 'Reported by', value: speaker, note: 'not the operator itself' },
  );
}

/** For a finding that repeats the message of the ClusterVersion's condition. */
export function addContradictions(context: RuleContext, draft: DraftFinding): DraftFinding {
  const quotes = context.quotes.filter(({ conditionType }) => conditionType && conditionType === draft.condition?.type);
  const contradictions = describeContradictions(quotes, context);
  if (contradictions.length === 0) return draft;
  const fact = { label: 'Message', value: 'Contradicted', note: "by an operator's own status" };
  return addCaveat(draft, contradictions.join(' '), fact);
}
