// Log services cut a long record short: AKS at 16 KiB. Only bodies make an audit event that long, and who wrote what
// comes before them, so the write itself is still whole.
import { asString, isObject, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import { MILLISECOND, parseTime, toRfc3339 } from '../../../shared/lib/time';
import type { ReadContext } from '../read-context';

const EVENT_START = '{"kind":"Event","apiVersion":"audit.k8s.io';
/** The fields that follow `responseStatus`, last first. Inside a string their quotes would be escaped. */
const LATE_FIELDS = ['annotations', 'stageTimestamp', 'requestReceivedTimestamp', 'responseObject', 'requestObject'];
/** CloudWatch gives a time as milliseconds since 1970. */
const UNIX_MILLISECONDS = /^1\d{12}$/;

function findEntryTime(entry: JsonObject): string | undefined {
  const time = asString(entry.time ?? entry.TimeGenerated ?? entry.timestamp ?? entry['@timestamp']);
  if (UNIX_MILLISECONDS.test(time)) return toRfc3339(Number(time) * MILLISECOND);
  return parseTime(time) === null ? undefined : time;
}

function parseWholeFields(text: string): JsonObject | undefined {
  for (const field of LATE_FIELDS) {
    const end = text.lastIndexOf(`,"${field}":`);
    const event = end < 0 ? undefined : tryParseJson(`${text.slice(0, end)}}`);
    if (isObject(event)) return event;
  }
  return undefined;
}

/** Returns the fields before the cut. The event's own times come after its bodies, so `entry` may have to date it. */
export function recoverCutAuditEvent(text: string, entry: JsonObject, context: ReadContext): JsonObject | undefined {
  const event = text.startsWith(EVENT_START) ? parseWholeFields(text) : undefined;
  if (!event || event.stageTimestamp || event.requestReceivedTimestamp) return event;
  const timestamp = findEntryTime(entry);
  if (!timestamp) return undefined;
  context.assume(
    'The log service cut some audit events off inside a body. They count without that body, at the time of their log entry, which may be a second or more off.',
  );
  return { ...event, timestamp };
}
