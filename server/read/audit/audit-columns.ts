// Reads audit events that jq cut down to "USER RESOURCE NAMESPACE NAME GROUP TIME STATUS", as bug reports quote them.
import type { ReadContext } from '../read-context';
import { readAuditEvent } from './audit-event';

/** Matches ` 2025-03-04T10:00:01Z 200`, or the same with a whole `responseStatus` object in place of the code. */
const TIME_AND_STATUS =
  /[ \t](\d{4}-\d\d-\d\dT[\d:.]{8,18}Z)[ \t](?:\{"metadata":\{\}(?:[^{}]|\{[^{}]{0,500}\}){0,1000}?"code":(\d{3})\}|([1-5]\d\d)\b)/g;
const SEPARATOR = /[ \t]/; // One character only, because a blank column leaves two spaces.
const PLURAL = /^[a-z]+s$/;
const COLUMNS = 'USER RESOURCE NAMESPACE NAME GROUP';
const COLUMN_COUNT = 5;
const MAX_COLUMNS_LENGTH = 1200;

/** The time and status mark the end of a record even where the line breaks were lost, so it is read backwards. */
export function extractAuditColumns(text: string, line: number, context: ReadContext): string {
  return text.replace(TIME_AND_STATUS, (_match, timestamp: string, code?: string, bareCode?: string, index = 0) => {
    const before = text.slice(Math.max(0, index - MAX_COLUMNS_LENGTH), index);
    const columns = before.split(SEPARATOR).slice(-COLUMN_COUNT);
    const [username, resource = '', namespace, name, apiGroup] = columns;
    if (columns.length === COLUMN_COUNT && username && PLURAL.test(resource)) {
      context.assume('Audit lines cut down to columns name no verb; each is taken as an update.');
      const objectRef = { resource, namespace, name, apiGroup };
      readAuditEvent({ verb: 'update', username, objectRef, timestamp, code: code ?? bareCode }, line, context);
    } else context.skip(line, `expected ${COLUMNS} before the time; give the audit lines as JSON`);
    return ' ';
  });
}
