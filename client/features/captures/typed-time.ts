// Reads a time that a user has typed.
import { findZoneOffset, type TimeZone } from '../../../shared/format/times';
import { UserError } from '../../../shared/lib/errors';
import { parseTime } from '../../../shared/lib/time';

export const EXAMPLE_TIME = '2025-03-04 10:00';
/** A date and a time, then optional seconds, then an optional zone such as `Z`, `UTC`, `+02:00` or `UTC+2`. */
const TYPED_TIME = /^(\d{4}-\d\d-\d\d)(?:T| +)(\d\d:\d\d)(:\d\d(?:\.\d+)?)? *(Z|UTC)?(?:([+-])(\d\d?):?(\d\d)?)?$/i;

/** A time that names no zone is in `zone`. */
export function readTypedTime(text: string, zone: TimeZone): number {
  const [, date, time, seconds = ':00', utc, sign, hours = '', minutes = '00'] = TYPED_TIME.exec(text.trim()) ?? [];
  const typed = parseTime(`${date}T${time}${seconds}${sign ?? '+'}${hours.padStart(2, '0')}:${minutes}`);
  if (typed === null) throw new UserError(`That is not a date and a time. Write it like ${EXAMPLE_TIME}.`);
  if (utc || sign) return typed;
  // The offset depends on the instant, so a first guess at the instant finds it.
  const at = typed - findZoneOffset(typed - findZoneOffset(typed, zone), zone);
  if (at + findZoneOffset(at, zone) !== typed)
    throw new UserError('Your time zone skipped that time when its clocks changed. Add an offset, such as +02:00.');
  return at;
}
