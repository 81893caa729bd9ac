// Sets two reports side by side: which findings are new, unchanged or fixed, and whose write rate changed most.
import { differenceWith, intersection, pick, sortBy, sumBy, union } from 'es-toolkit';
import type { Comparison } from '../../shared/api/compare-responses';
import { withoutCsvVersion } from '../../shared/domain/object-keys';
import type { Finding, Report } from '../../shared/domain/report';
import { managerOrUser } from '../../shared/domain/writes/writers';
import { groupBy } from '../../shared/lib/lists';
import { parseTime } from '../../shared/lib/time';
import { explainNotShown } from '../evaluate/could-have-shown';

type ComparedFinding = Comparison['findings'][number];

const STATUS_ORDER: ComparedFinding['status'][] = ['new', 'unchanged', 'not-shown', 'fixed'];
const MAX_RATES = 50;

/** One finding about flapping may stand for several conditions, and is the same fault if one of them still flaps. */
const shareCondition = ({ conditions: a }: Finding, { conditions: b }: Finding): boolean =>
  !a || !b || intersection(a, b).length > 0;

/** Service accounts are renamed between releases, so the writers need not be the same. */
const isSameFault = (a: Finding, b: Finding): boolean =>
  a.kind === b.kind && withoutCsvVersion(a.object) === withoutCsvVersion(b.object) && shareCondition(a, b);

/** Null if the other side's lack of this warning shows that the fault was absent. Otherwise why it does not. */
function explainDoubt(finding: Finding, otherSide: Report): string | null {
  const hasItAsInfo = otherSide.findings.some((other) => other.severity === 'info' && isSameFault(other, finding));
  return hasItAsInfo ? 'has it too, though only for information' : explainNotShown(finding, otherSide.signals);
}

/** A report also has what was last seen before its window began. That does not show the fault in the window. */
function listWarningsInWindow({ findings, range }: Report): Finding[] {
  const start = parseTime(range.from) ?? 0;
  return findings.filter(({ severity, to }) => severity !== 'info' && (parseTime(to) ?? start) >= start);
}

function compareFindings(before: Report, after: Report): ComparedFinding[] {
  const [earlier, later] = [listWarningsInWindow(before), listWarningsInWindow(after)];
  const present = later.map((finding): ComparedFinding => {
    if (earlier.some((other) => isSameFault(other, finding))) return { ...finding, status: 'unchanged', note: '' };
    const doubt = explainDoubt(finding, before);
    return { ...finding, status: 'new', note: doubt ? `It may have been there before: the first side ${doubt}.` : '' };
  });
  const absent = differenceWith(earlier, later, isSameFault).map((finding): ComparedFinding => {
    const doubt = explainDoubt(finding, after);
    if (doubt) return { ...finding, status: 'not-shown', note: `The second side ${doubt}.` };
    return { ...finding, status: 'fixed', note: 'The second side would have shown it.' };
  });
  return sortBy([...present, ...absent], [({ status }) => STATUS_ORDER.indexOf(status)]);
}

/** The managers whose writes per minute changed most. A side without an audit log has no rates. */
function compareRates(before: Report, after: Report): Pick<Comparison, 'rates' | 'omittedRates'> {
  const [writersBefore, writersAfter] = [groupBy(before.writers, managerOrUser), groupBy(after.writers, managerOrUser)];
  const perMinute = (
    { signals: { writeSeconds, writeSecondsByServer } }: Report,
    writers?: Report['writers'],
  ): number | null => {
    if (!writeSeconds) return null;
    // Only the kube-apiserver's log shows that a manager wrote nothing.
    if (!writers) return writeSecondsByServer && !writeSecondsByServer['kube-apiserver'] ? null : 0;
    return sumBy(writers, (writer) => writer.perMinute ?? (60 * writer.writes) / writeSeconds);
  };
  const rates = union([...writersBefore.keys()], [...writersAfter.keys()]).map((manager) => ({
    manager,
    before: perMinute(before, writersBefore.get(manager)),
    after: perMinute(after, writersAfter.get(manager)),
  }));
  const byChange = sortBy(rates, [(rate) => -Math.abs((rate.after ?? 0) - (rate.before ?? 0)), 'manager']);
  return { rates: byChange.slice(0, MAX_RATES), omittedRates: Math.max(0, rates.length - MAX_RATES) };
}

const describeSide = (report: Report): Comparison['before'] => pick(report, ['cluster', 'range', 'verdict', 'signals']);

export const compareReports = (before: Report, after: Report): Comparison => ({
  schema: 1,
  before: describeSide(before),
  after: describeSide(after),
  findings: compareFindings(before, after),
  ...compareRates(before, after),
});
