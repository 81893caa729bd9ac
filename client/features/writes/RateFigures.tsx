// The peak, the total and the refusals at the right of each row of write rates, and their headings.
import { VisuallyHidden } from '@mantine/core';
import { sum } from 'es-toolkit';
import { findPeakPerMinute, type Bucket, type RateCounts } from '../../../shared/charts/rate-rows';
import { formatRate } from '../../../shared/format/report-text';
import { formatNumber } from '../../../shared/format/values';
import { useTimeline } from '../../charts/timeline/timeline-context';
import classes from './writes.module.css';

const PEAK_MEANING =
  'The most writes in one minute. Over a long time, the highest average of a few minutes or an hour.';
const REFUSED_MEANING = 'Writes that were answered with HTTP 400, 403, 409, 422, 429 or 5xx';
/** A rate below this keeps its decimals. */
const WHOLE_RATE_FROM = 10;

const formatPeak = (rate: number): string =>
  rate < WHOLE_RATE_FROM ? formatRate(rate) : formatNumber(Math.round(rate));

export const RateHeadings = ({ hasRefusals }: { hasRefusals: boolean }) => (
  <div className={classes.figures}>
    <span title={PEAK_MEANING}>Peak/min</span>
    <span>Total</span>
    {hasRefusals && <span title={REFUSED_MEANING}>Refused</span>}
  </div>
);

/** A source that gives only a lower bound shows no refusals either. */
type Props = { counts: RateCounts; buckets: Bucket[]; isLowerBound: boolean };

export function RateFigures({ counts, buckets, isLowerBound }: Props) {
  // A narrow timeline has no headings, so each figure has its word beside it.
  const Word = useTimeline().isNarrow ? 'small' : VisuallyHidden;
  const refused = sum(counts.refused);
  const total = sum(counts.writes);
  return (
    <div className={classes.figures}>
      <span data-peak>
        {formatPeak(findPeakPerMinute(counts.writes, buckets))}
        <Word>/min at peak</Word>
      </span>
      <span>
        <strong data-total>{(isLowerBound ? '≥ ' : '') + formatNumber(total)}</strong>
        <Word>{total === 1 ? ' write' : ' writes'}</Word>
      </span>
      {!isLowerBound && refused === 0 && <span className={classes.none} aria-hidden />}
      {refused > 0 && (
        <span className="critical">
          <strong data-refused>{formatNumber(refused)}</strong>
          <Word> refused</Word>
        </span>
      )}
    </div>
  );
}
