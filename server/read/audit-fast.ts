// The fast path for audit lines without bodies, exactly as an API server writes them. One expression both checks
// that the line is valid JSON and picks out its fields. Any other line is left to the plain parser.
import { parseTime } from '../../shared/time';
import { WRITE_VERBS, readAuditEvent } from './audit';
import type { Reading } from './reading';

const PLAIN = String.raw`[^"\\\x00-\x1f]*`;
const ESCAPED = String.raw`${PLAIN}(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})${PLAIN}){0,200}`;
const STRING = `"${ESCAPED}"`;
const several = (item: string): string => `${item}(?:,${item}){0,60}`;
const STRINGS = String.raw`\[${several(STRING)}\]`;
const optional = (name: string, value: string): string => `(?:,"${name}":${value})?`;
const KEPT = `"(${PLAIN})"`;
const SKIPPED = `"${PLAIN}"`;

const LINE = new RegExp(
  String.raw`(?:[\w.-]{1,253} )?\{"kind":"Event","apiVersion":"audit\.k8s\.io/v1","level":${SKIPPED},"auditID":${KEPT},` +
    String.raw`"stage":${KEPT},"requestURI":"(${ESCAPED})","verb":${KEPT},"user":\{"username":${KEPT}` +
    `${optional('uid', SKIPPED)}${optional('groups', STRINGS)}` +
    String.raw`${optional('extra', String.raw`\{${several(`${SKIPPED}:${STRINGS}`)}\}`)}\}` +
    `${optional('sourceIPs', STRINGS)}${optional('userAgent', KEPT)}` +
    optional(
      'objectRef',
      String.raw`\{"resource":${KEPT}${optional('namespace', KEPT)}${optional('name', KEPT)}${optional('uid', SKIPPED)}` +
        `${optional('apiGroup', KEPT)}${optional('apiVersion', SKIPPED)}${optional('resourceVersion', KEPT)}` +
        String.raw`${optional('subresource', KEPT)}\}`,
    ) +
    optional(
      'responseStatus',
      String.raw`\{"metadata":\{\}${optional('status', SKIPPED)}${optional('message', STRING)}${optional('reason', SKIPPED)}` +
        String.raw`${optional('details', String.raw`\{${several(`${SKIPPED}:${SKIPPED}`)}\}`)},"code":([1-5]\d\d)\}`,
    ) +
    `,"requestReceivedTimestamp":${KEPT},"stageTimestamp":${KEPT}` +
    String.raw`${optional('annotations', String.raw`\{${several(`${SKIPPED}:${STRING}`)}\}`)}\}\r?\n`,
  'y',
);

/** Reads the line that starts at `start` and returns where the next begins, or -1 if this is no such line. */
export function skimAuditLine(text: string, start: number, line: number, reading: Reading): number {
  LINE.lastIndex = start;
  const match = LINE.exec(text);
  const at = match && parseTime(match[15]);
  if (!match || at === null) return -1;
  if (WRITE_VERBS.has(match[4] ?? '')) {
    const [, auditID, stage, uri = '', verb, username, userAgent, resource, namespace, name, apiGroup] = match;
    const objectRef =
      resource === undefined
        ? undefined
        : { resource, namespace, name, apiGroup, resourceVersion: match[11], subresource: match[12] };
    const requestURI: unknown = uri.includes('\\') ? JSON.parse(`"${uri}"`) : uri;
    const times = { requestReceivedTimestamp: match[14], stageTimestamp: match[15] };
    readAuditEvent(
      { auditID, stage, requestURI, verb, username, userAgent, objectRef, code: match[13], ...times },
      line,
      reading,
    );
  } else if (match[4]) {
    reading.cover('writes', at, line);
    reading.record('audit');
  } else return -1;
  return start + match[0].length;
}
