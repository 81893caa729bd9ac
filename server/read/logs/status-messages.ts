// Reads the messages in which library-go says that an operator's status changed.
import type { Condition } from '../../../shared/domain/facts';
import { asConditionStatus, asString, tryParseJson } from '../../../shared/lib/json-values';
import type { ReadContext } from '../read-context';
import { buildStatusFact, type MessageOrigin, type MessageReader } from './message-facts';

const STATUS_CHANGED = /Status for clusteroperator\/([\w.-]{1,253}) changed: /;
/** Matches `Degraded changed from False to True ("…")`. Other quoted text is consumed, as it may quote old changes. */
const CONDITION_CHANGE =
  /(?:^|,)([A-Z]\w{0,80}) (?:changed from (True|False|Unknown) to|set to) (True|False|Unknown)(?: \(("(?:[^"\\]|\\.){0,16000}")\))?|"(?:[^"\\]|\\.){0,16000}"?/g;
const VERSION_CHANGED =
  /clusteroperator\/([\w.-]{1,253}) version "operator" changed from "[^"]{0,200}" to "([^"]{1,200})"/;

function readStatusChange(message: string, origin: MessageOrigin, context: ReadContext): void {
  const prefix = STATUS_CHANGED.exec(message);
  if (!prefix?.[1]) return;
  const fact = buildStatusFact(prefix[1], message, origin);
  const changes = [...message.slice(prefix.index + prefix[0].length).matchAll(CONDITION_CHANGE)];
  // A merged event has times only for its first and last occurrence. The others are counted as repeats of the last.
  const { count = 1, first, at: last } = origin;
  const times = first !== undefined && count > 1 && first !== last ? [first, last] : [last];
  for (const at of times) {
    const repeats = at === last ? count - times.length : 0;
    const conditions = changes.flatMap(([, type, before, after, quoted = '""']): Condition[] => {
      const status = asConditionStatus(after);
      if (!type || !status) return [];
      const change = before ? { before: asConditionStatus(before), repeats } : undefined;
      return [{ type, status, reason: '', message: asString(tryParseJson(quoted) ?? quoted.slice(1, -1)), change }];
    });
    if (conditions.length > 0) context.emit(origin.line, { ...fact, at, conditions });
  }
}

function readVersionChange(message: string, origin: MessageOrigin, context: ReadContext): void {
  const [, operator, version] = VERSION_CHANGED.exec(message) ?? [];
  if (!operator || !version) return;
  const versions = [{ name: 'operator', version }];
  context.emit(origin.line, { ...buildStatusFact(operator, message, origin), versions });
}

export const STATUS_READERS: MessageReader[] = [
  { keywords: ['clusteroperator/'], read: readStatusChange },
  { keywords: ['clusteroperator/'], read: readVersionChange },
];
