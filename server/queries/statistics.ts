const Z_95 = 1.959964;

/** The 95% Wilson score interval of a share. Unlike the normal one, it is sound for rare faults and for none. */
export function wilsonInterval(hits: number, runs: number): { low: number; high: number } {
  if (runs === 0) return { low: 0, high: 1 };
  const centre = (hits + Z_95 ** 2 / 2) / (runs + Z_95 ** 2);
  const half = (Z_95 * Math.sqrt((hits * (runs - hits)) / runs + Z_95 ** 2 / 4)) / (runs + Z_95 ** 2);
  return { low: hits === 0 ? 0 : centre - half, high: hits === runs ? 1 : centre + half };
}

const logFactorials = [0];

function logChoose(n: number, k: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  return (logFactorials[n] ?? 0) - (logFactorials[k] ?? 0) - (logFactorials[n - k] ?? 0);
}

/** Fisher's exact test, one-sided: the chance that the first group has at least its hits if both have one rate. */
export function fisherExactGreater(hits: number, runs: number, otherHits: number, otherRuns: number): number {
  const allHits = hits + otherHits;
  let p = 0;
  for (let k = hits; k <= Math.min(runs, allHits); k++) {
    p += Math.exp(logChoose(runs, k) + logChoose(otherRuns, allHits - k) - logChoose(runs + otherRuns, allHits));
  }
  return Math.min(1, p);
}
