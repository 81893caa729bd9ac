import { parseObjectKey } from '../../../shared/domain/object-keys';
import { formatDuration } from '../../../shared/format/times';
import { MINUTE } from '../../../shared/lib/time';
import { crowded, getCommand, preferSettled, rule } from '../rule';
import { phaseText, snapshotProof } from '../snapshots';

const RESTING = new Set(['Succeeded', 'Failed']);
const INSTALLING = new Set(['Pending', 'InstallReady', 'Installing']);

export const installLoop = rule({
  kind: 'install-loop',
  explanation: 'A CSV keeps going back to installing. One relapse, as when its pods move, is normal.',
  signal: 'objects',
  limits: { reinstalls: 3, minutes: 60 },
  judge: (context, limits) =>
    [...context.snapshots].flatMap(([object, looks]) => {
      // Each look holds the last twenty phases, so successive looks overlap.
      const returns = new Map(
        looks.flatMap((look) =>
          (look.phases ?? []).flatMap((phase, index, phases) =>
            phase.at !== null &&
            INSTALLING.has(phase.phase) &&
            RESTING.has(phases[index - 1]?.phase ?? '') &&
            phase.at >= (context.range?.from ?? 0)
              ? [[phase.at, { at: phase.at, phase, look }] as const]
              : [],
          ),
        ),
      );
      const sorted = [...returns.values()].toSorted((a, b) => a.at - b.at);
      return preferSettled(
        context,
        sorted,
        ({ at }) => at,
        (some) => {
          const loop = crowded(
            some.map(({ at }) => at),
            limits.reinstalls,
            limits.minutes * MINUTE,
          ).flatMap((index) => some[index] ?? []);
          const [first, last] = [loop[0], loop.at(-1)];
          if (!first || !last) return null;
          return {
            object,
            from: first.at,
            to: last.at,
            count: loop.length,
            reasons: [...new Set(loop.map(({ phase }) => phase.reason).filter(Boolean))],
            summary: `CSV ${parseObjectKey(object).name} went back to installing ${loop.length} times in ${formatDuration(last.at - first.at)}.`,
            nextStep: `Its phase history says what OLM found wrong each time: ${getCommand(object)}`,
            proofs: loop.map(({ at, phase, look }) => ({
              ...snapshotProof(look, `${context.subject(object)} entered ${phaseText(phase)}`),
              at,
            })),
          };
        },
      );
    }),
});
