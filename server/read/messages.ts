// Sentences that mean the same in an event, a log line and a CI interval.
import type { Condition, NoteFact, SourceKind, StatusFact } from '../../shared/domain/facts';
import { objectKey, operatorKey } from '../../shared/domain/object-keys';
import { truncate } from '../../shared/format/words';
import { shortHash } from '../../shared/lib/hash';
import { asConditionStatus, asString, tryParseJson } from '../../shared/lib/json-values';
import { SECOND } from '../../shared/lib/time';
import { resourceOf } from './kinds';
import { LIMITS, mebibytes } from './limits';
import type { ReadContext } from './read-context';

/** Where and when a message was said. */
export interface Saying extends Pick<StatusFact, 'at' | 'yearless' | 'precision' | 'order' | 'ago'> {
  via: SourceKind;
  line: number;
  namespace: string;
  /** A merged event. */
  count?: number;
  first?: number;
}

export const SAYS_SOMETHING = /clusteroperator\/|Cluster operator |has been modified|due to diff|possible hotloop/;
const STATUS_CHANGED = /Status for clusteroperator\/([\w.-]{1,253}) changed: /;
// A quoted text is its own alternative, so that a clause inside an old message is passed over with it.
const CLAUSE =
  /(?:^|,)([A-Z]\w{0,80}) (?:changed from (True|False|Unknown) to|set to) (True|False|Unknown)(?: \(("(?:[^"\\]|\\.){0,16000}")\))?|"(?:[^"\\]|\\.){0,16000}"?/g;
const VERSION_CHANGED =
  /clusteroperator\/([\w.-]{1,253}) version "operator" changed from "[^"]{0,200}" to "([^"]{1,200})"/;
const INSTALLER =
  /Cluster operator ([a-z0-9-]{1,253}) ([A-Z]\w{0,80}) is (True|False|Unknown) with ([\w:]{0,2000}):(?: |$|(?="))/g;
const CONFLICT =
  /Operation cannot be fulfilled on ([a-z0-9.-]{1,253}) \\{0,8}"([^"\\]{1,253})\\{0,8}": the object has been modified/g;
const REWRITE =
  /Updating ([A-Z]\w{0,80}) (?:([a-z0-9-]{0,63})\/)?([\w.:-]{1,253}) (due to diff|with empty diff: possible hotloop)/;

function statusFact({ via, at, yearless, precision, order, ago }: Saying, name: string, message: string): StatusFact {
  const batch = at === null ? shortHash(message, 8) : undefined;
  return { kind: 'status', object: operatorKey(name), via, at, yearless, precision, order, ago, batch, conditions: [] };
}

function readStatusChange(message: string, saying: Saying, reading: ReadContext): void {
  const head = STATUS_CHANGED.exec(message);
  if (!head?.[1]) return;
  const { count = 1, first, at } = saying;
  const times = first !== undefined && count > 1 && first !== at ? [first, at] : [at];
  const clauses = [...message.slice(head.index + head[0].length).matchAll(CLAUSE)];
  for (const time of times) {
    const conditions = clauses.flatMap(([, type, before, after, quoted = '""']): Condition[] => {
      const status = asConditionStatus(after);
      const repeats = time === at ? count - times.length : 0;
      const change = before ? { before: asConditionStatus(before), repeats } : undefined;
      return type && status
        ? [{ type, status, reason: '', message: asString(tryParseJson(quoted) ?? quoted.slice(1, -1)), change }]
        : [];
    });
    if (conditions.length > 0)
      reading.emit(saying.line, { ...statusFact(saying, head[1], message), at: time, conditions });
  }
}

function readInstallerLines(message: string, saying: Saying, reading: ReadContext): void {
  const matches = [...message.matchAll(INSTALLER)];
  for (const [index, match] of matches.entries()) {
    const [whole, name = '', type = '', state, reason = ''] = match;
    const said = message.slice(match.index + whole.length, matches[index + 1]?.index).trim();
    const conditions = [
      { type, status: asConditionStatus(state) ?? 'Unknown', reason, message: asString(truncate(said, 4000)) },
    ];
    reading.emit(saying.line, { ...statusFact({ ...saying, via: 'text' }, name, whole + said), conditions });
  }
}

const timesSaid = new WeakMap<ReadContext, Map<string, number>>();

/** Equal lines of one second are numbered, not known by their line: two cuts of one log then agree. */
function repeatNumber(saying: Saying, object: string, message: string, reading: ReadContext): number {
  const counts = timesSaid.get(reading) ?? new Map<string, number>();
  if (counts.size > 10_000) counts.clear();
  const key = `${saying.at} ${object} ${shortHash(message, 8)}`;
  timesSaid.set(reading, counts.set(key, (counts.get(key) ?? 0) + 1));
  return counts.get(key) ?? 0;
}

export function note(
  saying: Saying,
  reading: ReadContext,
  what: Pick<NoteFact, 'object' | 'topic' | 'reason' | 'message'>,
): void {
  const { at, yearless, first, count = 1 } = saying;
  const message = asString(truncate(what.message, 1000));
  const order =
    saying.via === 'event' || saying.precision < SECOND ? 0 : repeatNumber(saying, what.object, message, reading);
  reading.emit(saying.line, {
    kind: 'note',
    ...what,
    message,
    at,
    yearless,
    order,
    first,
    count,
  });
}

/** Emits what the message says about operators and writes; false if it says nothing of either. */
export function readMessage(whole: string, saying: Saying, reading: ReadContext): boolean {
  if (!SAYS_SOMETHING.test(whole)) return false;
  const message = truncate(whole, LIMITS.messageLength);
  if (message !== whole)
    reading.warn(saying.line, `only the first ${mebibytes(LIMITS.messageLength)} of this message was read`);
  const before = reading.facts;
  readStatusChange(message, saying, reading);
  const [, operator, version] = VERSION_CHANGED.exec(message) ?? [];
  if (operator && version) {
    reading.emit(saying.line, { ...statusFact(saying, operator, message), versions: [{ name: 'operator', version }] });
  }
  // A status update quotes old and new messages, and a log repeats events: counting those would count one conflict twice.
  if (/clusteroperator\/|Event\(v1\./.test(message)) return reading.facts > before;
  readInstallerLines(message, saying, reading);
  const conflicts = [...message.matchAll(CONFLICT)].map(([, resource = '', name = '']) =>
    objectKey(resource, saying.namespace, name),
  );
  for (const object of new Set(conflicts))
    note(saying, reading, { object, topic: 'conflict', reason: 'Conflict', message });
  const [, kind, namespace = '', name = '', why] = REWRITE.exec(message) ?? [];
  if (kind) {
    const reason = why === 'due to diff' ? 'Diff' : 'EmptyDiff';
    // The diff itself may quote any field of the object.
    const said = `Updating ${kind} ${namespace && `${namespace}/`}${name} ${why}`;
    note(saying, reading, {
      object: objectKey(resourceOf(kind), namespace, name),
      topic: 'rewrite',
      reason,
      message: said,
    });
  }
  return reading.facts > before;
}
