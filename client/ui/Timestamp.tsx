import { formatTime } from '../../shared/format/times';
import { useTimeZone } from '../lib/time-zone';

/** A time in the zone that the reader chose. `precision` is how far it may be off. */
export function Timestamp({ at, precision }: { at: number | null; precision?: number }) {
  const zone = useTimeZone();
  return <span className="nowrap">{at === null ? 'no time' : formatTime(at, zone, precision)}</span>;
}
