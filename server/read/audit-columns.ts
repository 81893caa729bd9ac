// Audit events cut down with jq to "USER RESOURCE NAMESPACE NAME GROUP TIME STATUS", as bug reports quote them.
import { readAuditEvent } from './audit';
import type { Extractor } from './read-context';

const ENDING =
  /[ \t](\d{4}-\d\d-\d\dT[\d:.]{8,18}Z)[ \t](?:\{"metadata":\{\}(?:[^{}]|\{[^{}]{0,500}\}){0,1000}?"code":(\d{3})\}|([1-5]\d\d)\b)/g;

export const extractAuditColumns: Extractor = (text, line, reading) =>
  text.replace(ENDING, (_ending, timestamp: string, code?: string, bareCode?: string, index: number = 0) => {
    // The ending delimits the record even where the line breaks were lost. A blank field leaves two spaces.
    const fields = text
      .slice(Math.max(0, index - 1200), index)
      .split(/[ \t]/)
      .slice(-5);
    const [username = '', resource = '', namespace, name, apiGroup] = fields;
    if (fields.length < 5 || !username || !/^[a-z]+s$/.test(resource)) {
      reading.skip(line, 'expected USER RESOURCE NAMESPACE NAME GROUP before the time; give the audit lines as JSON');
      return ' ';
    }
    reading.assume('Audit lines cut down to columns name no verb; each is taken as an update.');
    const objectRef = { resource, namespace, name, apiGroup };
    readAuditEvent({ verb: 'update', username, objectRef, timestamp, code: code ?? bareCode }, line, reading);
    return ' ';
  });
