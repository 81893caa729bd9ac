// Trouble is normal while a cluster installs, so findings from that time are only for information.
import type { DraftFinding, RuleContext } from '../rule';
import type { Timed } from './bursts';
import { addCaveat } from './labelled-facts';

const markAsDuringInstall = (draft: DraftFinding): DraftFinding =>
  addCaveat({ ...draft, severity: 'info' }, 'This was during the install.', {
    label: 'Cluster',
    value: 'Was installing',
  });

/** The end of the install is often the newest time in saved objects. A fault that they still show has outlasted it. */
export const isEndOfData = ({ now, saveTimes }: RuleContext, at: number | null): boolean =>
  at === null || at === now || saveTimes.includes(at);

export function excuseIfDuringInstall(context: RuleContext, draft: DraftFinding): DraftFinding {
  const end = isEndOfData(context, draft.to) ? Number.MAX_VALUE : (draft.to ?? 0);
  return end <= context.installEnd && draft.severity !== 'info' ? markAsDuringInstall(draft) : draft;
}

/**
 * Judges the events after the install. Only if they give no finding does it judge all events, and then the finding is
 * only for information. Returns one finding or none.
 */
export function judgeAfterInstall<T extends Timed>(
  context: RuleContext,
  events: readonly T[],
  judge: (events: readonly T[]) => DraftFinding | null,
): DraftFinding[] {
  const afterInstall = events.filter(({ at }) => (at ?? Number.MAX_VALUE) > context.installEnd);
  const draft = judge(afterInstall);
  if (draft) return [draft];
  const withInstall = afterInstall.length < events.length ? judge(events) : null;
  return withInstall ? [markAsDuringInstall(withInstall)] : [];
}
