import { sum, uniq } from 'es-toolkit';
import type { Comparison } from '../../shared/api/responses';
import { withoutCsvVersion } from '../../shared/domain/object-keys';
import type { Finding, Report } from '../../shared/domain/report';
import { compareText, groupBy } from '../../shared/lib/lists';
import { explainNotShown } from '../evaluate/signals';

const ORDER = ['new', 'unchanged', 'not-shown', 'fixed'];
const MOST_RATES = 50;

/** Service accounts are renamed between releases, so who acted is no part of being the same finding. */
const sameFault = (a: Finding, b: Finding): boolean =>
  a.kind === b.kind && withoutCsvVersion(a.object) === withoutCsvVersion(b.object);

/** Why a side without the warning proves nothing, or null if it does. */
const doubtAbout = (finding: Finding, other: Report): string | null =>
  other.findings.some((each) => sameFault(each, finding))
    ? 'has it too, though only for information'
    : explainNotShown(finding, other.signals);

function ratesOf({ writers, signals: { writeSeconds } }: Report): ((manager: string) => number) | null {
  const byManager = groupBy(writers, ({ manager, user }) => manager || user);
  return writeSeconds
    ? (manager) => (60 * sum(byManager.get(manager)?.map(({ writes }) => writes) ?? [])) / writeSeconds
    : null;
}

const side = ({ cluster, range, verdict, signals }: Report): Comparison['before'] => ({
  cluster,
  range,
  verdict,
  signals,
});

export function compareReports(before: Report, after: Report): Comparison {
  const [earlier = [], later = []] = [before, after].map(({ findings }) =>
    findings.filter(({ severity }) => severity !== 'info'),
  );
  const present = later.map((finding): Comparison['findings'][number] => {
    if (earlier.some((old) => sameFault(old, finding))) return { ...finding, status: 'unchanged', note: '' };
    const lack = doubtAbout(finding, before);
    return { ...finding, status: 'new', note: lack ? `It may have been there before: the first side ${lack}.` : '' };
  });
  const gone = earlier
    .filter((finding) => !later.some((other) => sameFault(other, finding)))
    .map((finding): Comparison['findings'][number] => {
      const lack = doubtAbout(finding, after);
      return {
        ...finding,
        status: lack ? 'not-shown' : 'fixed',
        note: lack ? `The second side ${lack}.` : 'The second side would have shown it.',
      };
    });
  const [first, second] = [ratesOf(before), ratesOf(after)];
  const rates = uniq([...before.writers, ...after.writers].map(({ manager, user }) => manager || user)).map(
    (manager) => ({ manager, before: first?.(manager) ?? null, after: second?.(manager) ?? null }),
  );
  const shift = (rate: (typeof rates)[number]): number => Math.abs((rate.after ?? 0) - (rate.before ?? 0));
  return {
    schema: 1,
    before: side(before),
    after: side(after),
    findings: [...present, ...gone].toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status)),
    rates: rates.toSorted((a, b) => shift(b) - shift(a) || compareText(a.manager, b.manager)).slice(0, MOST_RATES),
  };
}
