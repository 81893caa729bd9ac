import { formatTime } from '../../shared/format/times';
import { formatDuration } from '../../shared/format/values';
import { SECOND } from '../../shared/lib/time';
import { useTimeZone } from '../lib/time-zone';

/** A time in the zone that the reader chose. `precision` is how far it may be off. */
export function Timestamp({ at, precision = 0 }: { at: number | null; precision?: number }) {
  const zone = useTimeZone();
  if (at === null) return <span className="nowrap">no time</span>;
  return (
    <span className="nowrap" title={describePrecision(precision)}>
      {formatTime(at, zone, precision)}
    </span>
  );
}

/** Most times in Kubernetes are whole seconds, which needs no remark. */
export const describePrecision = (precision: number): string | undefined =>
  precision > SECOND ? `may be off by ${formatDuration(precision)}` : undefined;
