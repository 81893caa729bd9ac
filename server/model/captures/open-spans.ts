// The CI monitor ends a span when its condition recovers, and also when the monitor stops. The two look alike, and its
// filtered timelines may have nothing else that lasts to the end, so only the whole capture can tell them apart.
import type { CoverageFact, StatusFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND, enclosingSpan } from '../../../shared/lib/time';

/** The monitor draws some instants a second long, so those may end just after it has stopped. */
const MAX_OVERHANG = SECOND;
const ASSUMED_RECOVERY =
  'Some CI intervals do not show when the monitor stopped. Their last span is taken to end in a recovery, but may only end with the run.';

const isFromMonitor = (fact: CapturedFact): fact is Captured<StatusFact> =>
  fact.kind === 'status' && (fact.via === 'monitor' || fact.via === 'span');

/** The reader derives the status after a span, which unlike the span itself has no end. */
const isAfterSpan = ({ via, until, conditions }: StatusFact): boolean =>
  via === 'span' && until === undefined && conditions.some(({ reason, message }) => !reason && !message);

/** Unlike events and metrics, the monitor says exactly when it ran. */
const isMonitorRun = (fact: CapturedFact): fact is Captured<CoverageFact> =>
  fact.kind === 'coverage' && fact.signal === 'conditions' && fact.slack === 0;

const describeMoment = ({ object, at, conditions }: StatusFact): string =>
  `${object} ${conditions[0]?.type} ${conditions[0]?.status} ${Math.floor((at ?? 0) / SECOND)}`;

/** Takes the facts of one capture, and leaves out each recovery after which the monitor recorded nothing more. */
export function dropUnprovenRecoveries(facts: readonly CapturedFact[], assumptions: Set<string>) {
  const monitored = facts.filter(isFromMonitor);
  if (!monitored.some(isAfterSpan)) return facts;
  const runs = facts.filter(isMonitorRun);
  const recorded = new Set(monitored.filter(({ via }) => via === 'monitor').map(describeMoment));
  const unproven = new Set<CapturedFact>();
  for (const file of groupBy(monitored, ({ path }) => path).values()) {
    const { from = 0, to = 0 } = enclosingSpan(file.flatMap(({ at, until }) => [at, until])) ?? {};
    const last = file.filter((fact) => isAfterSpan(fact) && fact.at === to && !recorded.has(describeMoment(fact)));
    // A capture may hold several runs, one after the other.
    const ownRuns = runs.filter((run) => run.from <= to && (run.to >= from || run.path === file[0]?.path));
    if (last.length === 0 || ownRuns.some((run) => run.to > to + MAX_OVERHANG)) continue;
    // People quote a few spans without the rest of their run, and nearly all such spans did end.
    if (ownRuns.length === 0) assumptions.add(ASSUMED_RECOVERY);
    else for (const fact of last) unproven.add(fact);
  }
  return facts.filter((fact) => !unproven.has(fact));
}
