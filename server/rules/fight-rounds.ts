// Finds the rounds of a fight between two writers: from fields that are undone, or else from rhythm and reply.
import type { Write } from '../../shared/facts';
import { groupBy, median, steps } from '../../shared/lists';
import { writerKey } from '../../shared/objects';
import type { Change } from '../../shared/shapes';
import { SECOND } from '../../shared/time';

export interface Round {
  strike: Write;
  answer: Write;
}

export const delayOf = ({ strike, answer }: Round): number => answer.at - strike.at;

export interface Flip {
  field: string;
  /** The value that the striker sets, and the one that the answerer restores. */
  values: [string, string];
  rounds: Round[];
}

/** The fields that `answerer` puts back each time that `striker` changes them. */
export function undoneFields(changes: readonly Change[], striker: string, answerer: string): Flip[] {
  return [...groupBy(changes, ({ field }) => field)].flatMap(([field, some]): Flip[] => {
    const pairs = some.flatMap((first, index) => {
      const [second, third] = [some[index + 1], some[index + 2]];
      if (!second || writerKey(first.write) !== striker || writerKey(second.write) !== answerer) return [];
      // Nothing shows the value before the first body; there, the third change tells.
      const undone = first.before === undefined ? third?.after === first.after : second.after === first.before;
      return undone ? [{ first, second }] : [];
    });
    const last = pairs.at(-1);
    return last
      ? [
          {
            field,
            values: [last.first.after, last.second.after],
            rounds: pairs.map(({ first, second }) => ({ strike: first.write, answer: second.write })),
          },
        ]
      : [];
  });
}

const spread = (numbers: readonly number[]): number => {
  const middle = median(numbers);
  return median(numbers.map((n) => Math.abs(n - middle)));
};

/** Whether the rounds keep a beat. A lost line makes one gap twice or three times as long. */
function isSteady(rounds: readonly Round[]): boolean {
  const gaps = steps(rounds.map(({ strike }) => strike.at));
  const period = median(gaps);
  const onBeat = gaps.filter((gap) => Math.abs(gap / period - 1) <= 0.4 || Math.abs(gap / period - 2) <= 0.2);
  return onBeat.length >= Math.max(2, 0.6 * gaps.length);
}

/** Whether the answer follows the strike when that comes early or late, as a second timer would not. */
function isCoupled(rounds: readonly Round[]): boolean {
  const gaps = steps(rounds.map(({ strike }) => strike.at));
  const delays = rounds.map(delayOf);
  return median(delays) <= Math.max(SECOND, 0.02 * median(gaps)) || spread(delays) <= 0.35 * spread(gaps);
}

/** The largest share of the answerer's silence that a reply may take. */
const SLOWEST_REPLY = 0.25;
/** How unlikely it must be that two unrelated writers line up like this. */
const CHANCE = 1e-5;
/** With this many rounds, no beat is asked for. */
const MANY_ROUNDS = 10;

export interface Pattern {
  rounds: Round[];
  likely: boolean;
}

/**
 * `writes` are the accepted writes of two writers. A writer that runs by its own timer ends its silence at any moment
 * after the other's write, so the share of the silence that follows that write is uniform. A reply makes it tiny.
 */
export function rhythmOf(writes: readonly Write[], striker: string, least: number): Pattern | null {
  const all: (Round & { share: number })[] = [];
  let silentSince: number | undefined;
  for (const [index, answer] of writes.entries()) {
    if (writerKey(answer) === striker) continue;
    const strike = writes[index - 1];
    if (strike && writerKey(strike) === striker)
      all.push({ strike, answer, share: (answer.at - strike.at) / (answer.at - (silentSince ?? NaN)) });
    silentSince = answer.at;
  }
  const period = median(steps(all.map(({ strike }) => strike.at)));
  // Nothing shows how long the first silence was; a period stands in for it.
  for (const round of all) if (Number.isNaN(round.share)) round.share = delayOf(round) / period;

  const quick = all.filter(({ share }) => share <= SLOWEST_REPLY);
  let ways = 0;
  const chances = quick
    .map(({ share }) => share)
    .toSorted((a, b) => a - b)
    .map((share, index) => {
      ways += Math.log((all.length - index) / (index + 1));
      return index + 1 >= least ? ways + (index + 1) * Math.log(share) : 0;
    });
  const unlikely = chances.some((chance) => chance <= Math.log(CHANCE));
  if (unlikely && isCoupled(quick) && (quick.length >= MANY_ROUNDS || isSteady(quick))) {
    // Once the pair is known to fight, a slow answer among quick ones is a round too; a stray early match is not.
    const typical = median(quick.map(delayOf));
    return {
      rounds: quick.length >= 0.6 * all.length ? quick : quick.filter((round) => delayOf(round) <= 5 * typical),
      likely: true,
    };
  }

  // Each answers the other at once, so neither is ever silent; or one scales what the other keeps setting.
  const strict = 2 * all.length >= 0.85 * writes.length && isSteady(all);
  const pingPong = all.length >= MANY_ROUNDS && period <= SECOND;
  const overScale =
    all.length >= 2 * least && all.every(({ strike, answer }) => strike.subresource !== answer.subresource);
  if (strict && (pingPong || overScale)) return { rounds: all, likely: true };
  const prompt = quick.filter(({ share }) => share <= 0.02);
  return prompt.length >= 2 && prompt.length >= all.length / 2 ? { rounds: prompt, likely: false } : null;
}
