import { PLACEHOLDER_YEAR, type Fact } from '../../shared/domain/facts';
import { groupBy, lowerMedian } from '../../shared/lib/lists';
import { enclosingSpan } from '../../shared/lib/spans';
import { DAY, MILLISECOND } from '../../shared/lib/time';

function inYear(at: number, year: number): number {
  const micros = at % MILLISECOND;
  return new Date((at - micros) / MILLISECOND).setUTCFullYear(year) * MILLISECOND + micros;
}

const yearOf = (at: number): number => new Date(at / MILLISECOND).getUTCFullYear();

/** Gives yearless facts the year that puts them nearest to the data around them, and says what was assumed. */
export function fillYears(facts: readonly Fact[], assumptions: Set<string>): readonly Fact[] {
  if (!facts.some((fact) => fact.yearless)) return facts;
  const basisOf = (fact: Fact): string => (fact.kind === 'clock' ? fact.basis : 'nearby');
  const timeOf = (fact: Fact): number[] =>
    [fact.at ?? (fact.kind === 'snapshot' ? fact.latest : null)].filter((at) => at !== null);
  const dated = facts.filter((fact) => !fact.yearless && timeOf(fact).length > 0);
  const around = dated.filter((fact) => basisOf(fact) !== 'given' && basisOf(fact) !== 'import');
  // An object may have gone unchanged for years, so of saved objects only the newest time tells when they were saved.
  const middle = (some: Fact[] = []): number => {
    const timed = some.flatMap(({ at }) => at ?? []);
    return timed.length > 0 ? lowerMedian(timed) : (enclosingSpan(some.flatMap(timeOf))?.to ?? NaN);
  };
  const inFile = new Map([...groupBy(around, ({ path }) => path)].map(([path, some]) => [path, middle(some)]));
  const fallbacks: [at: number, from: string][] = [
    [middle(around), 'the other inputs'],
    [middle(dated.filter((fact) => basisOf(fact) === 'given')), '--at'],
    [
      Math.min(...dated.filter((fact) => basisOf(fact) === 'import').flatMap(timeOf)),
      'the day of the import; give --at if that is wrong',
    ],
  ];

  return facts.map((fact) => {
    if (!fact.yearless || fact.at === null) return fact;
    const { at } = fact;
    const anchors: typeof fallbacks = [[inFile.get(fact.path) ?? NaN, 'dated lines in the same input'], ...fallbacks];
    const [anchor, from] = anchors.find(([time]) => Number.isFinite(time)) ?? [at, 'nothing'];
    // Nothing is logged after it was imported.
    const allowed = (year: number): boolean => !from.includes('import') || inYear(at, year) <= anchor + DAY;
    const [year = PLACEHOLDER_YEAR] = [-1, 0, 1]
      .map((offset) => yearOf(anchor) + offset)
      .filter(allowed)
      .toSorted((a, b) => Math.abs(inYear(at, a) - anchor) - Math.abs(inYear(at, b) - anchor));
    assumptions.add(`Some times have no year or zone. They are taken as ${year}, UTC, from ${from}.`);
    const shift = inYear(at, year) - at;
    return { ...fact, at: at + shift, ...(fact.kind === 'status' && fact.until ? { until: fact.until + shift } : {}) };
  });
}
