// Audit events cut down with jq to "USER RESOURCE NAMESPACE NAME GROUP TIME STATUS", as bug reports quote them.
import { readAuditEvent } from './audit';
import type { LineReader } from './reading';

const ENDING =
  /[ \t](\d{4}-\d\d-\d\dT[\d:.]{8,18}Z)[ \t](?:\{"metadata":\{\}(?:[^{}]|\{[^{}]{0,500}\}){0,1000}?"code":(\d{3})\}|([1-5]\d\d)\b)/g;

export const readAuditColumns: LineReader = (text, line, reading) => {
  let found = false;
  for (const match of text.matchAll(ENDING)) {
    // The ending delimits the record even where the line breaks were lost. A blank field leaves two spaces.
    const fields = text
      .slice(Math.max(0, match.index - 1200), match.index)
      .split(/[ \t]/)
      .slice(-5);
    const [username = '', resource = '', namespace, name, apiGroup] = fields;
    if (fields.length < 5 || !username || !/^[a-z]+s$/.test(resource)) {
      found = reading.skip(
        line,
        'expected USER RESOURCE NAMESPACE NAME GROUP before the time; give the audit lines as JSON',
      );
      continue;
    }
    reading.assume('Audit lines cut down to columns name no verb; each is taken as an update.');
    const objectRef = { resource, namespace, name, apiGroup };
    found = readAuditEvent(
      { verb: 'update', username, objectRef, timestamp: match[1], code: match[2] ?? match[3] },
      line,
      reading,
    );
  }
  return found;
};
