// Measures how long an update waited for each operator, from the ClusterVersion's messages such as "waiting on dns".
import { uniq, uniqBy } from 'es-toolkit';
import type { Evidence } from '../../../shared/domain/model';
import { findClaims } from '../../../shared/domain/operator-claims';
import { groupBy } from '../../../shared/lib/lists';
import { findGaps, mergeSpans, spanContains, totalDuration, type Span } from '../../../shared/lib/time';
import { cite } from '../common/citations';
import type { RuleContext } from '../rule';
import { listCompleteRecordings } from './progressing-records';

export interface OperatorWait {
  duration: number;
  evidence: Evidence[];
}

/** By the operator's name. Null if the data lacks some of the messages, so that any operator may have been awaited. */
export function measureWaits(context: RuleContext, update: Span): Map<string, OperatorWait> | null {
  const { clusterVersion } = context;
  if (!clusterVersion || findGaps(listCompleteRecordings(context, clusterVersion), update).length > 0) return null;
  const records = clusterVersion.observations.flatMap((fact) => {
    const message = fact.conditions.find(({ type }) => type === 'Progressing')?.message;
    const { at, until = 0 } = fact;
    return message && at !== null && spanContains(update, at) ? { fact, message, at, until } : [];
  });
  const waits = records.flatMap(({ fact, message, at, until }, index) => {
    // A message holds until the next one, unless the CI monitor says for how long it held.
    const to = until > at ? until : (records[index + 1]?.at ?? update.to);
    const evidence = cite(fact, at, `clusterversion/version Progressing: ${message}`);
    return uniq(findClaims(message).map(({ operator }) => operator)).map((name) => ({ name, from: at, to, evidence }));
  });
  // Older versions of the CI monitor record a message only when the status changes, and so name no operator.
  if (waits.length === 0) return null;
  const summarise = (own: typeof waits): OperatorWait => ({
    duration: totalDuration(mergeSpans(own)),
    evidence: uniqBy(own, ({ from }) => from).map(({ evidence }) => evidence),
  });
  return new Map([...groupBy(waits, ({ name }) => name)].map(([name, own]) => [name, summarise(own)]));
}
