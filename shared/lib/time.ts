// Every instant is UTC microseconds since 1970, and every duration is microseconds. Both fit a double exactly.
import { ALL_TIME } from './spans';

export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const wallClock = (): number => Date.now() * MILLISECOND;

const RFC_3339 = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})? ?(?:Z|[+-]\d\d:?\d\d)$/i;
let lastDate = 0;
let lastMidnight = NaN;

const pairAt = (text: string, index: number): number =>
  (text.charCodeAt(index) - 48) * 10 + text.charCodeAt(index + 1) - 48;

/** Null for anything else, also for Go's zero time and for years that a double cannot hold in microseconds. */
export function parseTime(text: unknown): number | null {
  if (typeof text !== 'string' || !RFC_3339.test(text)) return null;
  // A log has millions of these, mostly of one date: hence no substrings, and the last date is remembered.
  const date = pairAt(text, 0) * 1e6 + pairAt(text, 2) * 1e4 + pairAt(text, 5) * 100 + pairAt(text, 8);
  if (date !== lastDate) {
    const midnight = new Date(text.slice(0, 10));
    lastMidnight = midnight.getUTCDate() === date % 100 ? midnight.getTime() * MILLISECOND : NaN;
    lastDate = date;
  }
  let micros = 0;
  if (text[19] === '.') {
    for (let index = 20, unit = 1e5; index < 26; index++, unit /= 10) {
      const digit = text.charCodeAt(index) - 48;
      if (digit < 0 || digit > 9) break;
      micros += digit * unit;
    }
  }
  let at = lastMidnight + pairAt(text, 11) * HOUR + pairAt(text, 14) * MINUTE + pairAt(text, 17) * SECOND + micros;
  if (text.charCodeAt(text.length - 1) <= 57) {
    const sign = text.length - (text.at(-3) === ':' ? 6 : 5);
    at += (text[sign] === '-' ? 1 : -1) * (pairAt(text, sign + 1) * HOUR + pairAt(text, text.length - 2) * MINUTE);
  }
  return at > 0 && at < ALL_TIME.to ? at : null;
}

/** RFC 3339, with as many digits of the second as the instant needs. */
export function toRfc3339(at: number): string {
  const fraction = String(Math.round(at) % SECOND).padStart(6, '0');
  const whole = new Date(Math.floor(Math.round(at) / SECOND) * 1000).toISOString().slice(0, 19);
  return `${whole}${`.${fraction}`.replace(/\.0{6}$|000$/, '')}Z`;
}

export const toRfc3339OrNull = (at: number | null | undefined): string | null => (at == null ? null : toRfc3339(at));

const UNITS: Record<string, number> = { ms: MILLISECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY, y: 365 * DAY };

/** A duration as kubectl and Go print it: `47m`, `2d14h`, `1.5s`. */
export function parseDuration(text: string): number | null {
  if (!/^(?:\d{1,9}(?:\.\d{1,9})?(?:ms|[smhdy])){1,4}$/.test(text)) return null;
  const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return Math.round(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0), 0));
}
