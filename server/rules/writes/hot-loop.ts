import { findNoOpWrites } from '../../../shared/domain/body-shapes';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import { writerKey, writerName } from '../../../shared/domain/writers';
import { formatDuration } from '../../../shared/format/times';
import { formatCount } from '../../../shared/format/words';
import { differences, groupBy, lowerMedian } from '../../../shared/lib/lists';
import { MINUTE, SECOND } from '../../../shared/lib/time';
import { crowded, getCommand, noteProof, preferSettled, rule, soloEpisode, type Context, type Draft } from '../rule';

const limits = { writes: 20, minutes: 5, slowWrites: 10, rewrites: 3 };

/** Writes by which one writer returns an object to the state before its own last write. */
function selfUndone(writes: readonly Write[]): Write[] {
  // Status and scale follow the world, which may well go back and forth.
  const own = writes.filter((write) => isAccepted(write) && write.subresource === '');
  return own.filter((write, index) => {
    const [before, between] = [own[index - 2], own[index - 1]];
    return (
      write.shape &&
      write.shape === before?.shape &&
      between &&
      between.shape !== write.shape &&
      writerKey(between) === writerKey(write)
    );
  });
}

function fromWrites(context: Context, given: typeof limits): Draft[] {
  return context.episodes
    .filter(({ kind }) => kind === 'hot-loop')
    .flatMap(({ object, writers: [writer], times: beats, evidence: proofs }) =>
      preferSettled(
        context,
        beats,
        (at) => at,
        (some) => {
          const hot = crowded(some, given.writes, given.minutes * MINUTE).map((index) => some[index] ?? 0);
          const times = hot.length > 0 ? hot : some;
          if (!writer || (hot.length === 0 && some.length < given.slowWrites)) return null;
          const [from = 0, to = 0, period] = [times[0], times.at(-1), lowerMedian(differences(times))];
          return {
            object,
            severity: hot.length > 0 ? 'warning' : 'info',
            actors: [writer.user || writer.manager],
            from,
            to,
            count: times.length,
            summary: `${writerName(writer)} wrote ${context.subject(object)} ${formatCount(times.length, 'time')} in ${formatDuration(to - from)} with no lasting change, about every ${formatDuration(period)}.`,
            nextStep: `The writer should compare before it writes; a defaulted field is the usual reason. Hold its manifest against: ${getCommand(object)}`,
            needs: { signal: 'writes', seconds: Math.max(60, Math.round((period * given.writes) / SECOND)) },
            proofs,
          };
        },
      ),
    );
}

/** The cluster-version operator logs each write that it makes outside an update, and says when it sees no difference. */
function fromLogs(context: Context, given: typeof limits): Draft[] {
  return [
    ...groupBy(
      context.notes.filter(({ topic }) => topic === 'rewrite'),
      ({ object }) => object,
    ),
  ].flatMap(([object, notes]) =>
    preferSettled(
      context,
      notes,
      ({ at }) => at,
      (some) => {
        if (some.length < given.rewrites) return null;
        const hot =
          crowded(
            some.map(({ at }) => at ?? 0),
            given.writes,
            given.minutes * MINUTE,
          ).length > 0;
        const empty = some.every(({ reason }) => reason === 'EmptyDiff');
        return {
          object,
          severity: hot ? 'warning' : 'info',
          confidence: empty ? 'likely' : 'suspected',
          from: some[0]?.at ?? null,
          to: some.at(-1)?.at ?? null,
          count: some.length,
          summary: `A log shows ${context.subject(object)} being written again ${some.length} times, ${empty ? 'with an empty diff' : 'because it differed from its manifest'}.`,
          nextStep: `An audit log would show whether another writer changes it back. See its managers: ${getCommand(object, '-o yaml --show-managed-fields')}`,
          needs: { signal: 'notes', seconds: 0 },
          proofs: some.map(noteProof),
        };
      },
    ),
  );
}

export const hotLoop = rule({
  kind: 'hot-loop',
  explanation:
    'One writer keeps writing an object without changing it for good. That costs the API server work and hides real changes.',
  signal: 'writes',
  limits,
  scan(writes, given) {
    const wasted = new Set([...findNoOpWrites(writes), ...selfUndone(writes)]);
    return [
      ...groupBy(
        writes.filter((write) => wasted.has(write)),
        writerKey,
      ).values(),
    ]
      .filter((some) => some.length >= Math.min(given.writes, given.slowWrites))
      .map((some) => soloEpisode(some));
  },
  judge(context, given) {
    const audited = fromWrites(context, given);
    return [
      ...audited,
      ...fromLogs(context, given).filter(({ object }) => !audited.some((draft) => draft.object === object)),
    ];
  },
});
