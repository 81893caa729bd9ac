// An older release stored some lines without their times. If such a file is imported again, each line gives a second
// fact, which has another ID. This keeps only the one that knows more about its time.
import { compact } from 'es-toolkit';
import type { NoteFact, StatusFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { groupBy } from '../../../shared/lib/lists';

type LineFact = Captured<NoteFact> | Captured<StatusFact>;

/** A note's message may have been cut to a maximum length, with or without the start of its line. */
const COMPARED_LENGTH = 200;

/** These are counted. Any other status only repeats what is known. */
const isLineFact = (fact: CapturedFact): fact is LineFact =>
  fact.kind === 'note' || (fact.kind === 'status' && fact.conditions.some(({ change }) => change?.before));

const mayLackTimes = (fact: LineFact): boolean =>
  fact.at === null || (fact.kind === 'note' && fact.count > 1 && fact.first === undefined);

const countKnownTimes = (fact: LineFact): number =>
  compact([fact.at !== null, fact.ago !== undefined, fact.kind === 'note' && fact.duration !== undefined]).length;

const describeChanges = ({ object, conditions }: StatusFact): string =>
  JSON.stringify([object, conditions.map(({ type, status, message }) => [type, status, message])]);

function isReplacedBy(old: LineFact, other: LineFact): boolean {
  const knowsMore = countKnownTimes(other) > countKnownTimes(old) && (old.at === null || old.at === other.at);
  if (!knowsMore || other.capture === old.capture) return false;
  if (old.kind === 'status') return other.kind === 'status' && describeChanges(old) === describeChanges(other);
  return (
    other.kind === 'note' && old.topic === other.topic && old.message.includes(other.message.slice(0, COMPARED_LENGTH))
  );
}

export function dropRereadLines(facts: readonly CapturedFact[]): readonly CapturedFact[] {
  // The file may have another path by now, and the row of a table may give its object a namespace.
  const byLine = groupBy(facts.filter(isLineFact), ({ line, object }) => `${line} ${parseObjectKey(object).name}`);
  const replaced = new Set<CapturedFact>();
  for (const sameLine of byLine.values()) {
    const oldest = sameLine.reduce((capture, fact) => Math.min(capture, fact.capture), Infinity);
    const addedLater = sameLine.filter(({ capture }) => capture > oldest);
    for (const fact of sameLine.filter(mayLackTimes))
      if (addedLater.some((other) => isReplacedBy(fact, other))) replaced.add(fact);
  }
  return replaced.size > 0 ? facts.filter((fact) => !replaced.has(fact)) : facts;
}
