// Reads lines that hold only a time: the output of `date`, and the `timestamp` file of a must-gather.
import { PLACEHOLDER_YEAR } from '../../../shared/domain/facts';
import { HOUR, SECOND, parseTime, toRfc3339 } from '../../../shared/lib/time';
import type { ReadContext, Recognized } from '../read-context';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
export const MONTH_PATTERN = `(?:${MONTHS.join('|')})`;
/** Hours from UTC, only for names that mean one zone. CST, IST and BST each mean several. */
const AMERICAN_ZONES = { EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 };
const ZONES: Record<string, number> = { UTC: 0, GMT: 0, CET: 1, CEST: 2, EET: 2, EEST: 3, JST: 9, ...AMERICAN_ZONES };

const TIME = String.raw`(?<time>\d\d?:\d\d:\d\d)(?: (?<amPm>[AP]M))?(?: (?<zone>[A-Z]{3,5}|[+-]\d\d(?:\d\d)?))?`;
/** Each follows a weekday, and perhaps the heading that `watch` prints before that. */
const DATE_FORMATS = [
  String.raw`(?<month>${MONTH_PATTERN}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})`, // POSIX: Mar  4 10:00:00 UTC 2025
  String.raw`(?<day>\d\d?) (?<month>${MONTH_PATTERN}) (?<year>\d{4}) ${TIME}`, // en_US: 04 Mar 2025 10:00:00 AM UTC
  String.raw`(?<day>\d\d?) (?<month>${MONTH_PATTERN}) ${TIME} (?<year>\d{4})`, // en_GB: 4 Mar 10:00:00 UTC 2025
  String.raw`(?<month>${MONTH_PATTERN})[a-z]* (?<day>\d\d?), (?<year>\d{4}) ${TIME}`, // PowerShell: March 4, 2025 …
].map((format) => new RegExp(String.raw`^(?:Every .{1,300} )?[A-Z][a-z]{2,8},? +${format}$`));
const MAX_DATE_LINE_LENGTH = 400;
const TIMESTAMP_FILE = /(?:^|\/)timestamp$/;
const GO_TIME = /^\S+ \S+ [+-]\d{4}/; // 2025-03-04 10:30:00.123 +0000

const padTwoDigits = (value: string | number): string => String(value).padStart(2, '0');

/** Parses a time in UTC. `month` is a number or an English abbreviation. */
export function parseDateParts(month: string, day: string, time: string, year = `${PLACEHOLDER_YEAR}`): number | null {
  return parseTime(`${year}-${padTwoDigits(MONTHS.indexOf(month) + 1 || month)}-${padTwoDigits(day)}T${time}Z`);
}

/** Returns the hours from UTC of a zone such as `CET`, `-03` or `+0530`. */
function parseZone(zone: string): number | undefined {
  if (zone[0] !== '+' && zone[0] !== '-') return ZONES[zone];
  return (zone[0] === '-' ? -1 : 1) * (Number(zone.slice(1, 3)) + Number(zone.slice(3)) / 60);
}

function parseDateLine(text: string, context: ReadContext): number | null {
  const parts = DATE_FORMATS.map((format) => format.exec(text)?.groups).find(Boolean);
  if (!parts) return parseTime(text);
  const { month = '', day = '', time = '', year, amPm, zone = '' } = parts;
  const localTime = parseDateParts(month, day, time.padStart('00:00:00'.length, '0'), year);
  const printedHour = Number.parseInt(time, 10);
  const hour = amPm ? (printedHour % 12) + (amPm === 'PM' ? 12 : 0) : printedHour;
  const offset = parseZone(zone);
  if (offset === undefined)
    context.assume(`The zone of a date line (${zone || 'none'}) is unclear; it is taken as UTC.`);
  return localTime === null ? null : localTime + (hour - printedHour - (offset ?? 0)) * HOUR;
}

/** The output of `date` gives a time to the tables after it, and an end to the `oc get --watch` before it. */
export function readDateLine(text: string, line: number, context: ReadContext): Recognized {
  const at = text.length < MAX_DATE_LINE_LENGTH ? parseDateLine(text.trim(), context) : null;
  if (at === null) return false;
  context.setDate(at);
  context.emit(line, { kind: 'clock', basis: 'nearby', at });
  return true;
}

/** The first line of a must-gather's `timestamp` file says when gathering began, and the second when it ended. */
export function readGatherTimestamp(text: string, line: number, context: ReadContext): Recognized {
  const at = TIMESTAMP_FILE.test(context.path) ? parseTime(GO_TIME.exec(text)?.[0]) : null;
  if (at === null) return false;
  if (line === 1) {
    context.emit(line, { kind: 'clock', basis: 'capture', at });
    context.labels.captured = toRfc3339(at - (at % SECOND));
  }
  return context.acceptRecords('must-gather');
}
