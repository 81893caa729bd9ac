// Formats instants and spans for people to read, in UTC or in the reader's own time zone.
import { MILLISECOND, MINUTE, SECOND, toRfc3339, type Span } from '../lib/time';

/** `local` is the zone of the machine that formats the time, so only the pages use it. */
export type TimeZone = 'utc' | 'local';

const MINUTES_PER_HOUR = 60;

/** How far the zone's clocks are ahead of UTC at that time. */
export const findZoneOffset = (at: number, zone: TimeZone): number =>
  zone === 'utc' ? 0 : -new Date(at / MILLISECOND).getTimezoneOffset() * MINUTE;

/** Names the zone as in `UTC`, `UTC+2` or `UTC-3:30`. An abbreviation such as IST can mean several zones. */
export function formatZoneName(at: number, zone: TimeZone): string {
  const minutes = Math.round(findZoneOffset(at, zone) / MINUTE);
  if (minutes === 0) return 'UTC';
  const hours = Math.floor(Math.abs(minutes) / MINUTES_PER_HOUR);
  const remainder = Math.abs(minutes) % MINUTES_PER_HOUR;
  return `UTC${minutes > 0 ? '+' : '-'}${hours}${remainder ? `:${String(remainder).padStart(2, '0')}` : ''}`;
}

/** The date and the time of day that the zone's clocks show. `unit` is the smallest part of the time to give. */
export function splitTime(at: number, zone: TimeZone, unit = MILLISECOND): { date: string; clock: string } {
  const text = toRfc3339(at - (at % unit) + findZoneOffset(at, zone));
  const clock = text.slice('YYYY-MM-DDT'.length, -'Z'.length);
  return { date: text.slice(0, 'YYYY-MM-DD'.length), clock: unit < MINUTE ? clock : clock.slice(0, 'hh:mm'.length) };
}

/** A time that may be off by `precision` is given only as exactly as it is known, as in `about 2025-03-04 10:00`. */
export function formatTimeWithoutZone(at: number, zone: TimeZone, precision = 0): string {
  const unit = [MINUTE, SECOND].find((candidate) => precision >= candidate);
  const { date, clock } = splitTime(at, zone, unit);
  return `${precision > SECOND ? 'about ' : ''}${date} ${clock}`;
}

/** Formats a time as in `2025-03-04 10:00:01.250 UTC`. */
export const formatTime = (at: number, zone: TimeZone = 'utc', precision = 0): string =>
  `${formatTimeWithoutZone(at, zone, precision)} ${formatZoneName(at, zone)}`;

/** Formats a time briefly, as in `10:00:01`. It gets its date only if that is not the date of `reference`. */
export function formatTimeNear(at: number, reference: number, zone: TimeZone, precision = 0): string {
  const { date, clock } = splitTime(at, zone, precision >= MINUTE ? MINUTE : SECOND);
  const text = date === splitTime(reference, zone).date ? clock : `${date} ${splitTime(at, zone, MINUTE).clock}`;
  return `${precision > SECOND ? 'about ' : ''}${text}`;
}

/** Formats a span as in `2025-03-04 10:00:01 – 10:20:00 UTC`. A date or an offset that both ends have is shown once. */
export function formatSpan({ from, to }: Span, zone: TimeZone = 'utc', unit = SECOND): string {
  const [start, end] = [splitTime(from, zone, unit), splitTime(to, zone, unit)];
  const [startZone, endZone] = [formatZoneName(from, zone), formatZoneName(to, zone)];
  const startText = `${start.date} ${start.clock}${startZone === endZone ? '' : ` ${startZone}`}`;
  const endText = `${end.date} ${end.clock}`;
  if (startText === endText) return `${endText} ${endZone}`;
  return `${startText} – ${start.date === end.date ? end.clock : endText} ${endZone}`;
}
