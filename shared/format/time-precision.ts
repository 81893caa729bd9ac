// Says how exactly the times in a report are known, so that a page gives them no more exactly than that.
import type { BriefOverview } from '../api/overview-responses';
import { MILLISECOND, MINUTE, SECOND, type Span } from '../lib/time';
import { formatSpan, type TimeZone } from './times';

/** A report's times carry no precision. The coarse ones are those at which a condition's status began, which do. */
export function findTimePrecision({ operators, subjects }: BriefOverview, ...times: (number | null)[]): number {
  let coarsest = 0;
  for (const { conditions } of [...operators, ...subjects])
    for (const { runs } of conditions)
      for (const { from, precision } of runs)
        if (precision > Math.max(coarsest, SECOND) && from !== null && times.includes(from)) coarsest = precision;
  return coarsest;
}

/** Formats a span whose ends may be off by `precision`, as in `about 2025-03-04 10:03 – 10:06 UTC`. */
export function formatSpanAsKnown(span: Span, zone: TimeZone, precision: number): string {
  const unit = [MINUTE, SECOND].find((candidate) => precision >= candidate) ?? MILLISECOND;
  return `${precision > SECOND ? 'about ' : ''}${formatSpan(span, zone, unit)}`;
}
