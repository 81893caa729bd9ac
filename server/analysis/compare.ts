import { byText, groupBy, sum, unique } from '../../shared/lists';
import { familyOf } from '../../shared/objects';
import type { Finding, Report } from '../../shared/report';
import type { Comparison } from '../../shared/views';
import { whyNotShown } from './verdict';

const ORDER = ['new', 'unchanged', 'not-shown', 'fixed'];
const MOST_RATES = 50;

/** Service accounts are renamed between releases, so who acted is no part of being the same finding. */
const sameFault = (a: Finding, b: Finding): boolean => a.kind === b.kind && familyOf(a.object) === familyOf(b.object);

/** Why a side without the warning proves nothing, or null if it does. */
const doubtAbout = (finding: Finding, other: Report): string | null =>
  other.findings.some((each) => sameFault(each, finding))
    ? 'has it too, though only for information'
    : whyNotShown(finding, other.signals);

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

export function compare(before: Report, after: Report): Comparison {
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
  const rates = unique([...before.writers, ...after.writers].map(({ manager, user }) => manager || user)).map(
    (manager) => ({ manager, before: first?.(manager) ?? null, after: second?.(manager) ?? null }),
  );
  const shift = (rate: (typeof rates)[number]): number => Math.abs((rate.after ?? 0) - (rate.before ?? 0));
  return {
    schema: 1,
    before: side(before),
    after: side(after),
    findings: [...present, ...gone].toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status)),
    rates: rates.toSorted((a, b) => shift(b) - shift(a) || byText(a.manager, b.manager)).slice(0, MOST_RATES),
  };
}
