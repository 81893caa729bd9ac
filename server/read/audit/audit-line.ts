// The plain parser for a line that is one whole audit event, or a webhook's list of them. It defines what the scanner
// must give, and reads the lines that the scanner declines. A program wrote such a line, so unlike pasted text it is
// not cleaned: a non-breaking space in a user's name is part of that name.
import { tryParseJson } from '../../../shared/lib/json-values';
import type { ReadContext, Recognized } from '../read-context';
import { ParsedDocument } from '../text/parsed-document';

/** `oc adm node-logs` puts this before each line. */
const NODE_NAME = /^[\w.-]{1,253} (?=\{)/;
const AUDIT_MARKER = /"auditID"|"audit\.k8s\.io\/v1"/;

/** Returns the length of the node's name and the space after it, or 0 if the line has none. */
export const measureNodeName = (text: string): number => NODE_NAME.exec(text)?.[0].length ?? 0;

export function readAuditLine(text: string, line: number, context: ReadContext): Recognized {
  if (!text.trimEnd().endsWith('}')) return false;
  const json = text.slice(measureNodeName(text));
  const value = json.startsWith('{') && AUDIT_MARKER.test(json) ? tryParseJson(json) : undefined;
  if (value !== undefined) new ParsedDocument(context).end(value, line);
  return value !== undefined;
}
