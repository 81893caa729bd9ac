// The fast paths for audit events exactly as an API server writes them to a log or a webhook. Without bodies, expressions
// both check that an event is valid JSON and pick out its fields. Any other line is left to the plain parser.
import { tryParseJson } from '../../shared/lib/json-values';
import { parseTime } from '../../shared/lib/time';
import { WRITE_VERBS, readAuditEvent } from './audit';
import { Document } from './documents';
import type { ReadContext } from './read-context';

/** No quote, backslash or control character. V8 runs this a quarter faster than the negated class. */
const PLAIN = String.raw`[#-\[\]-\uffff !]*`;
const ESCAPED = String.raw`${PLAIN}(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})${PLAIN}){0,200}`;
const STRING = `"${ESCAPED}"`;
const several = (item: string): string => `${item}(?:,${item}){0,60}`;
const STRINGS = String.raw`\[${several(STRING)}\]`;
const optional = (name: string, value: string): string => `(?:,"${name}":${value})?`;
const SKIPPED = `"${PLAIN}"`;

/** An event up to the value of its stageTimestamp. `keep` wraps what a write needs. */
function eventHead(verbs: string, keep: (pattern: string) => string): RegExp {
  const kept = `"${keep(PLAIN)}"`;
  return new RegExp(
    String.raw`\{(?:"kind":"Event","apiVersion":"audit\.k8s\.io/v1",)?"level":${SKIPPED},"auditID":${kept},` +
      String.raw`"stage":${kept},"requestURI":"${keep(ESCAPED)}","verb":"${keep(verbs)}","user":\{"username":${kept}` +
      `${optional('uid', SKIPPED)}${optional('groups', STRINGS)}` +
      String.raw`${optional('extra', String.raw`\{${several(`${SKIPPED}:${STRINGS}`)}\}`)}\}` +
      `${optional('sourceIPs', STRINGS)}${optional('userAgent', kept)}` +
      optional(
        'objectRef',
        String.raw`\{"resource":${kept}${optional('namespace', kept)}${optional('name', kept)}${optional('uid', SKIPPED)}` +
          `${optional('apiGroup', kept)}${optional('apiVersion', SKIPPED)}${optional('resourceVersion', kept)}` +
          String.raw`${optional('subresource', kept)}\}`,
      ) +
      optional(
        'responseStatus',
        String.raw`\{"metadata":\{\}${optional('status', SKIPPED)}${optional('message', STRING)}${optional('reason', SKIPPED)}` +
          String.raw`${optional('details', String.raw`\{${several(`${SKIPPED}:${SKIPPED}`)}\}`)},"code":${keep(String.raw`[1-5]\d\d`)}\}`,
      ) +
      `,"requestReceivedTimestamp":${kept},"stageTimestamp":"`,
    'y',
  );
}

/** Three in four events are reads. They are only counted, so nothing is captured. */
const READ = eventHead('get|list|watch', (pattern) => `(?:${pattern})`);
const WRITE = eventHead([...WRITE_VERBS].join('|'), (pattern) => `(${pattern})`);
const TAIL = new RegExp(
  String.raw`${PLAIN}"${optional('annotations', String.raw`\{${several(`${SKIPPED}:${STRING}`)}\}`)}\}`,
  'y',
);
const NODE_NAME = /[\w.-]{1,253} /y;
const EVENT_HEAD = /\{"kind":"Event","apiVersion":"audit\./y;
const LIST_HEAD = /\{"kind":"EventList","apiVersion":"audit\.k8s\.io\/v1","metadata":\{\},"items":\[/y;
const LIST_TAIL = /\]\}(?:\r?\n|$)/y;

/** Where the match that begins at `start` ends, or -1. */
function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

interface Skimmed {
  at: number;
  end: number;
  /** Null for a read. */
  write: RegExpExecArray | null;
  time: string;
}

function skim(text: string, start: number): Skimmed | null {
  let from = endOf(READ, text, start);
  WRITE.lastIndex = start;
  const write = from < 0 ? WRITE.exec(text) : null;
  if (write) from = WRITE.lastIndex;
  const end = from < 0 ? -1 : endOf(TAIL, text, from);
  if (end < 0) return null;
  const time = text.slice(from, text.indexOf('"', from));
  const at = parseTime(time);
  return at === null ? null : { at, end, write, time };
}

function read({ at, write, time }: Skimmed, line: number, reading: ReadContext): void {
  if (!write) {
    reading.cover('writes', at, line);
    return void reading.record('audit');
  }
  const uri = write[3] ?? '';
  const event = {
    auditID: write[1],
    stage: write[2],
    requestURI: uri.includes('\\') ? (JSON.parse(`"${uri}"`) as unknown) : uri,
    verb: write[4],
    username: write[5],
    userAgent: write[6],
    objectRef: {
      resource: write[7],
      namespace: write[8],
      name: write[9],
      apiGroup: write[10],
      resourceVersion: write[11],
      subresource: write[12],
    },
    code: write[13],
    requestReceivedTimestamp: write[14],
    stageTimestamp: time,
  };
  readAuditEvent(event, line, reading);
}

/** A webhook's batch. Nothing is read until all of it is known to be plain. */
function skimList(text: string, start: number, line: number, reading: ReadContext): number {
  const events: Skimmed[] = [];
  for (let next = endOf(LIST_HEAD, text, start); next >= 0;) {
    const event = skim(text, next);
    if (!event) break;
    events.push(event);
    next = text[event.end] === ',' ? event.end + 1 : -1;
    const end = endOf(LIST_TAIL, text, event.end);
    if (end < 0) continue;
    for (const each of events) read(each, line, reading);
    return end;
  }
  return -1;
}

/** An event with bodies, which needs no search for its end. */
function parseLine(text: string, start: number, line: number, reading: ReadContext): number {
  if (endOf(EVENT_HEAD, text, start) < 0) return -1;
  const end = text.indexOf('\n', start) + 1 || text.length;
  const value = tryParseJson(text.slice(start, end));
  if (value === undefined) return -1;
  new Document(reading).item(value, line);
  return end;
}

/** Reads the line that starts at `start` and returns where the next begins, or -1 if this is no such line. */
export function readAuditLine(text: string, start: number, line: number, reading: ReadContext): number {
  if (text[start] === '\n') return start + 1;
  const from = text[start] === '{' ? start : endOf(NODE_NAME, text, start);
  if (from < 0) return -1;
  const event = skim(text, from);
  if (event) {
    const end = text[event.end] === '\r' ? event.end + 1 : event.end;
    if (text[end] === '\n') {
      read(event, line, reading);
      return end + 1;
    }
  }
  const end = skimList(text, start, line, reading);
  return end < 0 ? parseLine(text, from, line, reading) : end;
}
