// Times as terminals and logs print them.
import { PLACEHOLDER_YEAR } from '../../shared/domain/facts';
import { HOUR, parseTime } from '../../shared/lib/time';
import type { LineReader, ReadContext } from './read-context';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
export const MONTH = `(?:${MONTHS.join('|')})`;
/** Only names that mean one zone; CST, IST and BST each mean several. */
const ZONES = new Map(
  Object.entries({
    UTC: 0,
    GMT: 0,
    CET: 1,
    CEST: 2,
    EET: 2,
    EEST: 3,
    JST: 9,
    EST: -5,
    EDT: -4,
    CDT: -5,
    MST: -7,
    MDT: -6,
    PST: -8,
    PDT: -7,
  }),
);

const twoDigits = (value: string | number): string => String(value).padStart(2, '0');

/** `month` is a number or an English abbreviation. */
export function timeOf(
  month: string,
  day: string,
  time: string,
  year: string | number = PLACEHOLDER_YEAR,
): number | null {
  return parseTime(`${year}-${twoDigits(MONTHS.indexOf(month) + 1 || month)}-${twoDigits(day)}T${time}Z`);
}

const CLOCK = String.raw`(?<time>\d\d?:\d\d:\d\d)(?: (?<half>[AP]M))?(?: (?<zone>[A-Z]{3,5}|[+-]\d\d(?:\d\d)?))?`;
// POSIX, en_US, en_GB and PowerShell. The optional start is the heading that watch(1) prints.
const DATE_FORMS = [
  String.raw`(?<month>${MONTH}) +(?<day>\d\d?) ${CLOCK} (?<year>\d{4})`,
  String.raw`(?<day>\d\d?) (?<month>${MONTH}) (?<year>\d{4}) ${CLOCK}`,
  String.raw`(?<day>\d\d?) (?<month>${MONTH}) ${CLOCK} (?<year>\d{4})`,
  String.raw`(?<month>${MONTH})[a-z]* (?<day>\d\d?), (?<year>\d{4}) ${CLOCK}`,
].map((form) => new RegExp(String.raw`^(?:Every .{1,300} )?[A-Z][a-z]{2,8},? +${form}$`));

function parseDate(text: string, reading: ReadContext): number | null {
  const parts = DATE_FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return parseTime(text);
  const { month = '', day = '', time = '', year, half, zone = '' } = parts;
  const at = timeOf(month, day, time.padStart(8, '0'), year);
  const hours = Number.parseInt(time, 10);
  const shift = half ? (hours % 12) + (half === 'PM' ? 12 : 0) - hours : 0;
  const numeric = /^[+-]/.test(zone)
    ? Number(zone.slice(0, 3)) + Number(`${zone[0]}0${zone.slice(3)}`) / 60
    : undefined;
  const offset = numeric ?? ZONES.get(zone);
  if (offset === undefined)
    reading.assume(`The zone of a date line (${zone || 'none'}) is unclear; it is taken as UTC.`);
  return at === null ? null : at + (shift - (offset ?? 0)) * HOUR;
}

/** The output of `date`, which dates the tables after it and bounds a watch. */
export const readDateLine: LineReader = (text, line, reading) => {
  const at = text.length < 400 ? parseDate(text.trim(), reading) : null;
  if (at === null) return false;
  reading.setClock(at);
  reading.emit(line, { kind: 'clock', basis: 'nearby', at });
  return true;
};
