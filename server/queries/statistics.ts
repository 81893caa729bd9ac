// The statistics of the fleet page. In both, `hits` out of `runs` CI runs showed a finding.
import { range, sumBy } from 'es-toolkit';

/** 95% of a normal distribution lies within this many standard deviations of its mean. */
const Z_95 = 1.959964;

/** The 95% Wilson score interval of a proportion. Unlike the normal interval, it is sound for few hits or none. */
export function wilsonInterval(hits: number, runs: number): { low: number; high: number } {
  if (runs === 0) return { low: 0, high: 1 };
  const centre = (hits + Z_95 ** 2 / 2) / (runs + Z_95 ** 2);
  const halfWidth = (Z_95 * Math.sqrt((hits * (runs - hits)) / runs + Z_95 ** 2 / 4)) / (runs + Z_95 ** 2);
  return { low: hits === 0 ? 0 : centre - halfWidth, high: hits === runs ? 1 : centre + halfWidth };
}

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
