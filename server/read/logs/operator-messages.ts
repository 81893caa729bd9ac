// Reads what a message says about operators and writes. Events, log lines and CI intervals word these alike.
import type { Condition, NoteFact, StatusFact } from '../../../shared/domain/facts';
import { objectKey, operatorKey } from '../../../shared/domain/object-keys';
import { truncate } from '../../../shared/format/values';
import { shortHash } from '../../../shared/lib/hash';
import { asConditionStatus, asString, tryParseJson } from '../../../shared/lib/json-values';
import { SECOND } from '../../../shared/lib/time';
import { LIMITS, formatMebibytes, truncateWellFormed } from '../io/read-limits';
import { kindToResource } from '../kube/resource-names';
import type { ReadContext } from '../read-context';

/** Where and when a message was written (see `StatusFact`). A merged event occurred `count` times since `first`. */
export interface MessageOrigin extends Pick<StatusFact, 'via' | 'at' | 'yearless' | 'precision' | 'order' | 'ago'> {
  line: number;
  namespace: string;
  count?: number;
  first?: number;
}

type NoteText = Pick<NoteFact, 'object' | 'topic' | 'reason' | 'message'>;

/** A cheap first test: a message that does not match this matches none of the patterns below. */
export const RELEVANT_MESSAGE = /clusteroperator\/|Cluster operator |has been modified|due to diff|possible hotloop/;
const STATUS_CHANGED = /Status for clusteroperator\/([\w.-]{1,253}) changed: /;
/** Matches `Degraded changed from False to True ("…")`. Other quoted text is consumed, as it may quote old changes. */
const CONDITION_CHANGE =
  /(?:^|,)([A-Z]\w{0,80}) (?:changed from (True|False|Unknown) to|set to) (True|False|Unknown)(?: \(("(?:[^"\\]|\\.){0,16000}")\))?|"(?:[^"\\]|\\.){0,16000}"?/g;
const VERSION_CHANGED =
  /clusteroperator\/([\w.-]{1,253}) version "operator" changed from "[^"]{0,200}" to "([^"]{1,200})"/;
/** Matches `Cluster operator dns Degraded is True with NoPods: `, which a message follows. */
const INSTALLER_CONDITION =
  /Cluster operator ([a-z0-9-]{1,253}) ([A-Z]\w{0,80}) is (True|False|Unknown) with ([\w:]{0,2000}):(?: |$|(?="))/g;
const UPDATE_CONFLICT =
  /Operation cannot be fulfilled on ([a-z0-9.-]{1,253}) \\{0,8}"([^"\\]{1,253})\\{0,8}": the object has been modified/g;
/** Matches the cluster-version operator's `Updating Deployment shop/cart due to diff`. */
const REWRITE =
  /Updating ([A-Z]\w{0,80}) (?:([a-z0-9-]{0,63})\/)?([\w.:-]{1,253}) (due to diff|with empty diff: possible hotloop)/;
const STATUS_UPDATE_OR_LOGGED_EVENT = /clusteroperator\/|Event\(v1\./;
const MAX_NOTE_LENGTH = 1000;
const MAX_COUNTED_NOTES = 10_000;

function buildStatusFact(operator: string, message: string, origin: MessageOrigin): StatusFact {
  const { via, at, yearless, precision, order, ago } = origin;
  const object = operatorKey(operator);
  // Where there is no time, only a hash of the message keeps two observations from being stored as one.
  const batch = at === null ? shortHash(message, 8) : undefined;
  return { kind: 'status', object, via, at, yearless, precision, order, ago, batch, conditions: [] };
}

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

/** The installer prints a status that it saw, as a table does, so its facts come `via` text whatever quotes them. */
function readInstallerConditions(text: string, origin: MessageOrigin, context: ReadContext): void {
  const matches = [...text.matchAll(INSTALLER_CONDITION)];
  for (const [index, match] of matches.entries()) {
    const [prefix, operator = '', type = '', status, reason = ''] = match;
    const fullMessage = text.slice(match.index + prefix.length, matches[index + 1]?.index).trim();
    const message = truncateWellFormed(fullMessage, LIMITS.conditionMessageLength);
    const conditions = [{ type, status: asConditionStatus(status) ?? 'Unknown', reason, message }];
    context.emit(origin.line, { ...buildStatusFact(operator, prefix + fullMessage, origin), via: 'text', conditions });
  }
}

function readConflicts(message: string, origin: MessageOrigin, context: ReadContext): void {
  const matches = [...message.matchAll(UPDATE_CONFLICT)];
  const objects = new Set(matches.map(([, resource = '', name = '']) => objectKey(resource, origin.namespace, name)));
  for (const object of objects) emitNote({ object, topic: 'conflict', reason: 'Conflict', message }, origin, context);
}

function readRewrite(text: string, origin: MessageOrigin, context: ReadContext): void {
  const [, kind, namespace = '', name = '', cause] = REWRITE.exec(text) ?? [];
  if (!kind) return;
  const object = objectKey(kindToResource(kind), namespace, name);
  // The diff is left out of the message, since it may quote any field of the object.
  const message = `Updating ${kind} ${namespace && `${namespace}/`}${name} ${cause}`;
  const reason = cause === 'due to diff' ? 'Diff' : 'EmptyDiff';
  emitNote({ object, topic: 'rewrite', reason, message }, origin, context);
}

export function emitNote(note: NoteText, origin: MessageOrigin, context: ReadContext): void {
  const { via, at, yearless, precision, line, first, count = 1 } = origin;
  const message = truncateWellFormed(note.message, MAX_NOTE_LENGTH);
  const hasOnlyWholeSeconds = precision >= SECOND;
  let occurrence = 0;
  // Equal log lines within one second are numbered. Unlike line numbers, this is the same in two excerpts of one log.
  if (via !== 'event' && hasOnlyWholeSeconds) {
    const { noteCounts } = context.state;
    if (noteCounts.size > MAX_COUNTED_NOTES) noteCounts.clear();
    const key = `${at} ${note.object} ${shortHash(message, 8)}`;
    occurrence = (noteCounts.get(key) ?? 0) + 1;
    noteCounts.set(key, occurrence);
  }
  context.emit(line, { kind: 'note', ...note, message, at, yearless, order: occurrence, first, count });
}

/** Emits what the message says about operators and writes, and returns whether it says anything about them. */
export function readMessage(fullMessage: string, origin: MessageOrigin, context: ReadContext): boolean {
  if (!RELEVANT_MESSAGE.test(fullMessage)) return false;
  const message = truncate(fullMessage, LIMITS.logMessageLength);
  if (message !== fullMessage)
    context.warn(origin.line, `only the first ${formatMebibytes(LIMITS.logMessageLength)} of this message was read`);
  const factsBefore = context.factCount;
  const readers = [readStatusChange, readVersionChange];
  // A status update and a logged event only quote what happened elsewhere, which these readers would count twice.
  if (!STATUS_UPDATE_OR_LOGGED_EVENT.test(message)) readers.push(readInstallerConditions, readConflicts, readRewrite);
  for (const read of readers) read(message, origin, context);
  return context.factCount > factsBefore;
}
