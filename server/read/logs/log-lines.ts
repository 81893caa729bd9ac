// Reads log lines: those of logrus, klog, zap and the installer, and the CI monitor's text.
import { asNumber, asObject, asString, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import { MILLISECOND, SECOND, parseDuration, parseTime } from '../../../shared/lib/time';
import { emitInterval } from '../ci/monitor-intervals';
import { findNamespaceFlag } from '../kube/resource-names';
import type { ReadContext, Recognized } from '../read-context';
import { MONTH_PATTERN, parseDateParts } from '../text/date-lines';
import { findKubeletTime, findTimeAfterNames, ZAP_LEVEL, parseUnixTime } from './line-times';
import { offerYear } from './message-facts';
import { RELEVANT_MESSAGE, readMessage } from './operator-messages';
import { findDiffEnd } from './status-diffs';

const LOGRUS_START = String.raw`time="(?<logrusTime>[^"]{20,40})"`;
/** Matches `I0304 10:00:00.000000 `. */
const KLOG_START = String.raw`\b[IWEF](?<klogMonth>\d\d)(?<klogDay>\d\d) (?<klogTime>\d\d:\d\d:\d\d\.\d{6}) `;
/** Matches `Mar 04 10:05:00.558 - 19s E `, where the duration is optional. */
const MONITOR_START = String.raw`\b(?<month>${MONTH_PATTERN}) (?<day>\d\d) (?<time>\d\d:\d\d:\d\d\.\d{3})(?: - (?<duration>[\w.]{1,20}))? {1,20}[IWE] `;
/** Each record begins with its time, so records are found even where the line breaks between them were lost. */
const RECORD_START = new RegExp(`${LOGRUS_START}|${KLOG_START}|${MONITOR_START}`, 'g');
const INSTALLER_PREFIX = /^\s{0,40}level=[a-z]{4,7} msg=/;
const CODE_FENCE_AND_REST = /`{3}.*/;
/** Both match the object in `Operation cannot be fulfilled on pods "cart"`. The second captures its name. */
const CONFLICT_OBJECT = /fulfilled on \S{1,253} \\?"[^"\\]{1,253}/;
const CONFLICT_NAME = /fulfilled on [a-z0-9.-]{1,253} \\?"([^"\\]{1,253})/;
const NAMESPACE_FIELD = /\bnamespace"?[=:] ?"?([a-z0-9-]{1,63})/;
const WORK_QUEUE_KEY = /"([a-z0-9-]{1,63})\/([^"\\]{1,253})/g; // "namespace/name"
const MAX_DUPLICATE_DELAY = 10 * MILLISECOND;
/** A JSON log record may follow a timestamp, but no more than that. */
const MAX_JSON_OFFSET = 40;

/** OLM logs a conflict with logrus, and its work queue logs it again with klog in the next line. */
function isDuplicateConflict(lineText: string, at: number, line: number, { state }: ReadContext): boolean {
  const text = CONFLICT_OBJECT.exec(lineText)?.[0].replace('\\', '');
  if (!text) return false;
  const isLogrus = lineText.includes(' level=');
  if (isLogrus) state.lastConflict = { at, line, text };
  const last = state.lastConflict;
  return !isLogrus && last?.text === text && last.line === line - 1 && at - last.at < MAX_DUPLICATE_DELAY;
}

/** A conflict's message names no namespace, so it is taken from the rest of the record or from the command. */
function findConflictNamespace(record: string, context: ReadContext): string {
  const name = CONFLICT_NAME.exec(record)?.[1];
  const queueKey = name ? [...record.matchAll(WORK_QUEUE_KEY)].find((key) => key[2] === name) : undefined;
  return NAMESPACE_FIELD.exec(record)?.[1] ?? queueKey?.[1] ?? findNamespaceFlag(context.command);
}

function readRecord(
  record: string,
  at: number | null,
  line: number,
  context: ReadContext,
  yearless?: true,
): Recognized {
  const namespace = record.includes('has been modified') ? findConflictNamespace(record, context) : '';
  const precision = at !== null && at % SECOND ? MILLISECOND : SECOND;
  return readMessage(record, { via: 'log', at, yearless, precision, order: line, line, namespace }, context);
}

/** `start` is the match of `RECORD_START` with which the record begins. */
function readTimedRecord(record: string, start: RegExpExecArray, line: number, context: ReadContext): void {
  const { logrusTime, klogMonth = '', klogDay = '', klogTime = '' } = start.groups ?? {};
  const { month, day = '', time = '', duration = '' } = start.groups ?? {};
  if (month) {
    const from = parseDateParts(month, day, time);
    if (from === null) return;
    const to = from + (parseDuration(duration) ?? 0);
    return void emitInterval({ text: record.slice(start[0].length), from, to, yearless: true }, line, context);
  }
  const at = logrusTime ? parseTime(logrusTime) : parseDateParts(klogMonth, klogDay, klogTime);
  if (logrusTime && at !== null) offerYear(at, line, context);
  if (logrusTime) readRecord(record.replaceAll('\\"', '"'), at, line, context);
  else readRecord(record, at, line, context, at === null ? undefined : true);
  context.acceptRecords('log');
}

function readTextRecords(text: string, line: number, context: ReadContext): Recognized {
  const kubeletTime = findKubeletTime(text);
  const lineTime = kubeletTime ?? findTimeAfterNames(text);
  if (lineTime !== null && isDuplicateConflict(text, lineTime, line, context)) return context.acceptRecords('log');
  if (kubeletTime !== null) {
    readRecord(text, kubeletTime, line, context);
    return context.acceptRecords('log');
  }
  const starts = text.matchAll(RECORD_START);
  let start = starts.next().value;
  if (!start) {
    // Prose may have a time too, so such a line counts as one of a log only if it also has a level.
    const hasLevel = INSTALLER_PREFIX.test(text) || (lineTime !== null && ZAP_LEVEL.test(text));
    const isLogLine = readRecord(lineTime === null ? text : text.trim(), lineTime, line, context) || hasLevel;
    return isLogLine && context.acceptRecords('log');
  }
  if (lineTime !== null) offerYear(lineTime, line, context);
  while (start) {
    let nextStart = starts.next().value;
    // The messages in a diff may quote the log of a container that failed.
    const diffEnd = nextStart ? findDiffEnd(text, start.index, nextStart.index) : 0;
    while (nextStart && nextStart.index < diffEnd) nextStart = starts.next().value;
    readTimedRecord(text.slice(start.index, nextStart?.index).replace(CODE_FENCE_AND_REST, ''), start, line, context);
    start = nextStart;
  }
  return true;
}

function parseJsonLogTime(time: unknown): number | null {
  const unixTime = asNumber(time);
  return unixTime === undefined ? parseTime(time) : parseUnixTime(unixTime);
}

function readJsonRecord(record: JsonObject, line: number, context: ReadContext): Recognized {
  const time = record.ts ?? record.time ?? record.timestamp;
  const text = record.msg ?? record.message;
  if (time === undefined || typeof text !== 'string') return false;
  const message = [text, record.error ?? record.err].map(asString).filter(Boolean).join(': ');
  // controller-runtime logs the reconciled object under its kind: {"Deployment": {"namespace": "shop"}}.
  const reconciled = Object.values(record).find((field) => asObject(field).namespace);
  const namespace = asString(record.namespace) || asString(asObject(reconciled).namespace);
  const at = parseJsonLogTime(time);
  readMessage(message, { via: 'log', at, precision: SECOND, order: line, line, namespace }, context);
  return context.acceptRecords('log');
}

/** Programs print all sorts of JSON and YAML into their logs, and none of it may be taken for cluster state. */
function readPodLogRecords(text: string, line: number, context: ReadContext): Recognized {
  // The first line is always read, since it may give the year to the others.
  if (line > 1 && !RELEVANT_MESSAGE.test(text)) return context.acceptRecords('log');
  const jsonStart = text.indexOf('{"');
  const json = jsonStart >= 0 && jsonStart < MAX_JSON_OFFSET ? tryParseJson(text.slice(jsonStart)) : undefined;
  return readJsonRecord(asObject(json), line, context) || readTextRecords(text, line, context);
}

/** Offers a line of a log for the excerpts. It gave a fact if there are now more than `factsBefore`. */
function offerLine(content: string | JsonObject, line: number, context: ReadContext, factsBefore: number): true {
  context.excerpts.addLine(line, content, context.factCount > factsBefore ? context.lastFact : undefined);
  return true;
}

export function readLogLine(text: string, line: number, context: ReadContext): Recognized {
  const { factCount } = context;
  // A paste may be indented as a whole, while an excerpt takes an indented line for part of a printed object.
  return readTextRecords(text, line, context) && offerLine(text.trimStart(), line, context, factCount);
}

export function readJsonLog(record: JsonObject, line: number, context: ReadContext): Recognized {
  const { factCount } = context;
  return readJsonRecord(record, line, context) && offerLine(record, line, context, factCount);
}

export function readPodLogLine(text: string, line: number, context: ReadContext): void {
  const { factCount } = context;
  readPodLogRecords(text, line, context);
  offerLine(text, line, context, factCount);
}
