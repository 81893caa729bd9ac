import { formatTime } from '../../shared/format/values';

/** A time in UTC, without the name of the zone, which a heading nearby gives. */
export const Timestamp = ({ at }: { at: number | null }) => (
  <span className="nowrap">{at === null ? 'no time' : formatTime(at).replace(' UTC', '')}</span>
);
