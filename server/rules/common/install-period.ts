// Trouble is normal while a cluster installs, so findings from that time are only for information.
import { clipEpisode, type Episode } from '../../../shared/domain/model';
import { ALL_TIME } from '../../../shared/lib/time';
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
  return judgeInTurn(afterInstall, afterInstall.length < events.length ? events : null, judge);
}

/** Like `judgeAfterInstall`, with no object made for each of an episode's repetitions. */
export function judgeEpisodeAfterInstall<Detail>(
  context: RuleContext,
  episode: Episode<Detail>,
  judge: (repetitions: Pick<Episode, 'times' | 'durations'>) => DraftFinding | null,
): DraftFinding[] {
  const afterInstall = clipEpisode(episode, { ...ALL_TIME, from: context.installEnd + 1 });
  return judgeInTurn(afterInstall, afterInstall.times.length < episode.times.length ? episode : null, judge);
}

function judgeInTurn<T>(afterInstall: T, all: T | null, judge: (data: T) => DraftFinding | null): DraftFinding[] {
  const draft = judge(afterInstall);
  if (draft) return [draft];
  const withInstall = all && judge(all);
  return withInstall ? [markAsDuringInstall(withInstall)] : [];
}
