// An older release read some lines less well: without their times or their year, or with the quotes around a message.
// If such a file is imported again, each line gives a second fact. This keeps only the better of the two.
import { compact } from 'es-toolkit';
import type { NoteFact, StatusFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { groupBy } from '../../../shared/lib/lists';
import type { DatedCapture } from './date-captures';

type LineFact = Captured<NoteFact> | Captured<StatusFact>;

/** A note's message may have been cut to a maximum length, with or without the start of its line. */
const COMPARED_LENGTH = 200;
/** Matches the quote that closes a message of logrus, and the start of the next record if the line breaks were lost. */
const CLOSING_QUOTE = /"(?:$| level=[a-z]{4,7} msg=)/;
const QUOTING_AND_WHITE_SPACE = /\\[nt]|[\\"\s]/g;

/** Changes are counted, and pasted statuses are put in a row. Any other status only repeats what is known. */
const isLineFact = (fact: CapturedFact): fact is LineFact =>
  fact.kind === 'note' ||
  (fact.kind === 'status' && (fact.via === 'text' || fact.conditions.some(({ change }) => change?.before)));

const mayLackTimes = (fact: LineFact): boolean =>
  fact.kind === 'status'
    ? fact.at === null && fact.via !== 'text'
    : fact.at === null || (fact.count > 1 && fact.first === undefined);

const countKnownTimes = (fact: LineFact): number =>
  compact([fact.at !== null, fact.ago !== undefined, fact.kind === 'note' && fact.duration !== undefined]).length;

const describeConditions = ({ object, conditions }: StatusFact, normalise = (message: string) => message): string =>
  JSON.stringify([object, conditions.map(({ type, status, message }) => [type, status, normalise(message)])]);

function addsTimes(other: LineFact, old: LineFact): boolean {
  const knowsMore = countKnownTimes(other) > countKnownTimes(old) && (old.at === null || old.at === other.at);
  if (!knowsMore) return false;
  if (old.kind === 'status') return other.kind === 'status' && describeConditions(old) === describeConditions(other);
  return (
    other.kind === 'note' && old.topic === other.topic && old.message.includes(other.message.slice(0, COMPARED_LENGTH))
  );
}

const mayBeQuoted = (fact: LineFact): fact is Captured<StatusFact> =>
  fact.kind === 'status' && fact.via === 'text' && CLOSING_QUOTE.test(fact.conditions[0]?.message ?? '');

const stripQuoting = (message: string): string =>
  (message.split(CLOSING_QUOTE, 1)[0] ?? '').replaceAll(QUOTING_AND_WHITE_SPACE, '');

const removesQuotes = (other: LineFact, old: StatusFact): boolean =>
  other.kind === 'status' &&
  other.at === old.at &&
  describeConditions(other) !== describeConditions(old) &&
  describeConditions(other, stripQuoting) === describeConditions(old, stripQuoting);

function listReplacedLines(facts: readonly CapturedFact[]): CapturedFact[] {
  // The file may have another path by now, and the row of a table may give its object a namespace.
  const byLine = groupBy(facts.filter(isLineFact), ({ line, object }) => `${line} ${parseObjectKey(object).name}`);
  return [...byLine.values()].flatMap((sameLine) => {
    const addedLater = sameLine.filter(({ capture }) => capture !== sameLine[0]?.capture);
    const hasLater = (old: LineFact, isBetter: (other: LineFact) => boolean): boolean =>
      old.capture !== sameLine.at(-1)?.capture &&
      addedLater.some((other) => other.capture > old.capture && isBetter(other));
    return [
      ...sameLine.filter((old) => mayLackTimes(old) && hasLater(old, (other) => addsTimes(other, old))),
      ...sameLine.filter((old) => mayBeQuoted(old) && hasLater(old, (other) => removesQuotes(other, old))),
    ];
  });
}

/** A line without a year has one ID in any file, but only a file with a dated line is sure to give it the right year. */
function listGuessedYears(facts: readonly CapturedFact[]): CapturedFact[] {
  const getFile = ({ capture, path }: CapturedFact): string => `${capture} ${path}`;
  const datedFiles = new Set(facts.filter((fact) => fact.kind === 'clock' && fact.basis === 'nearby').map(getFile));
  const yearless = facts.filter((fact) => fact.yearless);
  const knownTimes = new Map(yearless.filter((fact) => datedFiles.has(getFile(fact))).map(({ id, at }) => [id, at]));
  return yearless.filter((fact) => !datedFiles.has(getFile(fact)) && (knownTimes.get(fact.id) ?? fact.at) !== fact.at);
}

/** This must come before copies are sought, which keeps the fact that was added first. */
export function dropRereadLines(captures: readonly DatedCapture[]): readonly DatedCapture[] {
  if (captures.length === 1) return captures;
  const allFacts = captures.flatMap(({ facts }) => facts);
  const replaced = new Set([...listReplacedLines(allFacts), ...listGuessedYears(allFacts)]);
  if (replaced.size === 0) return captures;
  return captures.map((capture) => ({ ...capture, facts: capture.facts.filter((fact) => !replaced.has(fact)) }));
}
