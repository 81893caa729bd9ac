// Estimates how probable it is that two writers which do not react to each other would look like a fight.
import { mean, zip } from 'es-toolkit';
import { differences } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/time';
import { gapsBetweenRounds, medianDelay, revertDelay, roundPeriod, type Round } from './fight-round';

/** A round whose delay is over this multiple of the median is an outlier. */
const MAX_DELAY_FACTOR = 2;
/** A gap of this many periods means that a round is missing, so the rounds around it are not compared. */
const MAX_GAP_IN_PERIODS = 1.5;
/** If the delay changes more than the second writer's own period varies, by this factor, that writer is a timer. */
const TIMER_VARIANCE_RATIO = 1.3;
/** Changes below this proportion of the delay are too small to tell drift from scatter. */
const MIN_RELATIVE_DELAY_CHANGE = 0.07;
/** A delay that scatters about one value changes, from round to round, by over this proportion of its variance. */
const MIN_SCATTER_RATIO = 0.8;
/** A random walk of n steps stays within a band with a chance of about exp(-π²/2 · n · step² / width²). */
const RANDOM_WALK_DECAY = 5;

const meanSquare = (numbers: readonly number[]): number => mean(numbers.map((number) => number * number));

function variance(numbers: readonly number[]): number {
  const average = mean(numbers);
  return meanSquare(numbers.map((number) => number - average));
}

/**
 * The chance that two timers with the same period, once they are close together, give these rounds. Two things tell a
 * reaction from a timer. It comes early or late whenever the first write does. And its delay scatters about one value,
 * while the delay between two timers drifts away.
 */
export function chanceOfTwoTimers(allRounds: readonly Round[]): number {
  const period = roundPeriod(allRounds);
  const typicalDelay = medianDelay(allRounds);
  const rounds = allRounds.filter((round) => revertDelay(round) <= MAX_DELAY_FACTOR * typicalDelay);
  const delays = rounds.map(revertDelay);
  const steps = zip(gapsBetweenRounds(rounds), differences(delays))
    .map(([gap, delayChange]) => ({ gap, delayChange }))
    .filter(({ gap }) => gap < MAX_GAP_IN_PERIODS * period);
  const initiatorJitter = variance(steps.map(({ gap }) => gap));
  const reverterJitter = variance(steps.map(({ gap, delayChange }) => gap + delayChange));
  const delayJitter = meanSquare(steps.map(({ delayChange }) => delayChange));
  if (steps.length < 2 || delayJitter > TIMER_VARIANCE_RATIO * reverterJitter) return 1;

  const chanceToFollow =
    delayJitter < initiatorJitter ? (delayJitter / initiatorJitter) ** ((steps.length - 1) / 2) : 1;
  const minScatter = Math.max((MIN_RELATIVE_DELAY_CHANGE * typicalDelay) ** 2, MIN_SCATTER_RATIO * variance(delays));
  const { from: shortest = 0, to: longest = 0 } = enclosingSpan(delays) ?? {};
  const chanceNotToDrift = Math.exp((-RANDOM_WALK_DECAY * steps.length * delayJitter) / (longest - shortest) ** 2);
  return Math.min(chanceToFollow, delayJitter > minScatter ? chanceNotToDrift : 1);
}

/**
 * Suppose that `trials` numbers are drawn evenly from 0 to 1. The chance that k of them are at most x is no more than
 * C(trials, k) · x^k. This returns the logarithm of the smallest such bound for `values`, over all k from `minCount`.
 */
export function logChanceOfSmallValues(values: readonly number[], trials: number, minCount: number): number {
  let logCombinations = 0;
  let logChance = 0;
  for (const [index, value] of values.toSorted((a, b) => a - b).entries()) {
    const count = index + 1;
    logCombinations += Math.log((trials - index) / count);
    if (count >= minCount) logChance = Math.min(logChance, logCombinations + count * Math.log(value));
  }
  return logChance;
}
