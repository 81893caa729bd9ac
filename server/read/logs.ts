// Log lines: logrus, klog, the installer's, controller-runtime's JSON, and the CI monitor's text.
import { asNumber, asObject, asString, tryParseJson, type JsonObject } from '../../shared/lib/json-values';
import { MILLISECOND, SECOND, parseDuration, parseTime } from '../../shared/lib/time';
import { MONTH, timeOf } from './clock';
import { hearInterval } from './intervals';
import { namespaceIn } from './kinds';
import { SAYS_SOMETHING, readMessage } from './messages';
import type { LineReader, ReadContext } from './read-context';

// Each record begins with its time, so records are found even where the line breaks between them were lost.
const START = new RegExp(
  String.raw`time="(?<logrus>[^"]{20,40})"` +
    String.raw`|\b[IWEF](?<month>\d\d)(?<day>\d\d) (?<time>\d\d:\d\d:\d\d\.\d{6}) ` +
    String.raw`|\b(?<monthName>${MONTH}) (?<monitorDay>\d\d) (?<monitorTime>\d\d:\d\d:\d\d\.\d{3})(?: - (?<length>[\w.]{1,20}))? {1,20}[IWE] `,
  'g',
);
const POD_LOG_PREFIX = /^(?:\s*|\[pod\/\S{1,600} )(\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d))\s/;
const INSTALLER_PREFIX = /^level=[a-z]{4,7} msg=/;

const dated = new WeakSet<ReadContext>();
const lastConflict = new WeakMap<ReadContext, { at: number; line: number; said?: string }>();

/** OLM logs a failure with logrus, and its work queue logs it again with klog in the same instant. */
function isEcho(text: string, at: number, line: number, reading: ReadContext): boolean {
  const said = /fulfilled on \S{1,253} \\?"[^"\\]{1,253}/.exec(text)?.[0].replace('\\', '');
  if (!said) return false;
  const last = lastConflict.get(reading);
  if (!text.includes(' level='))
    return last?.said === said && last.line === line - 1 && at - last.at < 10 * MILLISECOND;
  lastConflict.set(reading, { at, line, said });
  return false;
}

function namespaceOf(record: string, reading: ReadContext): string {
  const own = /\bnamespace"?[=:] ?"?([a-z0-9-]{1,63})/.exec(record)?.[1];
  // Work queues name their item as "namespace/name".
  const name = /fulfilled on [a-z0-9.-]{1,253} \\?"([^"\\]{1,253})/.exec(record)?.[1];
  const queued =
    name && [...record.matchAll(/"([a-z0-9-]{1,63})\/([^"\\]{1,253})/g)].find((match) => match[2] === name)?.[1];
  return own || queued || namespaceIn(reading.command);
}

function hear(record: string, at: number | null, yearless: boolean, line: number, reading: ReadContext): void {
  const namespace = record.includes('has been modified') ? namespaceOf(record, reading) : '';
  const precision = at !== null && at % SECOND ? MILLISECOND : SECOND;
  readMessage(
    record,
    { via: 'log', at, yearless: yearless || undefined, precision, order: line, line, namespace },
    reading,
  );
}

export const readLogLine: LineReader = (text, line, reading) => {
  const stamped = parseTime(POD_LOG_PREFIX.exec(text)?.[1]);
  const starts = text.matchAll(START);
  let next = stamped === null ? starts.next().value : undefined;
  if (!next) {
    const facts = reading.facts;
    if (stamped === null || !isEcho(text, stamped, line, reading)) hear(text, stamped, false, line, reading);
    return (stamped !== null || reading.facts > facts || INSTALLER_PREFIX.test(text)) && reading.record('log');
  }
  while (next) {
    const start = next;
    next = starts.next().value;
    const record = text.slice(start.index, next?.index).replace(/`{3}.*/, '');
    const {
      logrus,
      month = '',
      day = '',
      time = '',
      monthName,
      monitorDay = '',
      monitorTime = '',
      length,
    } = start.groups ?? {};
    if (monthName) {
      const from = timeOf(monthName, monitorDay, monitorTime);
      const to = from !== null && length ? from + (parseDuration(length) ?? 0) : from;
      if (from !== null) hearInterval({ text: record.slice(start[0].length), from, to, yearless: true }, line, reading);
      continue;
    }
    const at = logrus ? parseTime(logrus) : timeOf(month, day, time);
    if (logrus && at !== null && !dated.has(reading)) {
      dated.add(reading);
      reading.untilEnd.push(() => reading.facts > 0 && reading.emit(line, { kind: 'clock', basis: 'nearby', at }));
    }
    hear(logrus ? record.replaceAll('\\"', '"') : record, at, !logrus && at !== null, line, reading);
    reading.record('log');
  }
  return true;
};

/** Programs print all sorts of JSON and YAML into their logs; none of it is cluster state. */
export const readPodLogLine: LineReader = (text, line, reading) => {
  // The first line may give the year to the others.
  if (line > 1 && !SAYS_SOMETHING.test(text)) return reading.record('log');
  const start = text.indexOf('{"');
  const structured = start >= 0 && start < 40 ? asObject(tryParseJson(text.slice(start))) : {};
  return readJsonLog(structured, line, reading) || readLogLine(text, line, reading);
};

export function readJsonLog(value: JsonObject, line: number, reading: ReadContext): boolean {
  const time = value.ts ?? value.time ?? value.timestamp;
  if (time === undefined || typeof (value.msg ?? value.message) !== 'string') return false;
  const epoch = asNumber(time);
  const at =
    epoch === undefined
      ? parseTime(time)
      : epoch > 0 && epoch < 9e12
        ? Math.round(epoch * (epoch > 9e9 ? MILLISECOND : SECOND))
        : null;
  const message = [value.msg ?? value.message, value.error ?? value.err].map(asString).filter(Boolean).join(': ');
  const namespace =
    asString(value.namespace) ||
    asString(
      Object.values(value)
        .map((part) => asObject(part).namespace)
        .find(Boolean),
    );
  readMessage(message, { via: 'log', at, precision: SECOND, order: line, line, namespace }, reading);
  return reading.record('log');
}
