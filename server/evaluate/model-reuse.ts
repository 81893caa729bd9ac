// A webhook commits many times a second, and most commits add no fact but the time that its audit log covers.
import { isEqual } from 'es-toolkit';
import type { CapturedFact } from '../../shared/domain/model';
import type { DatedCapture } from '../model/captures/date-captures';

const isAuditCoverage = (fact: CapturedFact): boolean => fact.kind === 'coverage' && fact.signal === 'writes';

/** An object in an audited body lasts for as long as its log does, so a log that shows any can change a timeline. */
const isLogWithoutObjects = ({ facts }: DatedCapture): boolean =>
  facts.length > 0 && facts.every((fact) => isAuditCoverage(fact) || fact.kind === 'refusal');

/** A capture without a time or a year takes it from those before it. */
const isDatedAlike = (a: DatedCapture, b: DatedCapture): boolean =>
  a.time === b.time && isEqual(a.assumptions, b.assumptions);

/** Whether the added facts change nothing in the model but the coverage of writes, and with it the range. */
export function addsOnlyAuditCoverage(
  before: readonly DatedCapture[],
  after: readonly DatedCapture[],
  addedFacts: readonly CapturedFact[],
): boolean {
  if (before.length !== after.length || !addedFacts.every(isAuditCoverage)) return false;
  const grownIds = new Set(addedFacts.map(({ capture }) => capture));
  return before.every((old, index) => {
    const dated = after[index];
    if (!dated || !isEqual(old.capture, dated.capture)) return false;
    return grownIds.has(old.capture.id) ? isLogWithoutObjects(old) : isDatedAlike(old, dated);
  });
}
