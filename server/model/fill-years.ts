// Gives a year to facts from logs whose timestamps have none, such as klog's `I0304 10:00:00.000000`.
import { minBy } from 'es-toolkit';
import { PLACEHOLDER_YEAR, type Fact } from '../../shared/domain/facts';
import { groupBy, lowerMedian } from '../../shared/lib/lists';
import { DAY, MILLISECOND, enclosingSpan } from '../../shared/lib/time';

/** A known time that the facts are assumed to be close to. It is not finite if the data has no such time. */
interface ReferenceTime {
  at: number;
  description: string;
  /** No fact can be later than this time, give or take a day for time zones. */
  isUpperBound?: true;
}

function setYear(at: number, year: number): number {
  const microseconds = at % MILLISECOND;
  return new Date((at - microseconds) / MILLISECOND).setUTCFullYear(year) * MILLISECOND + microseconds;
}

const getKnownTime = (fact: Fact): number | null => fact.at ?? (fact.kind === 'snapshot' ? fact.latest : null);

function findTypicalTime(facts: readonly Fact[] = []): number {
  const times = facts.flatMap(({ at }) => at ?? []);
  // An object may be unchanged for years, so only the newest time in saved objects says when they were saved.
  return times.length > 0 ? lowerMedian(times) : (enclosingSpan(facts.map(getKnownTime))?.to ?? NaN);
}

function chooseYear(at: number, reference: ReferenceTime): number {
  const referenceYear = new Date(reference.at / MILLISECOND).getUTCFullYear();
  const years = [referenceYear - 1, referenceYear, referenceYear + 1];
  const possible = years.filter((year) => !reference.isUpperBound || setYear(at, year) <= reference.at + DAY);
  return minBy(possible, (year) => Math.abs(setYear(at, year) - reference.at)) ?? PLACEHOLDER_YEAR;
}

/** Moves each yearless fact to the year that puts it nearest to the data around it, and records the assumption. */
export function fillYears(facts: readonly Fact[], assumptions: Set<string>): readonly Fact[] {
  if (!facts.some((fact) => fact.yearless)) return facts;
  const dated = facts.filter((fact) => !fact.yearless && getKnownTime(fact) !== null);
  const byOrigin = groupBy(dated, (fact) =>
    fact.kind === 'clock' && (fact.basis === 'given' || fact.basis === 'import') ? fact.basis : 'inputs',
  );
  const byPath = groupBy(byOrigin.get('inputs') ?? [], ({ path }) => path);
  const timeByPath = new Map([...byPath].map(([path, fileFacts]) => [path, findTypicalTime(fileFacts)]));
  const importedAt = enclosingSpan(byOrigin.get('import')?.map(getKnownTime) ?? [])?.from ?? NaN;
  const fallbacks: ReferenceTime[] = [
    { at: findTypicalTime(byOrigin.get('inputs')), description: 'the other inputs' },
    { at: findTypicalTime(byOrigin.get('given')), description: '--at' },
    { at: importedAt, description: 'the day of the import; give --at if that is wrong', isUpperBound: true },
  ];
  return facts.map((fact) => {
    if (!fact.yearless || fact.at === null) return fact;
    const sameInput = { at: timeByPath.get(fact.path) ?? NaN, description: 'dated lines in the same input' };
    const noReference = { at: fact.at, description: 'nothing' };
    const reference = [sameInput, ...fallbacks].find(({ at }) => Number.isFinite(at)) ?? noReference;
    const year = chooseYear(fact.at, reference);
    assumptions.add(`Some times have no year or zone. They are taken as ${year}, UTC, from ${reference.description}.`);
    const at = setYear(fact.at, year);
    return fact.kind === 'status' && fact.until ? { ...fact, at, until: fact.until + (at - fact.at) } : { ...fact, at };
  });
}
