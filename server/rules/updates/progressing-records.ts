// Says whether data proves that Progressing did not change. A source that may miss a change proves no such thing.
import type { Operator } from '../../../shared/domain/model';
import { findGaps, intersectSpans, spanContains, type Span } from '../../../shared/lib/time';
import type { RuleContext } from '../rule';

/**
 * When the CI monitor, a live watch or an audit log with bodies recorded every change of the operator's status. Not
 * every operator reports its changes in events or in its log, and a metric or a table is only a sample.
 */
export function listCompleteRecordings(context: RuleContext, { observations, watched }: Operator): Span[] {
  const isAudited = observations.some(({ via }) => via === 'audit');
  const audited = isAudited ? intersectSpans(watched, context.writeCoverage['kube-apiserver']) : [];
  return [...context.unnamedOperatorCoverage, ...context.coverage.watch, ...audited];
}

/** From each `lastTransitionTime` of Progressing to the time at which the object still had it. */
const listUnchangedSpans = ({ observations }: Operator): Span[] =>
  observations.flatMap(({ at, conditions }) => {
    const since = conditions.find(({ type }) => type === 'Progressing')?.since;
    return since === undefined || at === null ? [] : { from: since, to: at };
  });

/** Whether every change of the operator's Progressing in the span is in the data. */
export function showsEveryChange(context: RuleContext, operator: Operator, span: Span): boolean {
  const unchanged = listUnchangedSpans(operator);
  // A `lastTransitionTime` dates only the last change, so only a recording can show what came just before it.
  const recordings = listCompleteRecordings(context, operator);
  const fromKnownState = unchanged.filter(
    ({ from }) => from <= span.from || recordings.some((own) => spanContains(own, from)),
  );
  return findGaps([...recordings, ...fromKnownState], span).length === 0;
}
