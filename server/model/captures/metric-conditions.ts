// Decides what the conditions that were read from Prometheus prove, however many queries cover the same time.
import type { StatusFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import { groupBy } from '../../../shared/lib/lists';
import { findGaps, mergeSpans, type Span } from '../../../shared/lib/time';

type MetricFact = Captured<StatusFact>;

/** The reason with which cluster_operator_up is 0 for an operator that reports no Available condition. */
const NO_AVAILABLE_CONDITION = 'NoAvailableCondition';

const isMetricCondition = (fact: CapturedFact): fact is MetricFact =>
  fact.kind === 'status' && fact.via === 'metric' && fact.conditions.length > 0;

const getSpan = ({ at, until }: MetricFact): Span => ({ from: at ?? 0, to: until ?? at ?? 0 });

/** Returns the parts of the fact that lie outside `covered`. Each begins and ends at one of its samples. */
function keepSamplesOutside(fact: MetricFact, covered: readonly Span[]): MetricFact[] {
  const { precision: step } = fact;
  const { from, to } = getSpan(fact);
  // A gap shares its ends with the spans around it, so it is sought a little beyond the fact, and its ends are left out.
  return findGaps(covered, { from: from - 1, to: to + 1 }).flatMap((gap) => {
    const at = from + Math.ceil((gap.from + 1 - from) / step) * step;
    const until = gap.to > to ? to : from + Math.floor((gap.to - 1 - from) / step) * step;
    return at <= until ? { ...fact, at, until } : [];
  });
}

export function markMissingCondition(fact: CapturedFact): CapturedFact {
  if (!isMetricCondition(fact) || fact.conditions[0]?.reason !== NO_AVAILABLE_CONDITION) return fact;
  return { ...fact, conditions: [{ ...fact.conditions[0], status: 'Unknown' }] };
}

/** A query with a longer step misses short states and dates the others late, so it counts only where it is alone. */
export function preferFinerMetrics(facts: readonly CapturedFact[]): readonly CapturedFact[] {
  const byCondition = groupBy(facts.filter(isMetricCondition), (fact) => `${fact.object} ${fact.conditions[0]?.type}`);
  const parts = new Map<CapturedFact, MetricFact[]>();
  for (const own of byCondition.values()) {
    let covered: Span[] = [];
    for (const [step, sameStep] of [...groupBy(own, ({ precision }) => precision)].toSorted(([a], [b]) => a - b)) {
      if (covered.length > 0) for (const fact of sameStep) parts.set(fact, keepSamplesOutside(fact, covered));
      covered = mergeSpans([...covered, ...sameStep.map((fact) => ({ ...getSpan(fact), slack: step }))]);
    }
  }
  return parts.size > 0 ? facts.flatMap((fact) => parts.get(fact) ?? fact) : facts;
}
