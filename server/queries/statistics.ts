// The statistics of the fleet's pages. Throughout, `hits` out of `runs` CI runs showed a finding.
import { range, sumBy } from 'es-toolkit';
import type { Proportion } from '../../shared/api/fleet-responses';

export type Counts = { hits: number; runs: number };

/** A result is significant if its p-value is below this. */
export const SIGNIFICANCE_LEVEL = 0.05;
/** 95% of a normal distribution lies within this many standard deviations of its mean. */
const Z_95 = 1.959964;

/** The 95% Wilson score interval of a proportion. Unlike the normal interval, it is sound for few hits or none. */
export function wilsonInterval(hits: number, runs: number): { low: number; high: number } {
  if (runs === 0) return { low: 0, high: 1 };
  const centre = (hits + Z_95 ** 2 / 2) / (runs + Z_95 ** 2);
  const halfWidth = (Z_95 * Math.sqrt((hits * (runs - hits)) / runs + Z_95 ** 2 / 4)) / (runs + Z_95 ** 2);
  return { low: hits === 0 ? 0 : centre - halfWidth, high: hits === runs ? 1 : centre + halfWidth };
}

export const toProportion = ({ hits, runs }: Counts): Proportion => ({ hits, runs, ...wilsonInterval(hits, runs) });

/** Entry n is the logarithm of n factorial. The table grows as it is needed. */
const logFactorials = [0];

function logFactorial(n: number): number {
  while (logFactorials.length <= n) logFactorials.push((logFactorials.at(-1) ?? 0) + Math.log(logFactorials.length));
  return logFactorials[n] ?? 0;
}

/** The logarithm of the number of ways to choose k things out of n. */
const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** Fisher's exact test, one-sided: the chance that the first group has this many hits or more, if both have one rate. */
export function fisherExactGreater(hits: number, runs: number, otherHits: number, otherRuns: number): number {
  const allHits = hits + otherHits;
  const chanceOfExactly = (k: number): number =>
    Math.exp(logChoose(runs, k) + logChoose(otherRuns, allHits - k) - logChoose(runs + otherRuns, allHits));
  return Math.min(1, sumBy(range(hits, Math.min(runs, allHits) + 1), chanceOfExactly));
}

/** The function gives the logarithm of the chance of `hits` in `runs`, at the one rate that fits them best. */
function createLogLikelihood(maxRuns: number): (hits: number, runs: number) => number {
  // It is called for every pair of days, so the logarithms are taken beforehand.
  const nLogN = Float64Array.from({ length: maxRuns + 1 }, (_, n) => n && n * Math.log(n));
  return (hits, runs) => (nLogN[hits] ?? 0) + (nLogN[runs - hits] ?? 0) - (nLogN[runs] ?? 0);
}

/**
 * Divides a series into periods of one rate each, and returns the indexes at which the later periods begin. It finds the
 * likeliest division when each cut costs `penalty` in log-likelihood, which is known as optimal partitioning.
 */
export function findBestCuts(series: readonly Counts[], penalty: number): number[] {
  const logLikelihood = createLogLikelihood(sumBy(series, ({ runs }) => runs));
  /** Entry n is about the first n items: their totals, and their best division. */
  const prefixes = [{ hits: 0, runs: 0, score: 0, cuts: [] as number[] }];
  const total = { hits: 0, runs: 0 };
  for (const { hits, runs } of series) {
    total.hits += hits;
    total.runs += runs;
    let best = { score: logLikelihood(total.hits, total.runs), start: 0 };
    prefixes.forEach((prefix, start) => {
      const score = prefix.score + logLikelihood(total.hits - prefix.hits, total.runs - prefix.runs) - penalty;
      if (start > 0 && score > best.score) best = { score, start };
    });
    const cuts = best.start > 0 ? [...(prefixes[best.start]?.cuts ?? []), best.start] : [];
    prefixes.push({ hits: total.hits, runs: total.runs, score: best.score, cuts });
  }
  return prefixes.at(-1)?.cuts ?? [];
}
