// Takes records out of what watches and log services wrap them in.
import { compact } from 'es-toolkit';
import { asArray, asObject, asString, isObject, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import { listQueryRows } from '../audit/audit-aks';
import { recoverCutAuditEvent } from '../audit/cut-audit-event';
import type { ReadContext } from '../read-context';

/** The types of the watch events that carry an object's state. */
const CHANGE_TYPES = new Set(['ADDED', 'MODIFIED', 'DELETED']);
const WATCH_EVENT_FIELDS = new Set(['type', 'object']);

function unwrapWatchEvent(event: JsonObject, line: number, context: ReadContext): unknown[] | null {
  const type = asString(event.type);
  if (CHANGE_TYPES.has(type) && isObject(event.object)) return [event.object];
  // A controller's log records have a `type` and an `object` too, but other fields beside them.
  const isWatchEvent =
    (CHANGE_TYPES.has(type) || isObject(asObject(event.object).metadata)) &&
    Object.keys(event).every((key) => WATCH_EVENT_FIELDS.has(key));
  if (!isWatchEvent) return null;
  const typeFault = type ? `the unknown type "${type}"` : 'no type';
  context.skip(line, `this watch event has ${CHANGE_TYPES.has(type) ? 'no object' : typeFault}, so it was not read`);
  return [];
}

/** Broken JSON gives undefined. */
function unwrapLogEntry(entry: JsonObject, context: ReadContext): unknown[] | null {
  if (isObject(entry['@message'])) return [entry['@message']];
  const parse = (text: string): unknown =>
    text.startsWith('{') ? (tryParseJson(text) ?? recoverCutAuditEvent(text, entry, context)) : text;
  const loki = asObject(entry.data);
  if (loki.resultType === 'streams') {
    const timesAndLines = asArray(loki.result).flatMap((stream) => asArray(asObject(stream).values));
    return timesAndLines.map((pair) => parse(asString(asArray(pair)[1])));
  }
  const logLine = entry.message ?? entry['@message'] ?? entry['_raw'] ?? entry.line ?? entry.log ?? entry.log_s;
  const text = asString(logLine ?? asObject(entry.properties).log);
  return text.startsWith('{"') ? [parse(text)] : null;
}

/** Returns the records inside a watch event, a log service's entry or a query's answer. Null for any other value. */
export function unwrapRecords(value: JsonObject, line: number, context: ReadContext): unknown[] | null {
  const records =
    unwrapWatchEvent(value, line, context) ?? listQueryRows(value, line, context) ?? unwrapLogEntry(value, context);
  if (records?.includes(undefined)) context.skip(line, 'a record inside this one is not whole JSON');
  return records && compact(records);
}
