// Turns what one kind of source saw of one condition into stretches of unchanged status.
import type { Condition, ConditionStatus, SourceLocation, StatusFact, WithSource } from '../../shared/domain/facts';
import { compareText, groupBy } from '../../shared/lib/lists';
import { SECOND } from '../../shared/lib/time';

export interface Look {
  fact: WithSource<StatusFact>;
  condition: Condition;
}

export interface Stretch extends SourceLocation {
  status: ConditionStatus;
  reason: string;
  message: string;
  start: number;
  /** The last time at which it is known to have held. */
  seen: number;
  precision: number;
  /** `lastTransitionTime`, where an object gave it. */
  since?: number;
  /** The source reported the change that began it. */
  reported: boolean;
  /** Known only because the next change names it as the earlier status. */
  implied: boolean;
  /** The source was still watching when the next stretch began. */
  bridged: boolean;
  unseen: number;
  auditId?: string;
  /** The fact that saw it last. */
  last: StatusFact;
}

/** A saved object has no time of its own, but it is no older than its newest condition. */
export const timeOf = (fact: StatusFact): number | null =>
  fact.at ??
  (fact.conditions.some(({ since }) => since) ? Math.max(...fact.conditions.map(({ since = 0 }) => since)) : null);

export const fromObject = ({ via }: StatusFact): boolean => via === 'object' || via === 'audit' || via === 'watch';

/** `resourceVersion` orders objects where all have one: their times are whole seconds at best. */
export function inOrder<T>(items: readonly T[], factOf: (item: T) => WithSource<StatusFact>): T[] {
  const versioned = items.every((item) => fromObject(factOf(item)) && factOf(item).order > 0);
  return items.toSorted((left, right) => {
    const [a, b] = [factOf(left), factOf(right)];
    const byTime = (timeOf(a) ?? 0) - (timeOf(b) ?? 0);
    if (versioned) return a.order - b.order || byTime || compareText(a.via, b.via);
    const byPlace = a.at === null && b.at === null ? (b.ago ?? 0) - (a.ago ?? 0) || compareText(a.path, b.path) : 0;
    return byTime || byPlace || a.order - b.order;
  });
}

/** Changes within one second come in any order; each names the status before it, so they can be chained. */
function chained(looks: readonly Look[]): Look[] {
  const ordered: Look[] = [];
  for (const group of groupBy(looks, ({ fact }) => fact.at).values()) {
    if (group.every(({ condition }) => !condition.change?.before)) {
      for (const look of group) ordered.push(look);
      continue;
    }
    // The same event may have been saved twice, with different counts.
    const left = [
      ...groupBy(group, ({ condition }) => `${condition.change?.before} ${condition.status}`).values(),
    ].flatMap((same) =>
      [...groupBy(same, ({ condition }) => condition.message).values()].flatMap((copies) => copies.slice(-1)),
    );
    while (left.length > 0) {
      const present = ordered.at(-1)?.condition.status;
      const opens = ({ condition }: Look): boolean =>
        !condition.change || !left.some((other) => other.condition.status === condition.change?.before);
      const next = left.findIndex((look) => (present ? look.condition.change?.before === present : opens(look)));
      ordered.push(...left.splice(Math.max(0, next), 1));
    }
  }
  return ordered;
}

function startOf(
  { fact, condition: { since, age } }: Look,
  previous: Stretch | undefined,
): { start: number; precision: number } {
  const at = timeOf(fact) ?? 0;
  const earliest = previous?.seen ?? 0;
  if (since === undefined) return { start: Math.max(earliest, at - (age ?? 0)), precision: fact.precision };
  // The write or watch event that brought the change dates it better than a whole second does.
  if (fact.at !== null && fact.via !== 'object' && at >= since && at - since < 2 * SECOND)
    return { start: Math.max(earliest, at), precision: 1 };
  // Some operators change a status and leave its time alone.
  const stale = previous && since < earliest - SECOND;
  return { start: Math.max(earliest, stale ? at : since), precision: SECOND };
}

export function stretchesOf(looks: readonly Look[]): Stretch[] {
  const stretches: Stretch[] = [];
  const sorted = inOrder(looks, ({ fact }) => fact);
  for (const look of sorted.some(({ condition }) => condition.change?.before) ? chained(sorted) : sorted) {
    const { fact, condition } = look;
    const { status, reason, message, since, change } = condition;
    const seen = fact.until ?? timeOf(fact) ?? 0;
    const previous = stretches.at(-1);
    const renewed = since !== undefined && previous?.since !== undefined && since > previous.since;
    const unbroken =
      fact.via !== 'metric' || (previous !== undefined && (fact.at ?? 0) - previous.seen < 2 * fact.precision);
    if (previous?.status === status && !renewed && !change?.before && unbroken) {
      Object.assign(previous, {
        seen: Math.max(previous.seen, seen),
        last: fact,
        reason: reason || previous.reason,
        message: message || previous.message,
      });
      continue;
    }
    const { start, precision } = startOf(look, previous);
    const base = {
      path: fact.path,
      line: fact.line,
      auditId: fact.auditId,
      start,
      precision,
      bridged: false,
      last: fact,
    };
    const missed = change?.before !== undefined && change.before !== previous?.status;
    if (previous)
      previous.bridged = change
        ? !missed
        : fact.via === 'metric'
          ? unbroken
          : fact.until !== undefined && previous.last.batch === fact.batch;
    if (missed && change.before) {
      stretches.push({
        ...base,
        status: change.before,
        reason: '',
        message: '',
        seen: start,
        reported: false,
        implied: true,
        unseen: 0,
      });
    }
    stretches.push({
      ...base,
      status,
      reason,
      message,
      since,
      seen: Math.max(start, seen),
      reported: Boolean(change),
      implied: false,
      unseen: change?.repeats ?? 0,
    });
  }
  return stretches;
}
