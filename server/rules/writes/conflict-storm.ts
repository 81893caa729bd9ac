import { uniq } from 'es-toolkit';
import type { Evidence } from '../../../shared/domain/evidence';
import { conditionIntervals } from '../../../shared/domain/model';
import { isHeartbeatObject, parseObjectKey } from '../../../shared/domain/object-keys';
import { distinctWriterNames, writerKey, type Writer } from '../../../shared/domain/writers';
import { formatDuration } from '../../../shared/format/times';
import { formatCount, formatList } from '../../../shared/format/words';
import { compareText, groupBy } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/spans';
import { MINUTE, SECOND } from '../../../shared/lib/time';
import {
  crowded,
  episodesOf,
  getCommand,
  noteProof,
  preferSettled,
  rule,
  soloEpisode,
  type Context,
  type Draft,
} from '../rule';

const limits = { conflicts: 10, minutes: 10, newMinutes: 2 };

interface Conflict {
  at: number | null;
  writer?: Writer;
  /** A create that found the object there: many controllers ask that way. */
  exists?: boolean;
}

function stormOf(
  context: Context,
  object: string,
  conflicts: Conflict[],
  proofs: Evidence[],
  given: typeof limits,
): Draft[] {
  const sorted = conflicts.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const stormIn = (some: readonly Conflict[]): Conflict[] =>
    crowded(
      some.map(({ at }) => at ?? 0),
      given.conflicts,
      given.minutes * MINUTE,
    ).flatMap((index) => some[index] ?? []);
  return preferSettled(
    context,
    sorted,
    ({ at }) => at,
    (some) => {
      const stale = stormIn(some.filter(({ exists }) => !exists));
      const storm = stale.length > 0 ? stale : stormIn(some);
      if (storm.length === 0) return null;
      const [from = null, to = null] = [storm[0]?.at, storm.at(-1)?.at];
      const writers = uniq(storm.flatMap(({ writer }) => writer ?? [])).toSorted((a, b) =>
        compareText(writerKey(a), writerKey(b)),
      );
      const length = from === null || to === null ? 0 : to - from;
      const by = writers.length > 0 ? ` by ${formatList(uniq(distinctWriterNames(writers)))}` : '';
      const inside = proofs.filter(({ at }) => (at ?? 0) >= (from ?? 0));
      // Controllers race to set a new object up. If that ended, it is no storm.
      const created = context.snapshots.get(object)?.at(-1)?.created ?? Infinity;
      const settling =
        from !== null &&
        from >= created &&
        (to ?? 0) - created <= given.newMinutes * MINUTE &&
        (context.now ?? 0) - created > given.newMinutes * MINUTE;
      return {
        object,
        severity: stale.length > 0 && !settling ? 'warning' : 'info',
        confidence: from === null ? 'likely' : 'proven',
        actors: uniq(writers.map(({ user, manager }) => user || manager)),
        from,
        to,
        count: storm.length,
        summary: `${formatCount(storm.length, 'write')} to ${context.subject(object)}${by} were refused ${stale.length > 0 ? 'as conflicts' : 'because it already exists'}${from === null ? '' : ` in ${formatDuration(length)}`}${settling ? ', just after it was created' : ''}.`,
        nextStep: `A writer works from a stale copy, or races with another. See who else writes it: ${getCommand(object, '-o yaml --show-managed-fields')}`,
        needs:
          writers.length > 0
            ? {
                signal: 'writes',
                seconds: Math.max(60, Math.round((length * given.conflicts) / storm.length / SECOND)),
              }
            : { signal: 'notes', seconds: 0 },
        proofs: inside.length > 0 ? inside : proofs,
      };
    },
  );
}

/** People who see a few conflicts beside an outage take them for its cause, so these are named and put in proportion. */
function besideOutage(context: Context, object: string, conflicts: number, proofs: Evidence[]): Draft[] {
  const operator = context.operators.find(({ name }) => name === context.operator(object)) ?? null;
  const down = conditionIntervals(operator, 'Available').some(
    ({ status, to }) => status === 'False' && (to ?? Number.MAX_VALUE) > context.settledAt,
  );
  if (!operator || !down) return [];
  return [
    {
      object,
      severity: 'info',
      confidence: 'suspected',
      ...(enclosingSpan(proofs.map(({ at }) => at)) ?? { from: null, to: null }),
      count: conflicts,
      summary: `A log shows ${formatCount(conflicts, 'update conflict')} on ${context.subject(object)}, too few or too far apart for a storm. That alone does not explain the outage of ${operator.name}.`,
      nextStep: `See who else writes it: ${getCommand(object, '-o yaml --show-managed-fields')}`,
      needs: { signal: 'notes', seconds: 0 },
      proofs,
    },
  ];
}

export const conflictStorm = rule({
  kind: 'conflict-storm',
  explanation:
    'Writes to one object keep being refused because it changed in the meantime. A few conflicts are normal; retries should end them.',
  signal: 'writes',
  limits,
  scan(writes, given) {
    const refused = writes.filter(({ code }) => code === 409);
    if (refused.length < given.conflicts) return [];
    return [...groupBy(refused, (write) => `${write.verb === 'create'} ${writerKey(write)}`).values()].map((some) =>
      soloEpisode(some, some[0]?.verb === 'create' ? 'exists' : 'stale'),
    );
  },
  judge(context, given) {
    const audited = [...episodesOf(context, 'conflict-storm')].flatMap(([object, some]) => {
      const conflicts = some.flatMap(({ times: beats, writers: [writer], form }) =>
        beats.map((at) => ({ at, writer, exists: form === 'exists' })),
      );
      return stormOf(
        context,
        object,
        conflicts,
        some.flatMap(({ evidence: proofs }) => proofs),
        given,
      );
    });
    // A conflict shows in both the audit log and the writer's log, so the two are never added up.
    const lines = context.notes.filter(
      ({ topic, object }) =>
        topic === 'conflict' && !isHeartbeatObject(parseObjectKey(object).resource, parseObjectKey(object).name),
    );
    const logged = [...groupBy(lines, ({ object }) => object)]
      .filter(([object]) => !audited.some((draft) => draft.object === object))
      .flatMap(([object, notes]) => {
        // Of a merged event, the newest copy has the count. Spread evenly, its repeats are as thin as they can have been.
        const latest = [
          ...groupBy(notes, (note) => (note.first === undefined ? note : `${note.first} ${note.message}`)).values(),
        ].flatMap((copies) => copies.slice(-1));
        const conflicts = latest.flatMap(({ at, first = at, count: repeats }) => {
          const times = Math.min(repeats, 10_000);
          return Array.from({ length: times }, (_, index) => ({
            at: at === null || first === null ? null : Math.round(at - ((at - first) * index) / Math.max(1, times - 1)),
          }));
        });
        const proofs = latest.map(noteProof);
        const storm = stormOf(context, object, conflicts, proofs, given);
        return storm.length > 0 ? storm : besideOutage(context, object, conflicts.length, proofs);
      });
    return [...audited, ...logged];
  },
});
