// Finds the rounds of a fight where there are no bodies: from rhythm and reply.
import { sum } from 'es-toolkit';
import type { Write } from '../../../shared/domain/facts';
import { writerKey } from '../../../shared/domain/writers';
import { differences, lowerMedian } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/spans';
import { MILLISECOND, SECOND } from '../../../shared/lib/time';
import { delayOf, type Round } from './fight-rounds';

/** The largest share of the answerer's silence that a reply may take. */
const SLOWEST_REPLY = 0.25;
/** How unlikely it must be that two unrelated writers line up like this. */
const CHANCE = 1e-5;
/** The same for two timers of one period, which are rare to begin with. */
const TIMER_CHANCE = 1e-3;
/** With this many rounds, no beat is asked for. */
const MANY_ROUNDS = 10;
/** What a watch event and one request take. */
const AT_ONCE = 100 * MILLISECOND;

export const periodOf = (rounds: readonly Round[]): number =>
  lowerMedian(differences(rounds.map(({ strike }) => strike.at)));

const meanSquare = (numbers: readonly number[]): number => sum(numbers.map((n) => n * n)) / numbers.length;

function variance(numbers: readonly number[]): number {
  const mean = sum(numbers) / numbers.length;
  return meanSquare(numbers.map((n) => n - mean));
}

/** Whether the rounds keep a loose beat, such as every 2 to 4 minutes. A lost line doubles one gap. */
function isSteady(rounds: readonly Round[]): boolean {
  const gaps = differences(rounds.map(({ strike }) => strike.at));
  const period = lowerMedian(gaps);
  return gaps.filter((gap) => gap >= period / 2 && gap <= 2.2 * period).length >= Math.max(2, 0.6 * gaps.length);
}

/**
 * The chance that two timers of one period, once in step, go on like these rounds. A reply comes early or late with
 * the strike, which a timer does not; and its delay scatters about one value, where a timer's drifts away.
 */
function chanceOfTimers(all: readonly Round[]): number {
  const [period, delay] = [periodOf(all), lowerMedian(all.map(delayOf))];
  const rounds = all.filter((round) => delayOf(round) <= 2 * delay);
  const moves = rounds.flatMap((round, index) => {
    const last = rounds[index - 1];
    const gap = round.strike.at - (last?.strike.at ?? -Infinity);
    return last && gap < 1.5 * period ? [{ gap, shift: delayOf(round) - delayOf(last) }] : [];
  });
  const [jitter, shifts] = [variance(moves.map(({ gap }) => gap)), meanSquare(moves.map(({ shift }) => shift))];
  // Between timers the delay takes up the jitter of both; a reply passes the striker's on.
  if (moves.length < 2 || shifts > 1.3 * variance(moves.map(({ gap, shift }) => gap + shift))) return 1;
  const follows = shifts < jitter ? (shifts / jitter) ** ((moves.length - 1) / 2) : 1;
  const { from = 0, to = 0 } = enclosingSpan(rounds.map(delayOf)) ?? {};
  // That of a random walk with such steps to stay within so narrow a band.
  const stays =
    shifts > Math.max((0.07 * delay) ** 2, 0.8 * variance(rounds.map(delayOf)))
      ? Math.exp((-5 * moves.length * shifts) / (to - from) ** 2)
      : 1;
  return Math.min(follows, stays);
}

/** The log of the least chance that some `least` or more of `trials` uniform numbers are as small as these. */
function logChanceOf(shares: readonly number[], trials: number, least: number): number {
  let [ways, chance] = [0, 0];
  for (const [index, share] of shares.toSorted((a, b) => a - b).entries()) {
    ways += Math.log((trials - index) / (index + 1));
    if (index + 1 >= least) chance = Math.min(chance, ways + (index + 1) * Math.log(share));
  }
  return chance;
}

/** Each answers the other, so that neither is ever silent; or one scales what the other keeps setting. */
function takeTurns(writes: readonly Write[], rounds: readonly Round[], least: number): boolean {
  const period = periodOf(rounds);
  const turns = writes.filter((write, index) => {
    const last = writes[index - 1];
    return !last || writerKey(last) !== writerKey(write) || write.at - last.at > period / 20;
  });
  if (2 * rounds.length < 0.85 * turns.length || !isSteady(rounds)) return false;
  if (rounds.every(({ strike, answer }) => strike.subresource !== answer.subresource))
    return rounds.length >= 2 * least;
  return (
    rounds.length >= MANY_ROUNDS && (period <= SECOND || (period <= 5 * SECOND && chanceOfTimers(rounds) <= CHANCE))
  );
}

export interface Pattern {
  rounds: Round[];
  likely: boolean;
}

/**
 * An unrelated write falls anywhere in the other writer's silence, so the share of the silence that is left after it
 * is uniform. A reply makes that share tiny.
 */
function exchangesIn(writes: readonly Write[], strikes: (write: Write) => boolean): (Round & { share: number })[] {
  const all: (Round & { share: number })[] = [];
  let silentSince = NaN;
  for (const [index, answer] of writes.entries()) {
    if (strikes(answer)) continue;
    const strike = writes[index - 1];
    if (strike && strikes(strike))
      all.push({ strike, answer, share: (answer.at - strike.at) / (answer.at - silentSince) });
    silentSince = answer.at;
  }
  // Nothing shows how long the first silence was; a period stands in for it.
  for (const round of all) if (Number.isNaN(round.share)) round.share = delayOf(round) / periodOf(all);
  return all;
}

/** `writes` are the accepted writes of two writers. */
export function rhythmOf(writes: readonly Write[], striker: string, least: number): Pattern | null {
  const all = exchangesIn(writes, (write) => writerKey(write) === striker);
  const quick = all.filter(({ share }) => share <= SLOWEST_REPLY);
  const shares = quick.map(({ share }) => share);
  const strikes = writes.filter((write) => writerKey(write) === striker).length;
  if (logChanceOf(shares, strikes, least) <= Math.log(CHANCE)) {
    const [delay, share] = [lowerMedian(quick.map(delayOf)), lowerMedian(shares)];
    // Once the pair is known to fight, a slow answer among quick ones is a round too; a stray early match is not.
    const rounds = quick.length >= 0.8 * all.length ? quick : quick.filter((round) => delayOf(round) <= 5 * delay);
    const atOnce = delay <= AT_ONCE || (share <= 0.01 && (delay <= 3 * AT_ONCE || rounds.length >= 2 * least));
    // Timers are seldom this close by chance, but a common schedule puts them there.
    const timers = Math.max(share, 0.02) * chanceOfTimers(rounds);
    const coupled = atOnce || timers <= (rounds.length > 0.7 * strikes ? TIMER_CHANCE : CHANCE);
    // Two jobs that one clock or one cause sets off come close together in either order.
    const reversed = exchangesIn(writes, (write) => writerKey(write) !== striker).filter(
      (round) => round.share <= Math.min(10 * share, 0.1) && delayOf(round) <= 10 * delay,
    );
    if (
      coupled &&
      reversed.length <= rounds.length * Math.min(0.2, 0.03 + 20 * share) &&
      (rounds.length >= MANY_ROUNDS || isSteady(rounds))
    )
      return { rounds, likely: true };
  }
  if (takeTurns(writes, all, least)) return { rounds: all, likely: true };
  const prompt = quick.filter(({ share }) => share <= 0.1);
  return prompt.length >= 2 && prompt.length >= 0.75 * strikes ? { rounds: prompt, likely: false } : null;
}
